package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

func TestTheLeadDelegatesAndEachSideSeesOnlyItsOwn(t *testing.T) {
	for _, version := range ollamatest.Versions {
		t.Run(version, func(t *testing.T) {
			r := newRigWith(t, ollamatest.Options{Version: version})
			r.write("AGENTS.md", "Prices are in pence.")
			r.writeTo(r.home, "SOUL.md", "You are a shepherd.")
			r.ollama.Queue(saying("Noted."), delegating("explorer", "Find the limit"),
				calling("read", `{"path":"shop/cart.py"}`), saying("The limit is twenty."), saying("That is all."))

			r.ask("My password is swordfish")
			end := r.ask("How big can an order be?")

			assert.Equal(t, "completed", end.Status)
			assert.Equal(t, "The limit is twenty.\n\nThat is all.", end.Answer)
			assert.Equal(t, []string{"shop/cart.py"}, end.Receipt.Read, "the lead's receipt covers its subagents")
			subagent, lead := r.request(3), r.request(4)
			assert.Contains(t, subagent.System(), "Prices are in pence.")
			assert.False(t, subagent.Mentions("swordfish") || subagent.Mentions("shepherd") || subagent.Mentions("How big"))
			assert.Equal(t, []string{"read", "ls", "glob", "grep"}, subagent.ToolNames())
			assert.Contains(t, lead.System(), "You are a shepherd.")
			assert.Equal(t, "[explorer completed. Read 1 file · changed nothing.]\n\nThe limit is twenty.", lead.Last().Content)
			assert.False(t, lead.Mentions("MAX_ITEMS"))
			assert.Equal(t, ollamatest.Counts{Loads: 1, Shows: 1, PeakChats: 1}, r.ollama.Counts())
		})
	}
}

func TestANamedAgentRunsWithoutTheLead(t *testing.T) {
	for _, text := range []string{"Use the explorer subagent to explain shop/tax.py", "@explorer explain shop/tax.py"} {
		r := newRig(t)
		r.ollama.Queue(saying("It holds the rate."))

		end := r.ask(text)

		assert.Equal(t, "It holds the rate.", end.Answer)
		assert.Equal(t, []string{"read shop/tax.py: ok"}, r.calls(1))
		require.Len(t, r.ollama.Requests(), 1)
		assert.Equal(t, "explain shop/tax.py", r.request(0).Messages[1].Content)
		assert.True(t, r.request(0).Mentions("VAT_RATE"), "the named file is attached")
	}
}

func TestOnlyThePreviousExchangeTravelsWithAnAddressedMessage(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply {
		return saying(fmt.Sprint("reply-", len(r.ollama.Requests())))
	})
	r.ask("first words")
	r.ask("second words")

	r.ask("@summarizer shorten")
	assert.True(t, r.lastRequest().Mentions("second words") && r.lastRequest().Mentions("reply-2"))
	assert.False(t, r.lastRequest().Mentions("first words"))

	r.ask("Use the summarizer subagent to shorten shop/tax.py")
	assert.False(t, r.lastRequest().Mentions("reply-"))
}

func TestALaterStepGetsTheEarlierReport(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It is in cart."), saying("Looks fine."))

	end := r.ask("Use explorer to find the limit, then have code-reviewer check the code around there")

	assert.Equal(t, []string{"explorer", "code-reviewer"}, r.agents())
	assert.True(t, r.request(1).Mentions("It is in cart."))
	assert.Equal(t, "**explorer**\n\nIt is in cart.\n\n**code-reviewer**\n\nLooks fine.", end.Answer)
}

func TestTheLeadDoesTheStepThatANamedAgentCannot(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It is MAX_ITEMS in shop/cart.py."), raisingLimit, saying("Raised."))

	end := r.ask("Use explorer to find the limit, then raise it to 30")

	assert.Equal(t, "completed", end.Status)
	assert.Equal(t, []string{"task explorer: ok", "edit shop/cart.py: ok"}, r.calls(0))
}

func TestAnUnknownAgentIsNamedWithTheRealOnes(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{"@exploder look", "Use the sql-tuner subagent to look"} {
		end := r.ask(text)
		assert.Equal(t, "failed", end.Status)
		assert.Contains(t, end.Problem.Message, "explorer")
	}
	assert.Empty(t, r.ollama.Requests())
}

func TestAToolListIsABoundary(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(together(raisingLimit, delegating("implementer", "edit it")), saying("I changed it."))

	end := r.ask("@explorer hello")

	assert.Equal(t, "denied", end.Status)
	assert.Equal(t, []string{"edit shop/cart.py: denied", "task implementer: denied"}, r.calls(1))
	assert.Contains(t, r.read("shop/cart.py"), "= 20")
	assert.Equal(t, "2 calls denied · changed nothing", r.snapshot().Runs[1].Receipt.Summary)
}

func TestGroundingObeysTheToolList(t *testing.T) {
	r := newRig(t)
	r.agent("poet", "tools: []")
	r.ollama.Queue(saying("Roses."))

	r.ask("@poet praise shop/tax.py and MAX_ITEMS")

	assert.Empty(t, r.calls(1))
	assert.Empty(t, r.request(0).Tools)
}

func TestAtItsLimitASubagentWrapsUpAndIsMarkedPartial(t *testing.T) {
	r := newRig(t)
	r.agent("brief", "max_turns: 2")
	r.ollama.Queue(calling("ls", `{}`), calling("read", `{"path":"shop/tax.py"}`), saying("I got as far as tax."))

	end := r.ask("@brief go")

	assert.Equal(t, "partial", end.Status)
	assert.Equal(t, "I got as far as tax.", end.Answer)
	assert.Contains(t, end.Problem.Message, "limit of 2 turns")
	assert.Empty(t, r.request(2).Tools)
}

