package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/llm/ollamatest"
)

var (
	cheap = ollamatest.Model{Name: "cheap:latest", Tools: true, Parameters: 8e9}
	cloud = ollamatest.Model{Name: "big:120b-cloud", Tools: true, Cloud: true}
)

func (r *rig) modelsAsked() (models []string) {
	for _, request := range r.ollama.Requests() {
		models = append(models, request.Model)
	}
	return models
}

func TestPrewalkChangesModelAtTheFirstEditUnlessThatOneCannotBeUsed(t *testing.T) {
	own := ollamatest.DefaultModel.Name
	for target, last := range map[string]string{cheap.Name: cheap.Name, "absent:1b": own, cloud.Name: own} {
		r := newRig(t, ollamatest.DefaultModel, cheap, cloud)
		r.settings("model:\n  name: " + own + "\n")
		r.agent("fixer", "prewalk: "+target)
		r.ollama.Queue(calling("read", `{"path":"shop/cart.py"}`), raisingLimit, saying("Raised."))

		assert.Equal(t, "Raised.", r.ask("@fixer go").Answer)
		assert.Equal(t, []string{own, own, last}, r.modelsAsked())
		assert.Equal(t, last, r.snapshot().Runs[1].Runtime.Model)
	}
}

func TestAnAdvisorSendsAnAnswerBackOnceAndLooksEveryFiveSteps(t *testing.T) {
	r := newRig(t, ollamatest.DefaultModel, cheap)
	r.settings("model:\n  name: " + ollamatest.DefaultModel.Name + "\n")
	r.agent("helper", "advisor: "+cheap.Name)
	for _, pattern := range []string{"a", "b", "c", "d", "e"} {
		r.ollama.Queue(calling("grep", `{"pattern":"`+pattern+`"}`))
	}
	r.ollama.Queue(saying(`{"verdict":"fine","advice":""}`), saying("Twenty."),
		saying(`{"verdict":"wrong","advice":"Name the file."}`), saying("Twenty, in the cart."))

	assert.Equal(t, "Twenty, in the cart.", r.ask("@helper go").Answer)

	assert.Equal(t, cheap.Name, r.request(5).Model)
	assert.True(t, r.request(7).Mentions("Twenty."))
	assert.Contains(t, r.lastRequest().Last().Content, "Name the file.")
	assert.Equal(t, 9, r.snapshot().Runs[1].Usage.Requests)
}

func TestARemoteLeadNeverStandsInForAHostThatIsNotSetUp(t *testing.T) {
	r := newRig(t, cloud)
	r.settings("model:\n  name: " + cloud.Name + "\n")
	r.agent("private", "provider: lab\nmodel: qwen3:8b")

	assert.Equal(t, "settings", r.ask("@private go").Problem.Code)
	assert.Empty(t, r.ollama.Requests())
}

func TestAPluginsAgentAsksBeforeItUsesARemoteModel(t *testing.T) {
	r := newRig(t, ollamatest.DefaultModel, cloud)
	r.writeTo(r.home, "plugins/kit/agents/far.md", "---\ndescription: Helps.\nmodel: "+cloud.Name+"\n---\nHelp.")

	r.start("@far go")

	assert.Contains(t, r.approvals(1)[0].Reason, "would leave this machine")
	assert.Empty(t, r.ollama.Requests())
}

func TestAnOverrideThatOnlyTakesAToolAwayGrantsNone(t *testing.T) {
	r := newRig(t)
	r.settings("overrides:\n  explorer:\n    tools: {bash: false}\n")
	assert.Contains(t, r.ask("@explorer go").Problem.Message, "List those that the agent may use")
}
