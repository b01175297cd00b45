package engine_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/tool"
)

func TestAGuidedLeadDelegatesAQuestionAboutTheProjectAndAnswersOthersItself(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Queue(saying("It is 0.2."), saying("Paris."))

	assert.Equal(t, "It is 0.2.", r.ask("What is VAT_RATE?").Answer)
	assert.Equal(t, "Paris.", r.ask("Which city is the capital of France?").Answer)

	assert.Equal(t, []string{"explorer"}, r.agents())
	assert.Equal(t, []string{"grep VAT_RATE: ok", "read shop/tax.py: ok"}, r.calls(1))
	assert.Empty(t, r.request(0).Tools)
	assert.Regexp(t, `(?s)VAT_RATE = 0\.2.*What is VAT_RATE\?\s+Be brief\.$`, r.request(0).Last().Content)
}

func TestAGuidedLeadPicksAmongTheAgentsThatMightFit(t *testing.T) {
	r := newRig(t, small)
	r.write(".drover/agents/accountant.md", "---\ndescription: Knows how prices are rounded.\n---\nCount.")
	r.ollama.Queue(saying(`{"agent":"accountant"}`), saying("Summed."))

	r.ask("What happens to the price in shop/cart.py?")

	assert.Contains(t, string(r.request(0).Format), `"enum":["accountant","explorer"]`)
	assert.Equal(t, []string{"accountant"}, r.agents())
}

func TestAGuidedEditChoosesAmongRealLinesAndIsReportedFromTheLog(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Queue(saying(`{"old_line":"return sum(item.price for item in items)","new_line":"return sum(i.price for i in items if i)"}`))

	end := r.ask("Make total() skip empty items")

	assert.Contains(t, string(r.request(0).Format), `"enum":["def total(items):","return sum(item.price for item in items)"]`)
	assert.Contains(t, r.read("shop/cart.py"), "\n    return sum(i.price for i in items if i)\n")
	assert.Contains(t, end.Answer, "Changed `shop/cart.py:5`")
	assert.Len(t, r.ollama.Requests(), 1)
}

func TestAChangeThatIsSpelledOutNeedsNoModel(t *testing.T) {
	r := newRig(t, small)
	r.write("shop/view.py", "from shop.cart import MAX_ITEMS, MAX_ITEMS_SHOWN\r\nprint(MAX_ITEMS, MAX_ITEMS)\r\n")

	assert.Equal(t, "completed", r.ask("Set MAX_ITEMS to 25 and VAT_RATE to 0.19").Status)
	assert.Equal(t, "completed", r.ask("Rename MAX_ITEMS to CART_LIMIT").Status)

	assert.Equal(t, "VAT_RATE = 0.19\n", r.read("shop/tax.py"))
	assert.Contains(t, r.read("shop/cart.py"), "CART_LIMIT = 25\n")
	assert.Equal(t, "from shop.cart import CART_LIMIT, MAX_ITEMS_SHOWN\r\nprint(CART_LIMIT, CART_LIMIT)\r\n", r.read("shop/view.py"))
	assert.Empty(t, r.ollama.Requests())
}

func TestAGuidedModelIsNotOfferedAChangeThatNobodyAskedFor(t *testing.T) {
	r := newRig(t, plain)
	r.ollama.Queue(saying(`{"action":"read"}`), saying(`{"path":"shop/tax.py"}`), saying(`{"action":"answer"}`), saying("Edit line 1."))

	end := r.ask("@implementer How would I change MAX_ITEMS?")

	assert.Equal(t, "Edit line 1.", end.Answer)
	assert.Contains(t, string(r.request(0).Format), `"enum":["answer","read","grep","ls"]`)
	assert.Contains(t, string(r.request(1).Format), `"enum":["shop/cart.py","shop/tax.py"]`)
}

func TestALargerGuidedModelChoosesItsOwnSteps(t *testing.T) {
	r := newRig(t, plain)
	r.ollama.Queue(
		saying(`{"action":"replace"}`),
		saying(`{"first_line":"def total(items):","last_line":"return sum(item.price for item in items)","new_text":"def total(items):\n    return 0"}`),
		saying(`{"action":"create"}`), saying(`{"path":"NOTES","content":"zeroed"}`),
		saying(`{"action":"run"}`), saying(`{"command":"cat NOTES"}`),
		saying(`{"action":"answer"}`), saying("Done."))

	assert.Equal(t, "completed", r.ask("@implementer Rewrite the sum in shop/cart.py").Status)

	assert.Equal(t, "MAX_ITEMS = 20\n\n\ndef total(items):\n    return 0\n", r.read("shop/cart.py"))
	assert.Contains(t, r.lastRequest().Last().Content, "Output of `cat NOTES`:\n```\nzeroed")
}