func TestAgentsOnOneModelShareOneLoad(t *testing.T) {
	r := newRig(t)
	r.agent("narrow", "context_window: 4096")
	r.agent("wide", "context_window: 32768")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("ok") })

	for _, text := range []string{"@narrow go", "hello", "@wide go", "hello", "@narrow go"} {
		r.ask(text)
	}

	var windows []int
	for _, request := range r.ollama.Requests() {
		windows = append(windows, request.Window())
	}
	assert.Equal(t, []int{16384, 16384, 32768, 32768, 32768}, windows)
	assert.Equal(t, 4096, r.snapshot().Runs[1].Runtime.Window, "the smaller window is its budget")
}

func TestAMissingModelCanBeReplacedByTheLeads(t *testing.T) {
	r := newRig(t)
	r.agent("heavy", "model: big:70b")
	first := r.start("@heavy go")
	end := r.end(first)
	assert.Equal(t, view.Problem{Code: "model_missing", Model: "big:70b", Agent: "heavy", Message: end.Problem.Message}, *end.Problem)
	assert.Equal(t, "big:70b", r.snapshot().Runs[1].Runtime.Model)

	r.ollama.Queue(saying("Done."))
	end = r.end(r.send(engine.UserMessage{Text: "@heavy go", Replaces: first, LeadModel: true}))

	assert.Equal(t, "Done.", end.Answer)
	assert.Equal(t, []string{"heavy"}, r.agents())
}

func TestWithSubagentsOffTheLeadWorksAlone(t *testing.T) {
	r := newRig(t)
	r.settings("delegation:\n  enabled: false\n")
	r.ollama.Queue(delegating("explorer", "look"), saying("It is 0.2."))

	r.ask("What is in shop/tax.py?")

	assert.NotContains(t, r.request(0).ToolNames(), "task")
	assert.NotContains(t, r.request(0).System(), "explorer")
	assert.Equal(t, []string{"read shop/tax.py: ok", "task explorer: denied"}, r.calls(0))
	assert.Contains(t, r.ask("@explorer look").Problem.Message, "turned off")
}

func TestSubagentsTakeTurnsAndOneCanBeStoppedAlone(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(together(delegating("explorer", "one"), delegating("summarizer", "two")),
		ollamatest.Reply{Content: "Never seen.", Gate: gate}, saying("Second report."), saying("Closing."))
	message := r.start("Do both")
	<-gate.Reached()

	waits := func(run view.Run) bool { return run.Live != nil && run.Live.Phase == "queued" }
	runs := r.until(func(u *view.ChatUpdate) bool { return len(u.Runs) == 3 && (waits(u.Runs[1]) || waits(u.Runs[2])) }).Runs
	first, second := runs[1], runs[2]
	if waits(first) {
		first, second = second, first
	}
	assert.Equal(t, "Queued behind "+first.Agent, second.Live.Label)
	assert.Equal(t, view.Runtime{Host: "Ollama", Model: "scripted:latest", Window: 16384}, second.Runtime)
	require.NoError(t, r.Stop(r.chat, first.ID))

	end := r.end(message)
	assert.Equal(t, "partial", end.Status)
	assert.Equal(t, "Second report.\n\nClosing.", end.Answer)
}

func TestASubagentHearsWhatItIsToldBeforeItEnds(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "In English.", Gate: gate}, saying("En français."))
	message := r.start("@explorer hello")
	<-gate.Reached()
	child := r.snapshot().RunIDs[1]

	require.NoError(t, r.Steer(r.chat, child, "Answer in French"))
	gate.Release()

	assert.Equal(t, "En français.", r.end(message).Answer)
	assert.Contains(t, r.lastRequest().Last().Content, "Answer in French")
}

func TestAProjectsAgentAsksBeforeItUsesARemoteModel(t *testing.T) {
	r := newRig(t, ollamatest.DefaultModel, ollamatest.Model{Name: "big:120b-cloud", Tools: true, Cloud: true})
	r.agent("explorer", "model: big:120b-cloud")

	assert.Equal(t, "denied", r.end(r.send(engine.UserMessage{Text: "@explorer explain shop/tax.py", Unattended: true})).Status)
	assert.Empty(t, r.ollama.Requests())

	r.ollama.Queue(saying("From afar."))
	message := r.start("@explorer explain shop/tax.py")
	r.decide(r.approvals(1)[0], "once", "")
	assert.Equal(t, "From afar.", r.end(message).Answer)
}

func TestAnAgentWithItsOwnModelRunsWithoutTheLeads(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  name: absent:7b\n")
	r.agent("own", "model: scripted")
	r.ollama.Queue(saying("Here."))

	assert.Equal(t, "Here.", r.ask("@own hello").Answer)
	assert.Empty(t, r.ask("@explorer hello").Problem.Agent, "the lead's model cannot stand in for itself")
}

func TestPipedInputReachesOnlyASubagentWhoseTaskIsAboutIt(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("explorer", "Say hello"), saying("Hello."), delegating("summarizer", "Shorten the attached text"), saying("Short."), saying("Done."))

	r.end(r.send(engine.UserMessage{Text: "go", Attachment: "xyzzy"}))

	assert.False(t, r.request(1).Mentions("xyzzy"))
	assert.True(t, r.request(3).Mentions("xyzzy"))
}

func TestAWordAfterAnAtSignThatIsNoAgentIsText(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It depends."))

	assert.Equal(t, "It depends.", r.ask("@staticmethod or @classmethod?").Answer)
	assert.Empty(t, r.calls(0))
}
