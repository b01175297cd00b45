package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/llm/ollamatest"
)

func TestASubagentThatOnlyClaimsAChangeIsSentBackOnceAndThenFlagged(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("implementer", "Fix the sum in shop/cart.py"), saying("Fixed."), saying("Fixed, and shop/ledger.py too."), saying("Hm."))

	r.ask("go")

	assert.Contains(t, r.request(2).Last().Content, "made no tool call")
	flags := []string{"It was asked for a change and made no call for it.", "It cites shop/ledger.py, which it never saw."}
	assert.Equal(t, flags, r.snapshot().Runs[1].Receipt.Flags)
	assert.Contains(t, r.request(3).Last().Content, flags[0], "the lead is told too")
}

func TestAReportThatRestsOnItsCallsIsNotFlagged(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Fixed."), raisingLimit, saying("I changed cart.py:1, with os.path untouched."))

	assert.Equal(t, "completed", r.ask("@implementer Raise the limit in shop/cart.py").Status)
	assert.Empty(t, r.snapshot().Runs[1].Receipt.Flags)
}

func TestAFigureThatASmallModelMadeUpIsFlagged(t *testing.T) {
	r := newRig(t, small)
	r.ollama.Queue(saying("It is 20, or 64 for members.\n```\nMAX_ITEMS = 99\n```"))

	r.ask("What is MAX_ITEMS?")

	assert.Equal(t, []string{"It gives a figure that is in nothing that it read: 64."}, r.snapshot().Runs[1].Receipt.Flags)
}

func TestAnOutputSchemaIsEnforcedInEitherFormat(t *testing.T) {
	for _, schema := range []string{
		"output: {type: object, properties: {count: {type: integer}}, required: [count]}",
		"output: {properties: {count: {type: uint8}}, optionalProperties: {names: {elements: {type: string}}}}",
	} {
		r := newRig(t)
		r.agent("counter", schema)
		r.ollama.Queue(saying("```json\n{\"count\": 1}\n```"), saying("Two."), saying(`{"count": 2}`))
		r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying(`{"count": "three"}`) })

		assert.Equal(t, `{"count": 1}`, r.ask("@counter count").Answer)
		assert.Equal(t, `{"count": 2}`, r.ask("@counter count").Answer)
		assert.Contains(t, string(r.lastRequest().Format), `"integer"`)
		end := r.ask("@counter count")
		assert.Equal(t, "partial", end.Status)
		assert.Contains(t, end.Problem.Message, "output schema")
	}
}

func TestALeadThatCitesWhatItNeverSawIsFlaggedToo(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(calling("read", `{"path":"shop/tax.py"}`), saying("See shop/tax.py and shop/duty.py."))

	assert.Equal(t, []string{"It cites shop/duty.py, which it never saw."}, r.ask("rate?").Receipt.Flags)
}
