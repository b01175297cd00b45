package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

func choosing(agent string) ollamatest.Reply { return saying(`{"agent":"` + agent + `"}`) }

func handingOver(agent string) ollamatest.Reply {
	return calling("task", `{"subagent_type":"`+agent+`"}`)
}

func TestARequestThatTheWordsSettleCostsOneRequest(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("No bugs."))
	assert.Equal(t, "No bugs.", r.ask("Review shop/cart.py").Answer)
	assert.Equal(t, []string{"code-reviewer"}, r.agents())
	require.Len(t, r.ollama.Requests(), 1)
	assert.True(t, r.request(0).Mentions("MAX_ITEMS = 20"))
}

func TestAnOpenChoiceIsASmallQuestionAndTheSubagentStartsWithItsSearchDone(t *testing.T) {
	r := newRig(t)
	r.write("shop/refund.py", "def refund(order):\n    return order.paid - order.deposit\n"+strings.Repeat("\n\ndef other():\n    pass\n", 30)+"LAST = 1\n")
	r.ollama.Queue(choosing("code-reviewer"), saying("No."))
	assert.Equal(t, "No.", r.ask("Is the deposit kept anywhere in this project?").Answer)
	require.Len(t, r.ollama.Requests(), 2)
	assert.Empty(t, r.request(0).Tools)
	assert.Less(t, r.request(0).PromptTokens, 200)
	assert.Equal(t, []string{"grep (?i)deposit: ok", "read shop/refund.py: ok"}, r.calls(1))
	assert.True(t, r.request(1).Mentions("LAST = 1"))
}

func TestTheLeadTakesOverWhenNoAgentIsChosen(t *testing.T) {
	for _, choice := range []ollamatest.Reply{choosing("none"), saying("Let me think."), {Content: "Hm", CutOff: true}} {
		r := newRig(t)
		r.ollama.Queue(choice, calling("read", `{"path":"shop/tax.py"}`), saying("Yes."))
		assert.Equal(t, "Yes.", r.ask("Is shop/tax.py right?").Answer)
		assert.Empty(t, r.agents())
		assert.Len(t, r.ollama.Requests(), 3)
	}
}

func TestAWishThatMayHideInAClauseIsLeftToTheModel(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(choosing("none"), saying("Done."))
	r.ask("Review shop/cart.py and get rid of what is wrong")
	assert.Empty(t, r.agents())
}

func TestTheLeadReadsFirstWhatOnlyItCanJudge(t *testing.T) {
	for name, arrange := range map[string]func(*rig) string{
		"an earlier exchange": func(r *rig) string {
			r.ollama.Queue(saying("D'accord."))
			r.ask("Always answer in French")
			return "Review shop/cart.py"
		},
		"a persona": func(r *rig) string {
			r.writeTo(r.home, "SOUL.md", "You are Drover. Never delegate.")
			return "Review shop/cart.py"
		},
		"who is to do it":   func(*rig) string { return "Review shop/cart.py yourself" },
		"a model":           func(*rig) string { return "Review shop/cart.py on the biggest model" },
		"another language":  func(*rig) string { return "Review shop/cart.py. Danach alles beheben." },
		"general knowledge": func(*rig) string { return "Explain the bugs of floating point" },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			text := arrange(r)
			r.ollama.Queue(saying("Fine."))
			assert.Equal(t, "Fine.", r.ask(text).Answer)
			assert.True(t, isLeads(r.lastRequest()))
			assert.Empty(t, r.agents())
		})
	}
}

func TestFilesGetASubagentEachWithoutTheLead(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if request.Mentions("VAT_RATE") == request.Mentions("MAX_ITEMS") {
			return saying("Muddled.")
		}
		return saying("Sound.")
	})
	end := r.ask("Review shop/cart.py and shop/tax.py, one subagent each")
	assert.Equal(t, []string{"code-reviewer", "code-reviewer"}, r.agents())
	assert.Equal(t, 2, strings.Count(end.Answer, "Sound."))
	assert.Len(t, r.ollama.Requests(), 2)
}

func TestALeadHandsOverTheUsersWordsAndAddsNothing(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Prices are in euros."), handingOver("explorer"), saying("It is 0.2."))
	r.ask("Hi")
	assert.Equal(t, "It is 0.2.", r.ask("What is VAT_RATE?").Answer)
	require.Len(t, r.ollama.Requests(), 3)
	assert.True(t, r.lastRequest().Mentions("What is VAT_RATE?"))
	assert.True(t, r.lastRequest().Mentions("Prices are in euros."), "the message may lean on the exchange before it")
}

func TestALeadGoesOnWhenAHandOverLeavesSomethingUndone(t *testing.T) {
	for text, first := range map[string]ollamatest.Reply{
		"Find VAT_RATE, then change it to 0.25":  handingOver("explorer"),
		"Finde VAT_RATE und setze es auf 0.25":   handingOver("explorer"),
		"What are VAT_RATE and the other limit?": calling("task", `{"subagent_type":"explorer","description":"Only the rate"}`),
	} {
		r := newRig(t)
		r.ollama.Queue(saying("Hello."), first, saying("It is 0.2."), saying("And the rest."))
		r.ask("Hi")
		assert.Equal(t, "It is 0.2.\n\nAnd the rest.", r.ask(text).Answer, text)
		assert.True(t, r.request(2).Mentions(text))
	}
}

func TestAHandOverOfOneStepKeepsTheOthersAndTheirReports(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It is in shop/tax.py."), handingOver("implementer"), raisingTax, saying("Raised."), saying("That is all."))
	end := r.ask("Use explorer to find VAT_RATE, then change it to 0.25")
	assert.True(t, r.request(2).Mentions("It is in shop/tax.py."))
	assert.Contains(t, end.Answer, "That is all.", "the lead had its say")
}
