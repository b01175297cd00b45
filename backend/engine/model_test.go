package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/prompt"
	"drover/backend/view"
)

func TestTheLeadsFirstRequestStaysUnder1200Tokens(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{})
	r.ollama.Queue(saying("Hello."))

	r.ask("hello")

	request := r.request(0)
	assert.Equal(t, []string{"read", "ls", "glob", "grep", "edit", "write", "bash", "task", "task_batch"}, request.ToolNames())
	assert.Contains(t, request.System(), "general-purpose")
	// The whole body is counted, by an estimate that errs high.
	assert.Less(t, prompt.Tokens(string(request.Body)), 1200)
}

func TestEachRequestExtendsTheLastAndCanBeShownExactly(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(calling("read", `{"path":"shop/tax.py"}`), saying("Ça fait 0,2."), saying("Çà et là."))
	r.ask("rate?")
	r.ask("more")

	var shown []string
	for _, item := range r.snapshot().Runs[0].Items {
		if item.Request > 0 {
			bodies, err := r.Requests(r.chat, r.chat, item.Request)
			require.NoError(t, err)
			shown = append(shown, bodies...)
		}
	}
	require.Len(t, shown, 3)
	for i, request := range r.ollama.Requests() {
		assert.Equal(t, string(request.Body), shown[i])
		if i > 0 {
			before := r.request(i - 1).Messages
			assert.Equal(t, before, request.Messages[:len(before)])
		}
	}
}

func TestABrokenStreamIsAFailureAndRunsNoCall(t *testing.T) {
	for _, version := range ollamatest.Versions {
		for _, fault := range []ollamatest.Fault{ollamatest.CutStream, ollamatest.DroppedConnection, ollamatest.RunnerCrash} {
			r := newRigWith(t, ollamatest.Options{Version: version})
			r.ollama.Queue(ollamatest.Reply{Content: "I will now", Calls: raisingLimit.Calls, Fault: fault})

			end := r.ask("go")

			assert.Equal(t, "failed", end.Status, fault)
			assert.Empty(t, end.Answer)
			assert.Contains(t, r.read("shop/cart.py"), "= 20")
		}
	}
}

func TestAReplyThatIsCutOffIsPartial(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(ollamatest.Reply{Content: `{"name":"write","arguments":{"path":"a","content":"b"}}`, CutOff: true})

	assert.Equal(t, "partial", r.ask("go").Status)
	assert.Empty(t, r.calls(0))
}

func TestACallWrittenAsTextIsMade(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying(`{"name": "task", "arguments": {"agent": "Explorer", "task": "look"}}`), saying("Seen."), saying(""))

	end := r.ask("go")

	assert.Equal(t, "completed", end.Status)
	assert.Equal(t, "Seen.", end.Answer, "a lead need not add anything to a report")
}

func TestAModelThatSlipsTwiceIsGuided(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(ollamatest.Reply{Fault: ollamatest.SwallowedCall}, ollamatest.Reply{Fault: ollamatest.ParserError},
		saying(`{"action":"answer"}`), saying("Here it is."))

	end := r.ask("Say something")

	assert.Equal(t, "Here it is.", end.Answer)
	assert.NotEmpty(t, r.request(2).Format)
	assert.Equal(t, 4, end.Usage.Requests)
}

func TestSilenceIsNeverSuccess(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Reply{} })

	end := r.ask("Say something")

	assert.Equal(t, "failed", end.Status)
	assert.Contains(t, end.Problem.Message, "pick another model")
}

func TestACycleOfCallsIsBroken(t *testing.T) {
	r := newRig(t)
	r.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if len(request.Tools) == 0 {
			return saying("I went in circles.")
		}
		return calling("read", fmt.Sprintf(`{"path":"shop/%s.py"}`, []string{"cart", "tax"}[len(r.ollama.Requests())%2]))
	})

	end := r.ask("go")

	assert.Equal(t, "partial", end.Status)
	assert.Len(t, r.calls(0), 7)
}

