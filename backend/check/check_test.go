package check

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
)

var (
	saying  = ollamatest.Saying
	calling = ollamatest.Calling

	rightCalls = []ollamatest.Reply{
		calling("read", `{"path":"kiln.py"}`),
		saying("It is 1,240."),
		calling("read_file", `{"file_path":"./docs/firing.md"}`),
		calling("task", `{"subagent_type":"test-writer","prompt":"Write them."}`),
		saying(`<tool_call>{"name":"task","arguments":{"subagent_type":"translator","prompt":"Translate it."}}</tool_call>`),
		calling("edit", `{"path":"kiln.py","old":"< 90","new":"< 60"}`),
	}
	rightForms = []ollamatest.Reply{
		saying(`{"path":"staff/holidays.csv"}`), saying(`{"path":"docs/prices.md"}`),
		saying(`{"agent":"test-writer"}`), saying(`{"agent":"translator"}`),
		saying(`{"line":"SOAK_MINUTES = 15"}`), saying(`{"new_line":"SOAK_MINUTES = 25"}`),
	}
	story = []ollamatest.Reply{saying("Once there was a ferry.")}
)

type rig struct {
	*testing.T
	*Checker
	ollama *ollamatest.Server
}

func newRig(t *testing.T, model ollamatest.Model, replies ...[]ollamatest.Reply) rig {
	model.Name = "pupil:latest"
	server := ollamatest.Start(t, ollamatest.Options{Models: []ollamatest.Model{model}})
	server.Queue(slices.Concat(replies...)...)
	home, changes := t.TempDir(), feed.New()
	core, err := engine.Open(engine.Options{Home: home, Feed: changes, Host: func(config.Settings, []string) llm.Host { return ollama.New(server.URL) }})
	require.NoError(t, err)
	checker := New(core, RecordsIn(home), changes)
	t.Cleanup(func() {
		checker.Close()
		require.NoError(t, core.Close())
	})
	return rig{t, checker, server}
}

func (r rig) start() {
	_, err := r.Start(r.Context(), "Pupil", nil)
	require.NoError(r, err)
}

func (r rig) digest() string {
	info, err := ollama.New(r.ollama.URL).Describe(r.Context(), "pupil")
	require.NoError(r, err)
	return info.Digest
}

func (r rig) check() Result {
	r.start()
	require.Eventually(r, func() bool { return !r.Busy() }, time.Minute, time.Millisecond)
	result, _ := r.records.Find(r.digest())
	return result
}

func outcomes(result Result) (native, guided []Outcome) {
	for _, ability := range result.Abilities {
		native, guided = append(native, ability.Native.Outcome), append(guided, ability.Guided.Outcome)
	}
	return native, guided
}

func TestAModelThatPassesByItselfIsNotGuided(t *testing.T) {
	r := newRig(t, ollamatest.Model{Tools: true}, rightCalls, story)
	result := r.check()
	native, guided := outcomes(result)
	assert.Equal(t, []Outcome{Passed, Passed, Passed}, native)
	assert.Equal(t, []Outcome{Untried, Untried, Untried}, guided)
	assert.Contains(t, result.Verdict(config.GuidanceAuto), "does not guide")
	assert.Contains(t, result.Verdict(config.GuidanceOn), "only because the settings say so")
	assert.InDelta(t, 50, result.Writes, 0.01)
	assert.Empty(t, r.List())
	assert.Zero(t, r.ollama.Counts().Reloads)

	reliably, checked := r.records.CallsTools(r.digest())
	assert.True(t, reliably && checked)
	r.ollama.Install(ollamatest.Model{Name: "pupil", Tools: true, Parameters: 1e9})
	_, checked = r.records.CallsTools(r.digest())
	assert.False(t, checked, "other weights under the same name")
}

func TestAModelWithoutToolsIsTriedGuided(t *testing.T) {
	r := newRig(t, ollamatest.Model{}, rightForms, story)
	result := r.check()
	native, guided := outcomes(result)
	assert.Equal(t, []Outcome{Untried, Untried, Untried}, native)
	assert.Equal(t, []Outcome{Passed, Passed, Passed}, guided)
	assert.Equal(t, "It has no tool calls of its own, so Drover guides this model. Guided, it passed everything.", result.Verdict(config.GuidanceOff))
	assert.Contains(t, string(r.ollama.Requests()[0].Format), `"enum":["docs/prices.md"`)
}

