package engine_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/zalando/go-keyring"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/models/modelstest"
)

// withLab adds a second Ollama, which has a model that the first lacks.
func (r *rig) withLab() *ollamatest.Server {
	lab := ollamatest.Start(r.T, ollamatest.Options{Models: []ollamatest.Model{otherModel}})
	r.settings("hosts:\n  lab:\n    provider: ollama\n    base_url: " + lab.URL + "\n")
	return lab
}

// withCloud has a server of the test's own play the provider openai, and counts all that it is asked. It refuses the
// first requests with the given statuses.
func (r *rig) withCloud(refusals ...int) *atomic.Int32 {
	keyring.MockInit()
	var contacts atomic.Int32
	cloud := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if n := int(contacts.Add(1)); n <= len(refusals) {
			w.WriteHeader(refusals[n-1])
			return
		}
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"From afar."},"finish_reason":"stop"}]}`+"\n\n")
	}))
	r.Cleanup(cloud.Close)
	r.settings("hosts:\n  openai:\n    base_url: " + cloud.URL + "\n")
	return &contacts
}

func (r *rig) startWithKey(text string) string {
	return r.send(engine.UserMessage{Text: text, Environ: []string{"OPENAI_API_KEY=made-up"}})
}

func TestAgentsOnDifferentHostsWorkAtTheSameTime(t *testing.T) {
	r := newRig(t)
	lab := r.withLab()
	r.agent("near", "tools: []")
	r.agent("far", "tools: []\nprovider: lab\nmodel: other")
	here, there := held("Here."), held("There.")
	r.ollama.Queue(here)
	lab.Queue(there)

	sent := r.start("Ask near to say a. Ask far to say b.")
	<-here.Gate.Reached()
	<-there.Gate.Reached()
	here.Gate.Release()
	there.Gate.Release()

	assert.Equal(t, "completed", r.end(sent).Status)
	assert.Equal(t, "lab", r.snapshot().Runs[2].Runtime.Host)
}

func TestAChatOnAnotherHostNeedsNoOllamaHereAndItsSubagentsFollowIt(t *testing.T) {
	r := newRig(t)
	lab := r.withLab()
	r.ollama.SetDown(true)
	r.newChat(engine.NewChat{Model: "lab/other"})
	lab.Queue(delegating("summarizer", "say a"), saying("A."), saying("It said A."))

	assert.Equal(t, "completed", r.ask("go").Status)
	assert.Len(t, lab.Requests(), 3)
}

func TestNoHostStandsInForOneThatIsDownOrLacksTheModel(t *testing.T) {
	r := newRig(t)
	lab := r.withLab()
	r.newChat(engine.NewChat{Model: "lab/scripted"})

	missing := r.ask("go").Problem
	assert.Contains(t, missing.Message, "The host lab has no model called scripted")
	assert.Empty(t, missing.Model, "a download would go to the wrong Ollama")
	lab.SetDown(true)
	assert.Contains(t, r.ask("go").Problem.Message, "The host lab is not answering")
	assert.Empty(t, r.ollama.Requests())
}

func TestAProjectsCloudIsNotContactedUntilTheUserAgrees(t *testing.T) {
	r := newRig(t)
	contacts := r.withCloud()
	r.agent("far", "tools: []\nprovider: OPENAI\nmodel: gpt-5")

	sent := r.startWithKey("@far say a")
	approval := r.approvals(1)[0]
	assert.Contains(t, approval.Reason, "gpt-5 at http://127.0.0.1:")
	r.decide(approval, "deny", "")
	assert.Equal(t, "denied", r.end(sent).Status)
	assert.Zero(t, contacts.Load())

	sent = r.startWithKey("@far say a")
	r.decide(r.approvals(1)[0], "once", "")
	assert.Equal(t, "From afar.", r.end(sent).Answer)
	assert.True(t, r.snapshot().Runs[1].Runtime.Remote)
}

func TestATasksModelCannotMoveItToAnotherHost(t *testing.T) {
	r := newRig(t)
	contacts := r.withCloud()
	r.ollama.Queue(calling("task", `{"subagent_type":"summarizer","prompt":"say a","model":"openai/gpt-5"}`), saying("A."), saying("It said A."))

	r.end(r.startWithKey("go"))

	assert.Equal(t, "Ollama", r.snapshot().Runs[1].Runtime.Host)
	assert.Zero(t, contacts.Load())
}

func TestAMissingKeyIsAMatterOfSettingsAndARateLimitIsWaitedOut(t *testing.T) {
	r := newRig(t)
	r.withCloud(http.StatusTooManyRequests)
	r.newChat(engine.NewChat{Model: "openai/gpt-5"})

	problem := r.end(r.send(engine.UserMessage{Text: "go", Environ: []string{"TERM=dumb"}})).Problem
	assert.Equal(t, "settings", problem.Code)
	assert.Contains(t, problem.Message, "OPENAI_API_KEY")

	sent := r.startWithKey("go")
	r.untilShown(1, "openai is busy")
	assert.Equal(t, "From afar.", r.end(sent).Answer)
}

func TestTwoRealOllamasAndALlamaServerServeAgents(t *testing.T) {
	first, model := modelstest.RealOllama(t)
	second, _ := modelstest.RealOllama(t)
	third := modelstest.RealLlamaServer(t, first, model, "--ctx-size", "2048", "--parallel", "1", "--alias", model, "--threads", "1")
	r := newRig(t)
	r.settings(fmt.Sprintf("model: {name: %q, base_url: %q}\nhosts:\n  lab: {provider: ollama, base_url: %q}\n  box: {provider: llama_cpp, base_url: %q}\n",
		model, first, second, third))
	// They take turns, since servers that share a processor's cores slow each other down many times over.
	for _, host := range []string{"Ollama", "lab", "box"} {
		r.agent("atlas", fmt.Sprintf("tools: []\ncontext_window: 1024\nprovider: %s\nmodel: %s", host, model))
		r.newChat(engine.NewChat{})

		end := r.ask("@atlas What is the capital of France? Answer in one word.")

		assert.Contains(t, end.Answer, "Paris", end.Problem)
		run := r.snapshot().Runs[1]
		assert.Equal(t, host, run.Runtime.Host)
		assert.Positive(t, run.Usage.PromptTokens)
	}
}
