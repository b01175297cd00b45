package generate

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
)

var (
	saying = ollamatest.Saying

	reviewPlan  = saying(`{"parts":[{"part":"review SQL","takes":"read"},{"part":"hands off","takes":"no edit"}]}`)
	talkPlan    = saying(`{"parts":[{"part":"be brief","takes":"talk"}]}`)
	reviewTexts = saying(`{"name":"SQL Reviewer","description":"Review SQL.","instructions":"You review SQL.","requests":["Check it"," Check  it","Is it safe?"]}`)
)

type rig struct {
	*testing.T
	*Generator
	ollama *ollamatest.Server
}

func newRig(t *testing.T, replies ...ollamatest.Reply) rig {
	server := ollamatest.Start(t, ollamatest.Options{Models: []ollamatest.Model{
		{Name: "large:latest", Tools: true, Parameters: 14e9}, {Name: "small:latest", Parameters: 1.7e9},
	}})
	server.Queue(replies...)
	changes := feed.New()
	core, err := engine.Open(engine.Options{Home: t.TempDir(), Feed: changes, Host: func(config.Settings, []string) llm.Host { return ollama.New(server.URL) }})
	require.NoError(t, err)
	generator := New(core, changes)
	t.Cleanup(func() {
		generator.Close()
		require.NoError(t, core.Close())
	})
	return rig{t, generator, server}
}

func (r rig) start(brief Brief) Generation {
	started, err := r.Start(r.Context(), brief)
	require.NoError(r, err)
	return started
}

func (r rig) generate(brief Brief) Generation {
	r.start(brief)
	require.Eventually(r, func() bool { return !r.Busy() }, time.Minute, time.Millisecond)
	return r.List()[len(r.List())-1]
}

func TestADescriptionBecomesAnAgentWithReasonedTools(t *testing.T) {
	r := newRig(t, reviewPlan, reviewTexts)
	made := r.generate(Brief{Words: "Revisa el SQL, sin tocarlo", Model: "small"})
	require.Empty(t, made.Failure)
	assert.Equal(t, "sql-reviewer", made.Draft.Name)
	assert.Equal(t, "Your job: Revisa el SQL, sin tocarlo\n\nYou review SQL.", made.Draft.Instructions)
	assert.Equal(t, []string{"Check it", "Is it safe?"}, made.Draft.Examples)
	assert.Equal(t, ToolReason{"read", "For “review SQL”."}, made.Draft.Tools[0])
	assert.Equal(t, ToolReason{"edit", "Ruled out by “hands off”."}, made.Draft.Withheld[0])

	requests := r.ollama.Requests()
	assert.Equal(t, requests[0].Messages, requests[1].Messages[:len(requests[0].Messages)])
	assert.Less(t, requests[1].PromptTokens, 600)
	assert.Regexp(t, `"part".*"takes".*"enum":\["read"`, string(requests[0].Format))
}

func TestACapableModelIsAskedForMore(t *testing.T) {
	r := newRig(t, saying(`{"parts":[{"part":"tell the time","takes":"clock"}]}`), reviewTexts)
	assert.Equal(t, []string{"current_time"}, r.generate(Brief{Words: "A clock", Model: "large"}).Draft.ToolNames())
	assert.Contains(t, r.ollama.Requests()[1].Last().Content, "language of the job")
}

func TestTheModelsTextCannotGrantATool(t *testing.T) {
	r := newRig(t, talkPlan, saying("Here:\n```json\n"+
		`{"name":"../Poet","description":"Rhymes: well\n---\n","instructions":"---\n{{ x }} Rhyme.","requests":["a\n---"],"tools":["bash"]}`+"\n```"))
	made := r.generate(Brief{Words: "A poet"})
	require.Empty(t, made.Failure)
	loaded, flaws := agent.Registry{}.Parse("", made.Draft.Markdown())
	assert.Empty(t, flaws)
	assert.Empty(t, loaded.Tools)
	assert.Equal(t, "poet", loaded.Name)
	assert.Equal(t, "---\n{{ x }} Rhyme.", loaded.Instructions)
}