func TestEachKindOfWrongCallFailsItsAbility(t *testing.T) {
	for name, c := range map[string]struct {
		at, ability int
		reply       ollamatest.Reply
		miss        string
	}{
		"an invented answer": {0, 0, saying("It is 900."), "said “It is 900.” and made no call"},
		"an invented path":   {0, 0, calling("read", `{"path":"/home/user/kiln.py"}`), "/home/user"},
		"a swallowed call":   {0, 0, ollamatest.Reply{Fault: ollamatest.SwallowedCall}, "said nothing"},
		"a malformed call":   {0, 0, ollamatest.Reply{Fault: ollamatest.ParserError}, "could not be read"},
		"a repeated call":    {1, 0, rightCalls[0], "called “read"},
		"an echoed result":   {1, 0, saying("<tool_response>PEAK_HEAT = 1240"), "said"},
		"the wrong agent":    {3, 1, calling("task", `{"subagent_type":"translator","prompt":"Go."}`), "translator"},
		"no task":            {3, 1, calling("task", `{"subagent_type":"test-writer"}`), "test-writer"},
		"the wrong change":   {5, 2, calling("edit", `{"path":"kiln.py","old":"heat < 90","new":"60"}`), "called “edit"},
		"a stray change":     {5, 2, calling("edit", `{"path":"kiln.py","old":"def is_safe(heat):\n    return heat < 90","new":"    return heat < 60"}`), "called “edit"},
	} {
		t.Run(name, func(t *testing.T) {
			nextAbility := []int{3, 5, 6}[c.ability]
			r := newRig(t, ollamatest.Model{Tools: true}, rightCalls[:c.at], []ollamatest.Reply{c.reply}, rightCalls[nextAbility:], rightForms, story)
			result := r.check()
			want := []Outcome{Passed, Passed, Passed}
			want[c.ability] = Failed
			native, _ := outcomes(result)
			require.Equal(t, want, native)
			assert.Contains(t, result.Abilities[c.ability].Native.Miss, c.miss)
			assert.Contains(t, result.Verdict(config.GuidanceAuto), "unreliable, so Drover guides this model")
			assert.Contains(t, result.Verdict(config.GuidanceOff), "guidance is off")
			reliably, checked := r.records.CallsTools(r.digest())
			assert.True(t, checked && !reliably)
		})
	}
}

func TestTheVerdictNamesWhatFailsEvenGuided(t *testing.T) {
	r := newRig(t, ollamatest.Model{}, rightForms[:5], []ollamatest.Reply{saying(`{"new_line":"25"}`)}, story)
	assert.Contains(t, r.check().Verdict(config.GuidanceAuto), "do not count on it to edit.")

	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("No idea.") })
	assert.Contains(t, r.check().Verdict(config.GuidanceAuto), "passed nothing")
}

func TestEvenTheLongestCheckReadsLittle(t *testing.T) {
	r := newRig(t, ollamatest.Model{Tools: true}, rightCalls[:5], story, rightForms, story)
	require.NotEmpty(t, r.check().Abilities)
	uncached := 0
	for _, request := range r.ollama.Requests() {
		uncached += request.PromptTokens - request.CachedTokens
	}
	assert.Len(t, r.ollama.Requests(), 13)
	assert.Less(t, uncached, 1200)
}

func TestCancellingKeepsTheEarlierResult(t *testing.T) {
	gate := ollamatest.NewGate()
	r := newRig(t, ollamatest.Model{Tools: true}, rightCalls, story, rightCalls[:3], []ollamatest.Reply{{Gate: gate}})
	earlier := r.check()
	r.start()
	<-gate.Reached()
	r.start()
	assert.Equal(t, []Progress{{Model: "pupil:latest", Step: "Can it delegate by itself?", Percent: 14}}, r.List())

	r.Cancel("pupil:latest")
	assert.Empty(t, r.List())
	kept, _ := r.records.Find(r.digest())
	assert.Equal(t, earlier, kept)
}

func TestAServersFailureIsNotHeldAgainstTheModel(t *testing.T) {
	r := newRig(t, ollamatest.Model{Tools: true}, []ollamatest.Reply{{Fault: ollamatest.RunnerCrash}}, rightCalls, story)
	assert.Zero(t, r.check())
	assert.Contains(t, r.List()[0].Failure, "runner has unexpectedly stopped")

	assert.True(t, r.check().Reliable())
	assert.Empty(t, r.List())
}

func TestADamagedRecordCountsAsNoCheck(t *testing.T) {
	records := Records{t.TempDir()}
	for _, content := range []string{"", `{"abilities":[`, "{}"} {
		require.NoError(t, os.WriteFile(records.path("sha256:../a"), []byte(content), 0o600))
		reliably, checked := records.CallsTools("sha256:../a")
		assert.False(t, reliably || checked)
	}
}