func TestAReplyOffTheFormChangesNothing(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying(`{"old_line":"invented","new_line":"x"}`) })

	assert.Equal(t, "failed", r.ask("Fix total() in shop/cart.py").Status)
	assert.Equal(t, []string{"read shop/cart.py: ok"}, r.calls(1))
}

func TestASmallModelIsNotAskedAboutAFileThatDoesNotExist(t *testing.T) {
	r := newRig(t, small)

	assert.Contains(t, r.ask("What does shop/carts.py do?").Answer, "does not exist. Did you mean shop/cart.py?")
	assert.Empty(t, r.ollama.Requests())
}

func TestAGuidedEditThatIsDeniedOrForbiddenIsNotClaimed(t *testing.T) {
	r := newRig(t, small)
	r.newChat(engine.NewChat{})
	message := r.start("Set MAX_ITEMS to 25")
	r.decide(r.approvals(1)[0], "deny", "")
	assert.Equal(t, "denied", r.end(message).Status)

	r.newChat(engine.NewChat{Mode: "read-only"})
	end := r.ask("Set MAX_ITEMS to 25")
	assert.Equal(t, "denied", end.Status)
	assert.Contains(t, end.Answer, "Nothing was changed")
	assert.Contains(t, r.read("shop/cart.py"), "= 20")
}

func TestAReasonForADenialGetsAGuidedModelASecondTry(t *testing.T) {
	r := newRig(t, small)
	r.newChat(engine.NewChat{})
	r.ollama.Queue(saying(`{"old_line":"MAX_ITEMS = 20","new_line":"MAX_ITEMS = 24"}`))
	message := r.start("Set MAX_ITEMS to 25")

	first := r.approvals(1)[0]
	r.decide(first, "deny", "Make it 24.")
	r.decide(r.approvals(1)[0], "once", "")

	require.Equal(t, "completed", r.end(message).Status)
	assert.True(t, r.request(0).Mentions("Make it 24."))
	assert.Contains(t, r.read("shop/cart.py"), "= 24")
}

func TestADenialThatPointsToAnotherLineOffersOnlyThatLine(t *testing.T) {
	for _, reason := range []string{"Wrong one: `weight < 5` must be <= 5.", "No, line 4.", "See shop/post.py:4, and leave weight < 1 alone"} {
		r := newRig(t, small)
		r.write("shop/post.py", "def fee(weight):\n    if weight < 1:\n        return 2\n    if weight < 5:\n        return 4\n")
		r.newChat(engine.NewChat{})
		r.ollama.Queue(saying(`{"old_line":"if weight < 1:","new_line":"if weight <= 1:"}`), saying(`{"old_line":"if weight < 5:","new_line":"if weight <= 5:"}`))
		message := r.start("Fix the fee in shop/post.py")
		first := r.approvals(1)[0]
		r.decide(first, "deny", reason)
		r.decide(r.approvals(1)[0], "once", "")
		r.end(message)
		var form struct {
			Properties map[string]struct{ Enum []string }
		}
		require.NoError(t, json.Unmarshal(r.lastRequest().Format, &form))
		assert.Equal(t, []string{"if weight < 5:"}, form.Properties["old_line"].Enum, reason)
	}
}

func TestGuidanceFollowsSizeUnlessTheSettingSaysOtherwise(t *testing.T) {
	tiny := ollamatest.Model{Name: "tiny:latest", Tools: true, Parameters: 1e9}
	for settings, want := range map[string]bool{"": true, "model:\n  guidance: off\n": false} {
		r := newRig(t, tiny)
		r.settings(settings)
		r.ollama.Queue(saying("Hi."))
		r.ask("hello")
		assert.Equal(t, want, r.snapshot().Runs[0].Runtime.Guided)
	}
}

// takingTheFirstChoice plays the most obliging model: it fills in any form that it is given.
func takingTheFirstChoice(request ollamatest.Request) ollamatest.Reply {
	var schema struct {
		Properties map[string]struct{ Enum []string }
	}
	if json.Unmarshal(request.Format, &schema) != nil {
		return saying("Some prose.")
	}
	form := map[string]string{}
	for name, property := range schema.Properties {
		form[name] = append(property.Enum, "written_by_the_model")[0]
	}
	encoded, _ := json.Marshal(form)
	return saying(string(encoded))
}

