package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/prompt"
	"drover/backend/view"
)

func (r *rig) diamond(lastKeys string) {
	r.write(".drover/workflows/diamond.yaml", `name: diamond
inputs: [{name: topic, required: true}]
steps:
  - {id: left, subagent: summarizer, prompt: "left {{inputs.topic}}"}
  - {id: right, subagent: summarizer, prompt: "right {{inputs.topic}}"}
  - {id: join, subagent: summarizer, depends_on: [left, right], prompt: "join {{steps.left.output}} + {{steps.right.output}}", `+lastKeys+`}
`)
}

func graph(update *view.ChatUpdate) string {
	var statuses []string
	if len(update.Runs) > 1 {
		for _, step := range update.Runs[1].Graph {
			statuses = append(statuses, step.Status)
		}
	}
	return strings.Join(statuses, " ")
}

func upper(request ollamatest.Request) ollamatest.Reply {
	return saying(strings.ToUpper(taskIn(request)))
}

func TestTheBuiltInWorkflowsAreSound(t *testing.T) {
	r := newRig(t)
	workflows := r.Workflows(r.dir)
	require.Len(t, workflows, 2)
	for _, w := range workflows {
		assert.Empty(t, w.Flaws)
	}
}

func TestAWorkflowRunsByItsNameWithNoRequestFromTheLead(t *testing.T) {
	r := newRig(t)
	r.diamond("")
	r.ollama.Respond(upper)
	for _, text := range []string{"/diamond tea", "Run the diamond workflow on tea"} {
		end := r.ask(text)
		assert.Equal(t, "completed", end.Status)
		assert.Equal(t, "JOIN LEFT TEA + RIGHT TEA", end.Answer)
	}
	assert.Len(t, r.ollama.Requests(), 6)
	assert.Contains(t, r.ask("/diamond").Problem.Message, "needs its input topic")
}

func TestTheLeadCanRunAWorkflowOnceTheUserSpeaksOfThem(t *testing.T) {
	r := newRig(t)
	r.diamond("")
	r.leading(calling("run_workflow", `{"name":"diamond","inputs":{"topic":7}}`), upper)

	assert.Equal(t, "JOIN LEFT 7 + RIGHT 7\n\nNoted.", r.ask("Pick a workflow for seven").Answer)
	assert.Contains(t, r.request(0).ToolNames(), "run_workflow")
}

func TestAFailedStepHoldsItsDependantsAndIsRetriedAlone(t *testing.T) {
	r := newRig(t)
	r.diamond("")
	r.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if strings.HasPrefix(taskIn(request), "left") {
			return saying("")
		}
		return upper(request)
	})
	assert.Contains(t, r.ask("/diamond tea").Problem.Message, "The step left did not finish")
	require.Equal(t, "failed ok held", graph(r.snapshot()))
	r.restart()
	before := len(r.ollama.Requests())
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Fine.") })
	workflow := r.snapshot().RunIDs[1]

	assert.ErrorIs(t, r.RetryStep(r.chat, workflow, "right"), engine.ErrInvalid)
	require.NoError(t, r.RetryStep(r.chat, workflow, "left"))

	assert.Equal(t, "ok ok ok", graph(r.quiet()))
	assert.Len(t, r.ollama.Requests(), before+2)
}

func TestAGateShowsThePromptAndAWorkflowJobOutlivesTheEngine(t *testing.T) {
	r := newRig(t)
	r.diamond("gate: human")
	r.ollama.Respond(upper)
	id := r.startJob("/diamond tea")
	r.jobIs(id, "needs_you")

	r.restart()

	request := r.jobIs(id, "needs_you").Approvals[0]
	assert.Contains(t, request.Reason, "join LEFT TEA + RIGHT TEA")
	assert.Len(t, r.ollama.Requests(), 2)
	r.decide(request, "once", "")
	assert.Equal(t, "JOIN LEFT TEA + RIGHT TEA", r.jobIs(id, "completed").Report)
}

func TestAWorkflowJobGoesOnInsideTheStepThatAQuitCutOff(t *testing.T) {
	r := newRig(t)
	r.diamond("")
	gate := ollamatest.NewGate()
	r.ollama.Queue(saying("a"), saying("b"), ollamatest.Reply{Gate: gate}, saying("Joined."), saying("Noted."))
	id := r.startJob("/diamond tea")
	<-gate.Reached()

	r.restart()

	assert.Equal(t, "Joined.", r.jobIs(id, "completed").Report)
}

func TestAStepThatWasDeniedHoldsTheRestAndAsksAgainWhenRetried(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{Mode: "ask"})
	r.write(".drover/workflows/w.yaml", "name: w\nsteps:\n- {id: a, subagent: implementer, prompt: go}\n- {id: b, subagent: summarizer, prompt: go, depends_on: a}\n")
	r.ollama.Queue(creating("a"), saying("I could not."), saying("Written."), saying("Fine."))
	message := r.start("/w")
	r.decide(r.approvals(1)[0], "deny", "")
	r.end(message)
	require.Equal(t, "failed held", graph(r.snapshot()))

	require.NoError(t, r.RetryStep(r.chat, r.snapshot().RunIDs[1], "a"))

	r.decide(r.approvals(1)[0], "once", "")
	assert.Equal(t, "ok ok", graph(r.quiet()))
}

func TestAStepEndsAtItsTimeout(t *testing.T) {
	r := newRig(t)
	r.diamond("timeout: 0.05")
	r.ollama.Queue(saying("a"), saying("b"), ollamatest.Reply{Gate: ollamatest.NewGate()})
	assert.Contains(t, r.ask("/diamond tea").Problem.Message, "ran past its timeout of 50ms")
}

func TestOutputsAreFittedToTheNextStepAndAPageThatNobodyFetchedIsFlagged(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 4096\n")
	r.diamond("")
	long := strings.Repeat("many words ", 900)
	r.ollama.Queue(saying(long), saying(long), saying("See https://example.org/proof."))

	r.ask("/diamond tea")

	task := taskIn(r.lastRequest())
	assert.Contains(t, task, "Notes from right:\n```\nmany words")
	assert.True(t, strings.HasSuffix(task, "join the notes from left + the notes from right"))
	assert.Less(t, prompt.Tokens(task), 2150)
	assert.Equal(t, []string{"It cites https://example.org/proof, which no step fetched."}, r.snapshot().Runs[1].Receipt.Flags)
}

func TestAWorkflowJobAsksBeforeItWritesOnABranchThatMovedBetweenItsSteps(t *testing.T) {
	r := newRig(t)
	r.write(".git/HEAD", "ref: refs/heads/main\n")
	r.write(".drover/workflows/w.yaml", "name: w\nsteps:\n- {id: a, subagent: implementer, prompt: go, gate: human}\n")
	r.ollama.Queue(creating("a"))
	gate := r.jobIs(r.startJob("/w"), "needs_you").Approvals[0]

	r.write(".git/HEAD", "ref: refs/heads/other\n")
	r.decide(gate, "once", "")

	assert.Contains(t, r.approvals(1)[0].Reason, "moved from main to other")
}