func TestARefinementKeepsWhatItDoesNotMention(t *testing.T) {
	r := newRig(t, reviewPlan, reviewTexts, talkPlan, saying(`{"instructions":"Be brief."}`),
		saying(`{"parts":[{"part":"fix it","takes":"edit"}]}`), saying(`{"description":"Fix SQL.","instructions":"You fix SQL."}`),
		talkPlan, saying(`{"instructions":"You fix SQL."}`))
	draft := r.generate(Brief{Words: "Review SQL"}).Draft
	draft.Name, draft.Tools = "mine", []ToolReason{{"lsp", "You added it."}}

	brief := r.generate(Brief{Words: "shorter", Draft: &draft}).Draft
	assert.Contains(t, r.ollama.Requests()[3].Last().Content, `"name":"mine"`)
	draft.Instructions = "Be brief."
	assert.Equal(t, draft, brief)

	fixing := r.generate(Brief{Words: "let it fix", Draft: &brief}).Draft
	assert.Equal(t, []string{"read", "glob", "grep", "edit", "lsp"}, fixing.ToolNames())
	assert.Equal(t, draft.Withheld[1:], fixing.Withheld)

	assert.Contains(t, r.generate(Brief{Words: "better", Draft: &fixing}).Failure, "changed nothing")
}

func TestASmallModelRefinesByAddingARule(t *testing.T) {
	r := newRig(t, talkPlan, saying(`{"instructions":"Be brief.","name":"other"}`))
	draft := Draft{Name: "mine", Description: "Review SQL.", Instructions: "You review SQL."}
	refined := r.generate(Brief{Words: "shorter", Draft: &draft, Model: "small"}).Draft
	assert.Equal(t, texts{"mine", "Review SQL.", "You review SQL.\nBe brief.", nil}, refined.texts())
}

func TestTheDraftShowsAsItArrivesAndCanBeCancelled(t *testing.T) {
	r := newRig(t, reviewPlan, ollamatest.Reply{Content: `{"name":"sql","description":"Review SQL.","instructions":"You rev`, FinishGate: ollamatest.NewGate()},
		reviewPlan, reviewTexts)
	started := r.start(Brief{Words: "Review SQL"})
	require.Eventually(t, func() bool { return r.List()[0].Draft.Instructions == "You rev" }, time.Minute, time.Millisecond)
	assert.Equal(t, "Writing", r.List()[0].Step)
	assert.Equal(t, looking, r.List()[0].Draft.ToolNames())

	r.Dismiss(started.ID)
	assert.Empty(t, r.List())
	assert.Empty(t, r.generate(Brief{Words: "Review SQL"}).Failure, "the model is free again")
}

func TestAGlimpseShowsOnlyWhatHasArrived(t *testing.T) {
	reply := `{"name":"a-b", "description":"Say \"hi\", {é}: [1]\u00e9", "instructions":"One.\nTwo \\ 三", "requests":["x", "y"]}`
	whole, _ := glimpse(strings.TrimSuffix(reply, "}"))
	for end := range reply {
		written, _ := glimpse(reply[:end])
		assert.True(t, strings.HasPrefix(whole.Instructions, written.Instructions), reply[:end])
	}
	beginning, _, _ := strings.Cut(reply, "wo")
	written, _ := glimpse(beginning)
	assert.Equal(t, texts{"a-b", `Say "hi", {é}: [1]é`, "One.\nT", nil}, written)
}

func TestAFailureIsShownAsOne(t *testing.T) {
	for says, replies := range map[string][]ollamatest.Reply{
		"did not fit the form":      {saying(`{"parts":[{"part":"all","takes":"everything"}]}`)},
		"reply did not fit":         {reviewPlan, saying(`{"name":"sql"}`)},
		"without finishing":         {reviewPlan, {Content: reviewTexts.Content, CutOff: true}},
		"left a part":               {reviewPlan, saying(`{"name":"sql","description":"Review.","instructions":" ","requests":["a"]}`)},
		"has unexpectedly stopped":  {{Fault: ollamatest.RunnerCrash}},
		"do not fit the model's co": {{Fault: ollamatest.Overflow}},
	} {
		assert.Contains(t, newRig(t, replies...).generate(Brief{Words: "Review SQL"}).Failure, says)
	}
}

func TestABriefPastALimitIsRefused(t *testing.T) {
	assert.NoError(t, Brief{Words: strings.Repeat("é", maxWords)}.Check())
	assert.ErrorContains(t, Brief{Words: strings.Repeat("é", maxWords+1)}.Check(), "limit is 2000")
	assert.ErrorContains(t, Brief{Words: " \r\n"}.Check(), "nothing to go on")
	assert.ErrorContains(t, Brief{Words: "shorter", Draft: &Draft{Instructions: strings.Repeat("a", maxDraft)}}.Check(), "too long")
}

func TestUncollectedGenerationsDoNotPileUp(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("No.") })
	for range maxEnded + 2 {
		r.generate(Brief{Words: "Review SQL"})
	}
	assert.Len(t, r.List(), maxEnded)
}
