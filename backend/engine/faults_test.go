package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

func TestAModelIsLoadedAsItsModelfileSaysAndNeverAtItsMaximumUnasked(t *testing.T) {
	for preferred, loaded := range map[int]int{49152: 49152, 0: 16384} {
		r := newRig(t, ollamatest.Model{Name: "long:latest", Tools: true, TrainedWindow: 131072, PreferredWindow: preferred})
		r.ollama.Queue(saying("Hello."))
		r.ask("hello")
		assert.Equal(t, loaded, r.request(0).Window())
	}
}

func TestACallThatWasWrittenAsTextSaysSoAndStillNeedsApproval(t *testing.T) {
	for _, written := range []string{
		`{"name": "write", "arguments": {"path": "new.txt", "content": "two words"}}`,
		"I will write it.\n<function=write>\n<parameter=path>\nnew.txt\n<parameter=content>\ntwo words", // streamed a word at a time
	} {
		r := askingRig(t)
		r.ollama.Queue(saying(written), saying("Written."))
		message := r.start("go")

		r.decide(r.approvals(1)[0], "once", "")

		assert.Equal(t, "completed", r.end(message).Status)
		assert.Equal(t, "two words", r.read("new.txt"))
		assert.Contains(t, jsonOf(t, r.snapshot().Runs[0].Items), "writes its tool calls as text")
	}
}

func TestACallThatTheServerCannotParseIsAskedForAgainWithANoteButNotForEver(t *testing.T) {
	for _, streamed := range []string{"", "Here it is"} { // a status of 500, or an error line in a 200
		r := newRig(t)
		r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply {
			return ollamatest.Reply{Content: streamed, Fault: ollamatest.ParserError}
		})

		assert.Equal(t, "failed", r.ask("go").Status)

		assert.True(t, r.request(1).Mentions("could not be read"))
		assert.LessOrEqual(t, len(r.ollama.Requests()), 4)
	}
}

func TestADelegationIsUnderstoodUnderOtherKeysAndABatchAlsoAsText(t *testing.T) {
	for _, call := range []ollamatest.Reply{
		calling("task", `{"agent":"summarizer","prompt":"tea"}`),
		calling("task", `{"agent_type":"summarizer","prompt":"tea"}`),
		calling("task_batch", `{"tasks":"[{\"subagent_type\":\"summarizer\",\"prompt\":\"tea\"}]"}`),
	} {
		r := newRig(t)
		r.leading(call, echoing)
		assert.Contains(t, r.ask("Go").Answer, "Report on tea")
	}
}

func TestOnlyRealAgentsAreOfferedAndAWrongCallIsShownARightOne(t *testing.T) {
	r := newRig(t)
	r.agent("auditor", "")
	r.ollama.Queue(calling("task", `{"who":"auditor"}`), delegating("greeter", "Greet"), saying("No."))

	r.ask("Go")

	assert.Regexp(t, `"subagent_type":\{"type":"string","enum":\[[^]]*"auditor"`, string(r.request(0).Body))
	assert.Contains(t, r.request(1).Last().Content, `A valid task call: {"subagent_type":"explorer"`)
	assert.Regexp(t, `no agent named "greeter".*auditor`, r.request(2).Last().Content)
}

func TestAFileThatAnAgentWithNoWritingToolClaimsIsNotAmongItsChanges(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("explorer", "Create the file report.md"))
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("I wrote report.md.") })

	end := r.ask("Go")

	assert.Empty(t, end.Receipt.Changed)
	assert.NotEmpty(t, r.snapshot().Runs[1].Receipt.Flags)
	assert.Contains(t, r.lastRequest().Last().Content, "changed nothing")
}

func TestASubagentThatFailsHandsBackWhatItDidAndWhy(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("implementer", "Raise it"), raisingLimit, ollamatest.Reply{Fault: ollamatest.RunnerCrash}, saying("It broke off."))

	r.ask("Go")

	assert.Regexp(t, `(?s)failed.*shop/cart.py`, r.lastRequest().Last().Content)
	assert.Contains(t, r.lastRequest().Last().Content, "unexpectedly stopped")
}

func TestThinkingAloneIsNoAnswerButKeepsItsCalls(t *testing.T) {
	r := newRig(t, ollamatest.Model{Name: "deep:latest", Tools: true, Thinking: true})
	reading := calling("read", `{"path":"shop/tax.py"}`)
	reading.Thinking = "I should look."
	r.ollama.Queue(reading)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Reply{Thinking: "It is 0.2."} })

	assert.Equal(t, "failed", r.ask("rate?").Status)

	assert.Equal(t, []string{"read shop/tax.py: ok"}, r.calls(0))
	for _, request := range r.ollama.Requests() {
		assert.False(t, len(request.Format) > 0 && len(request.Tools) > 0, "a format and tools in one request")
	}
}

func TestASubagentThatWaitsForApprovalLetsAnotherUseTheModel(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Hello."))
	r.start("@implementer go")
	r.approvals(1)

	r.newChat(engine.NewChat{})

	assert.Equal(t, "Hello.", r.ask("hello").Answer)
}

func TestATitleASummaryAndASubagentCauseNoReload(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 8192\n")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("ok") })

	for _, text := range []string{"hello", "/compact", "@summarizer go", "again"} {
		r.ask(text)
	}

	assert.Equal(t, "hello", r.snapshot().Chat.Title)
	assert.Len(t, r.ollama.Requests(), 4)
	assert.Equal(t, []int{1, 0}, []int{r.ollama.Counts().Loads, r.ollama.Counts().Reloads})
}