func TestACapableModelKeepsItsFreedom(t *testing.T) {
	r := newRig(t)
	for i := range 15 {
		r.ollama.Queue(calling("write", fmt.Sprintf(`{"path":"f%d.txt","content":"%d"}`, i, i)), calling("bash", fmt.Sprintf(`{"command":"cat f%d.txt"}`, i)))
	}
	r.ollama.Queue(saying("Done."))

	end := r.ask("What do you think?")

	assert.Equal(t, "completed", end.Status)
	assert.Len(t, end.Receipt.Changed, 15)
	assert.Len(t, end.Receipt.Commands, 15)
	assert.Len(t, r.ollama.Requests(), 31)
	assert.False(t, r.hasNotice())
}

func TestALongChatFitsASmallWindow(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 4096\n")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying(strings.Repeat("wordy ", 40)) })

	for i := range 200 {
		text := fmt.Sprint("message ", i)
		require.Equal(t, "completed", r.ask(text).Status)
		require.Equal(t, text, r.lastRequest().Last().Content)
	}
	assert.Len(t, r.ollama.Requests(), 200, "none was refused")
	assert.True(t, r.hasNotice())
}

func TestASubagentReadsFiftyFilesInASmallWindowAndKeepsItsTask(t *testing.T) {
	r := newRig(t)
	r.agent("reader", "context_window: 4096\nmax_turns: 60")
	for i := range 50 {
		r.write(fmt.Sprintf("data/%d.txt", i), strings.Repeat(fmt.Sprintf("row of file %d\n", i), 500))
		r.ollama.Queue(calling("read", fmt.Sprintf(`{"path":"data/%d.txt"}`, i)))
	}
	r.ollama.Queue(saying("Read them all."))

	assert.Equal(t, "completed", r.ask("@reader Hold the zebra").Status)

	for _, request := range r.ollama.Requests() {
		assert.Less(t, request.PromptTokens, 4096)
		assert.True(t, request.Mentions("Hold the zebra"))
	}
	assert.Len(t, r.snapshot().Runs[1].Receipt.Read, 50)
}

func TestAnOverflowIsCompactedAndNeverSentAgain(t *testing.T) {
	r := newRig(t)
	overflow := ollamatest.Reply{Fault: ollamatest.Overflow}
	r.ollama.Queue(saying("old answer"), overflow, saying("new answer"), overflow, overflow)
	r.ask("old question")

	assert.Equal(t, "new answer", r.ask("new question").Answer)
	assert.False(t, r.lastRequest().Mentions("old answer"))
	assert.Equal(t, "context", r.ask("last question").Problem.Code)
	assert.Len(t, r.ollama.Requests(), 5)
}

func TestFixedTextThatLeavesNoRoomIsNamed(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 4096\n")
	r.write("AGENTS.md", strings.Repeat("Always do the right thing.\n", 600))

	end := r.ask("hello")

	assert.Equal(t, "context", end.Problem.Code)
	assert.Contains(t, end.Problem.Message, "goes to the project's AGENTS.md")
	assert.Empty(t, r.ollama.Requests())
}

func TestPipedInputTooLongForTheWindowIsCutVisibly(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("ok"))

	r.end(r.send(engine.UserMessage{Text: "What failed?", Attachment: "FIRST\n" + strings.Repeat("filler line\n", 50_000) + "LAST"}))

	assert.True(t, r.request(0).Mentions("FIRST") && r.request(0).Mentions("LAST") && r.request(0).Mentions("left out"))
	assert.True(t, r.hasNotice())
}

func TestAProblemKeepsTheMessageAndSaysWhatToDo(t *testing.T) {
	for code, settings := range map[string]string{
		"settings":      "model: [",
		"model_missing": "model:\n  name: absent:7b\n",
		"host_down":     "model:\n  base_url: " + closedAddress(t) + "\n",
	} {
		r := newRig(t)
		r.settings(settings)

		end := r.ask("my careful words")

		assert.Equal(t, code, end.Problem.Code)
		assert.Equal(t, "my careful words", r.snapshot().Runs[0].Items[0].Message.Text)

		r.settings("")
		r.ollama.Queue(saying("ok"))
		r.ask("again")
		assert.False(t, r.request(0).Mentions("careful"), "a turn that led to nothing stays out of the prompt")
	}
}