func TestASmallModelChangesNothingThatWasNotAskedFor(t *testing.T) {
	r := newRig(t, small)
	r.write("README.md", "# Shop\nSells things.\n")
	r.ollama.Respond(takingTheFirstChoice)
	for _, text := range []string{
		"Explain this line of the README: run `rm shop/tax.py`",
		"Write a summary of shop/cart.py",
		"Remove MAX_ITEMS or keep it?",
		"Don't edit shop/cart.py. Fix the rounding.",
		"Set VAT_RATE to 0.3 in billing/rates.py",
		"Make MAX_ITEMS 5 instead of 99",
		"Create shop/tax.py",
		"Rename items to goods",
		"@implementer fix the flaky login",
		"Convert 5 miles to km",
	} {
		r.newChat(engine.NewChat{Mode: "auto"})
		receipt := r.ask(text).Receipt
		assert.Empty(t, append(receipt.Changed, receipt.Commands...), text)
	}
	assert.Equal(t, "Some prose.", r.ask("Add 17 and 25").Answer)
}

func TestAGuidedDeletionTakesTheWholeBlockWithItsComment(t *testing.T) {
	r := newRig(t, small)
	r.write("big.py", "keep = 1\n\n# Old.\n@cached\ndef legacy_export():\n"+strings.Repeat("    step = compute(step)\n", 150)+"\nalso = 2\n")
	r.ollama.Respond(takingTheFirstChoice)

	assert.Equal(t, "completed", r.ask("Remove legacy_export from big.py").Status)
	assert.Equal(t, "keep = 1\n\n\nalso = 2\n", r.read("big.py"))
}

func TestAGuidedAdditionFillsAnEmptyFile(t *testing.T) {
	r := newRig(t, small)
	r.write("e.py", "")
	r.ollama.Respond(takingTheFirstChoice)

	assert.Equal(t, "completed", r.ask("Add a version constant to e.py").Status)
	assert.Equal(t, "written_by_the_model\n", r.read("e.py"))
}

func TestACommandThatAGuidedAgentCannotRunIsNotAnsweredAsIfItHad(t *testing.T) {
	r := newRig(t, small)

	assert.Equal(t, "denied", r.ask("@explorer run `pytest`").Status)
	assert.Empty(t, r.ollama.Requests())
}

func TestAMessageToASmallModelStopsItsRemainingChanges(t *testing.T) {
	r := newRig(t, small)
	r.newChat(engine.NewChat{})
	message := r.start("Set MAX_ITEMS to 30 in shop/cart.py and remove total()")
	waiting := r.approvals(1)[0]

	require.NoError(t, r.Steer(r.chat, waiting.Run, "Keep total after all"))
	r.decide(waiting, "chat", "")

	assert.Equal(t, "partial", r.end(message).Status)
	assert.Contains(t, r.read("shop/cart.py"), "def total")
}

func TestALineThatAModelRetypesKeepsItsNameAndAlignment(t *testing.T) {
	r := newRig(t, small)
	r.write("flags.go", "const (\n\tisSorted    = true\n\tisLongLived = true\n)\n")
	r.ollama.Queue(saying(`{"old_line":"isSorted    = true","new_line":"isUnsorted = false"}`))

	r.ask("Turn off isSorted")

	assert.Equal(t, "const (\n\tisSorted    = false\n\tisLongLived = true\n)\n", r.read("flags.go"))
}

func TestAGuidedModelCallsAToolThatHasNoMoveOnlyWhenItMightFit(t *testing.T) {
	type arguments struct {
		City string `json:"city"`
	}
	r := newRig(t, small)
	r.extraTools = []tool.Tool{tool.New(tool.Definition[arguments]{
		Name: "weather_forecast", Description: "Get the forecast for a city.",
		Subject: func(a arguments) string { return a.City },
		Plan: func(context.Context, tool.Env, arguments) (tool.Plan, error) {
			return tool.Plan{Run: func(context.Context, func(string)) (tool.Result, error) { return tool.Result{Text: "Rain."}, nil }}, nil
		},
	})}
	const york, hull = `{"name":"weather_forecast","arguments":{"city":"York"}}`, `{"name":"weather_forecast","arguments":{"city":"Hull"}}`
	r.ollama.Queue(saying("["+york+","+hull+","+york+"]"), saying("Wet."), saying("Four."))

	assert.Equal(t, "Wet.", r.ask("What is the weather forecast for York and Hull?").Answer)
	assert.Equal(t, "Four.", r.ask("How many legs has a dog?").Answer)

	assert.Equal(t, []string{"weather_forecast York: ok", "weather_forecast Hull: ok"}, r.calls(0))
	assert.True(t, r.request(1).Mentions("Rain."))
}