func TestAJobThatStartsAndEndsLeavesTheLeadsPrefixAsItWas(t *testing.T) {
	r := newRig(t)
	r.leading(batch(true, "summarizer: one"), echoing)
	r.ask("Go")
	r.quiet()
	r.ask("More")

	first, last := r.request(0), r.lastRequest()
	assert.Equal(t, first.Messages, last.Messages[:len(first.Messages)])
	assert.Equal(t, jsonOf(t, first.Tools), jsonOf(t, last.Tools))
}

func TestAPaneShowsTheWaitAndThenThinkingTextStepsContextAndModel(t *testing.T) {
	r := newRig(t, ollamatest.Model{Name: "deep:latest", Tools: true, Thinking: true})
	reply := ollamatest.Reply{Thinking: "Let me see.", Content: "It is", Gate: ollamatest.NewGate(), FinishGate: ollamatest.NewGate()}
	r.ollama.Queue(calling("ls", "{}"), reply)
	r.start("@explorer hello")
	<-reply.Gate.Reached()
	r.untilShown(1, "Reading the prompt")
	assert.NotZero(t, r.snapshot().Runs[1].Live.Since)

	reply.Gate.Release()

	pane := r.until(func(u *view.ChatUpdate) bool { return u.Runs[1].Live.Text == "It is" }).Runs[1]
	assert.Equal(t, []any{"Let me see.", 1, "deep:latest"}, []any{pane.Live.Thinking, pane.Step, pane.Runtime.Model})
	assert.Positive(t, pane.ContextUsed)
	assert.Len(t, r.calls(1), 1)
}

func TestACancelledJobDoesNotWakeTheLead(t *testing.T) {
	r := newRig(t)
	reply := held("Never.")
	r.ollama.Queue(reply)
	id := r.startJob("@summarizer go")
	<-reply.Gate.Reached()

	require.NoError(t, r.Stop(r.chat, r.jobIs(id, "running").Run))

	assert.Empty(t, briefings(r.quiet()))
	assert.Len(t, r.ollama.Requests(), 1)
}

func TestACoordinatorsOwnToolsDoNotCapItsWorkerButTheChatsModeDoes(t *testing.T) {
	for mode, limit := range map[string]string{"auto": "= 30", "read-only": "= 20"} {
		r := newRig(t)
		r.newChat(engine.NewChat{Mode: mode})
		r.agent("boss", "tools: []\nspawns: implementer")
		r.ollama.Queue(delegating("implementer", "go"), raisingLimit, calling("bash", `{"command":"echo made > out.txt"}`))
		r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })

		r.end(r.send(engine.UserMessage{Text: "@boss go", Unattended: true, Allow: []string{"bash"}}))

		assert.Contains(t, r.read("shop/cart.py"), limit)
		assert.Equal(t, mode == "auto", strings.HasSuffix(r.calls(2)[1], ": ok"), r.calls(2))
	}
}

func TestOfTwoSubagentsThatRewriteOneFileTheSecondIsRefused(t *testing.T) {
	r := newRig(t)
	r.settings("hosts:\n  ollama:\n    slots: 2\n")
	var replies []ollamatest.Reply
	for i := range 2 {
		replies = append(replies, calling("write", fmt.Sprintf(`{"path":"shop/tax.py","content":"VAT_RATE = %d\n"}`, i)))
		replies[i].Gate = ollamatest.NewGate()
	}
	r.ollama.Queue(batch(false, "implementer: rewrite shop/tax.py", "general-purpose: rewrite shop/tax.py"), replies[0], replies[1])
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })
	message := r.start("Go")
	<-replies[1].Gate.Reached()

	replies[0].Gate.Release()
	replies[1].Gate.Release()

	r.end(message)
	assert.ElementsMatch(t, []string{"write shop/tax.py: ok", "write shop/tax.py: failed"}, []string{r.calls(1)[1], r.calls(2)[1]})
}

func TestTheThirdIdenticalCallGetsAWarningAndEveryReplyALimit(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if len(request.Tools) == 0 {
			return saying("I was stuck.")
		}
		return calling("ls", "{}")
	})

	assert.Equal(t, "partial", r.ask("go").Status)

	assert.False(t, r.request(2).Mentions("three times"))
	assert.True(t, r.request(3).Mentions("three times"))
	assert.Len(t, r.calls(0), 4)
	assert.Positive(t, r.request(0).Options["num_predict"])
}

func TestAReplyThatRepeatsItselfIsCutShortAndNotTakenForAnAnswer(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("It is 0.2. " + strings.Repeat("I will check that once more. ", 400)))

	end := r.ask("rate?")

	assert.Equal(t, "partial", end.Status)
	assert.Contains(t, jsonOf(t, r.snapshot().Runs[0].Items), "kept repeating itself")
	assert.Regexp(t, `^It is 0.2`, end.Answer)
	assert.Less(t, len(end.Answer), 5000)

	r.ollama.Queue(saying("```\n" + strings.Repeat("0 0 0 1\n", 700) + "```"))
	assert.Equal(t, "completed", r.ask("Print the table").Status)
}

func TestAnAgentDelegatesOnlyIfItsFileSaysSo(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("explorer", "You do it."), saying("Then I will."))

	r.ask("@general-purpose hello")

	assert.NotContains(t, r.request(0).ToolNames(), "task")
	assert.Equal(t, []string{"general-purpose"}, r.agents())
}