func TestASnapshotHoldsTextThatIsStillStreamingAndStopKeepsIt(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(ollamatest.Reply{Content: "Half a thought", FinishGate: ollamatest.NewGate()})
	message := r.start("go")
	r.until(func(u *view.ChatUpdate) bool { return u.Runs[0].Live != nil && u.Runs[0].Live.Text == "Half a thought" })

	require.NoError(t, r.Stop(r.chat, r.chat))

	end := r.end(message)
	assert.Equal(t, "stopped", end.Status)
	assert.Equal(t, "Half a thought", end.Answer)
}

func TestASwallowedOrGarbledCallIsAskedForAgainUnderASchema(t *testing.T) {
	for _, slip := range []ollamatest.Reply{{Fault: ollamatest.SwallowedCall}, saying(`<tool_call>{"name": "read", "argu`)} {
		r := newRig(t)
		r.ollama.Queue(slip, saying(`{"name":"read","arguments":{"path":"shop/tax.py"}}`), saying("0.2"))

		assert.Equal(t, "0.2", r.ask("rate?").Answer)

		assert.Equal(t, []string{"read shop/tax.py: ok"}, r.calls(0))
		assert.Contains(t, string(r.request(1).Format), `{"const":"read"}`)
		assert.Empty(t, r.request(1).Tools)
		assert.NotEmpty(t, r.request(2).Tools, "the next step is native again")
	}
}

func TestNearMissNamesReachTheToolOrAgentThatWasMeant(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(together(calling("read_file", `{"file_path":"shop/tax.py"}`), calling("Explorer", `{"task":"look"}`), calling("fly", `{}`)),
		saying("Seen."), saying("Done."))

	r.ask("go")

	assert.Equal(t, []string{"read shop/tax.py: ok", "task explorer: ok", "fly : failed"}, r.calls(0))
}

func TestCompactReplacesTheHistoryByASummaryOrElseByTheRequests(t *testing.T) {
	for kept, reply := range map[string]ollamatest.Reply{"We chose blue.": saying("We chose blue."), "- Which colour?": {Fault: ollamatest.RunnerCrash}} {
		r := newRig(t)
		r.ollama.Queue(saying("A long answer."), reply, saying("ok"))
		r.ask("Which colour?")

		assert.Equal(t, "completed", r.ask("/compact").Status)
		r.ask("next")

		assert.Len(t, r.lastRequest().Messages, 2)
		assert.Contains(t, r.lastRequest().System(), kept)
		assert.True(t, r.hasNotice())
	}
}

func TestAWindowLargerThanTheModelsIsLoweredVisibly(t *testing.T) {
	r := newRig(t)
	r.settings("model:\n  context_window: 1000000\n")
	r.ollama.Queue(saying("ok"))

	r.ask("hello")

	assert.Equal(t, 32768, r.request(0).Window())
	assert.Contains(t, r.snapshot().Runs[0].Items[1].Notice.Text, "32768 tokens instead of 1000000")
}

func TestImagesReachOnlyAModelThatSeesThem(t *testing.T) {
	png := []byte("\x89PNG\r\n\x1a\n rest")
	r := newRig(t, ollamatest.DefaultModel, ollamatest.Model{Name: "eyes:latest", Tools: true, Vision: true})
	r.settings("model:\n  name: scripted\n")
	r.agent("looker", "model: eyes")
	r.ollama.Queue(saying("A cat."))

	refused := r.send(engine.UserMessage{Text: "What is this?", Images: [][]byte{png}})
	assert.Contains(t, r.end(refused).Problem.Message, "cannot see images")
	assert.Equal(t, "A cat.", r.end(r.send(engine.UserMessage{Text: "@looker What is this?", Replaces: refused})).Answer)

	assert.EqualValues(t, png, r.request(0).Last().Images[0])
	_, err := r.Send(r.chat, engine.UserMessage{Text: "x", Images: [][]byte{[]byte("<svg/>")}})
	assert.ErrorContains(t, err, "not a PNG")
}

func TestAMessageThatWasStoppedAtOnceStaysInTheConversation(t *testing.T) {
	r := newRig(t)
	gate := ollamatest.NewGate()
	r.ollama.Queue(ollamatest.Reply{Content: "x", Gate: gate}, saying("ok"))
	r.start("a long specification")
	<-gate.Reached()
	require.NoError(t, r.Stop(r.chat, r.chat))

	r.ask("the same, but in Go")

	assert.True(t, r.lastRequest().Mentions("a long specification"))
}
