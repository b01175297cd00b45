package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

// newLegacyRig has the server whose cache holds one prompt. Its model reads its tools first, as the scripted cache does.
func newLegacyRig(t *testing.T, others ...ollamatest.Model) *rig {
	model := ollamatest.Model{Name: "scripted:latest", Tools: true, Family: "qwen35"}
	r := newRigWith(t, ollamatest.Options{Version: ollamatest.Legacy, Models: append(others, model)})
	r.settings("model: {name: scripted}")
	return r
}

func (r *rig) typing(text string) <-chan struct{} {
	return r.Warm(engine.Typing{Chat: r.chat, Text: text})
}

// warmUpsFor returns those that a draft led to.
func (r *rig) warmUpsFor(text string) []ollamatest.Request {
	before := len(r.ollama.WarmUps())
	<-r.typing(text)
	return r.ollama.WarmUps()[before:]
}

// assertWasWarm checks that the latest request was its warm-up with the message in place of the stand-in.
func (r *rig) assertWasWarm() {
	r.Helper()
	warmUps, sent := r.ollama.WarmUps(), r.lastRequest()
	require.NotEmpty(r, warmUps)
	warmed := warmUps[len(warmUps)-1]
	before := len(sent.Messages) - 1
	for sent.Messages[before].Role != "user" { // lookups may follow the message
		before--
	}
	assert.Equal(r, jsonOf(r.T, sent.Messages[:before]), jsonOf(r.T, warmed.Messages[:before]))
	assert.Equal(r, jsonOf(r.T, sent.Tools), jsonOf(r.T, warmed.Tools))
	assert.Equal(r, sent.Think, warmed.Think)
	assert.InDelta(r, warmed.PromptTokens, sent.CachedTokens, 3)
	assert.Equal(r, 1, r.ollama.Counts().Loads+r.ollama.Counts().Reloads)
}

func TestTypingWarmsWhatTheFirstRequestStartsWith(t *testing.T) {
	for name, c := range map[string]struct{ text, model string }{
		"the lead":                       {"Hello, zebra", "scripted"},
		"an agent":                       {"@summarizer greet the zebra", "scripted"},
		"an agent that the words choose": {"Review shop/cart.py for a zebra", "scripted"},
		"a guided lead":                  {"Hello, zebra", "small"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newLegacyRig(t, small)
			chat := engine.NewChat{Workspace: r.dir, Model: c.model}
			<-r.Warm(engine.Typing{NewChat: chat, Text: c.text})
			for _, warmUp := range r.ollama.WarmUps() {
				assert.NotContains(t, string(warmUp.Body), "zebra")
			}
			r.newChat(chat)
			assert.Empty(t, r.warmUpsFor(c.text), "it is warm already")
			assert.Empty(t, r.snapshot().Runs[0].Items)

			r.ollama.Queue(saying("Hello."))
			assert.Equal(t, "completed", r.ask(c.text).Status)
			r.assertWasWarm()
			requests := 0
			for _, shown := range r.snapshot().Runs {
				requests += shown.Usage.Requests
			}
			assert.Equal(t, 1, requests, "a warm-up is nobody's usage")
		})
	}
}

func TestAWarmUpGrowsInPiecesThatAreQuickToRead(t *testing.T) {
	r := newLegacyRig(t)
	r.write("AGENTS.md", strings.Repeat("Keep every function short. ", 400))
	pieces := r.warmUpsFor("Hello")
	require.Greater(t, len(pieces), 5)
	for _, piece := range pieces {
		assert.Less(t, piece.PromptTokens-piece.CachedTokens, 600, "the scripted server reads 1,000 tokens a second")
	}
	assert.Greater(t, pieces[len(pieces)-1].PromptTokens, 2700)
}

func TestAMessageWaitsForOnePieceAndEndsTheWarmUp(t *testing.T) {
	r, gate := newLegacyRig(t), ollamatest.NewGate()
	r.ollama.HoldWarmUps(gate)
	done := r.typing("Hello")
	<-gate.Reached()
	r.ollama.Queue(saying("Hello."))
	message := r.start("@summarizer say hello")
	r.until(func(u *view.ChatUpdate) bool {
		return len(u.Runs) > 1 && u.Runs[1].Live.Label == "Queued behind the loading of scripted:latest"
	})
	gate.Release()
	<-done
	r.end(message)
	assert.Len(t, r.ollama.WarmUps(), 1)
	assert.Equal(t, 1, r.ollama.Counts().PeakChats)
}

func TestAMessageForAnotherModelCancelsTheWarmUp(t *testing.T) {
	r, gate := newLegacyRig(t, plain), ollamatest.NewGate()
	r.ollama.HoldWarmUps(gate)
	done := r.typing("Hello")
	<-gate.Reached()
	r.newChat(engine.NewChat{Model: "plain"})
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying(`{"agent":"none","action":"answer"}`) })
	assert.Equal(t, "completed", r.ask("Hello").Status)
	<-done
}

func TestNothingIsWarmedThatWouldCostSomethingElse(t *testing.T) {
	other := ollamatest.Model{Name: "other:latest", Tools: true}
	for name, arrange := range map[string]func(*rig){
		"the prompt is cached": func(r *rig) { r.ask("Hello") },
		"another model is loaded": func(r *rig) {
			r.newChat(engine.NewChat{Model: "other"})
			r.ask("Hello")
			r.newChat(engine.NewChat{})
		},
		"the model would be reloaded": func(r *rig) {
			r.settings("model: {name: scripted, context_window: 8192}")
			r.ask("Hello")
			r.settings("model: {name: scripted}")
			r.newChat(engine.NewChat{})
		},
		"an earlier engine may have cached the chat": func(r *rig) {
			r.ask("Hello")
			r.restart()
		},
		"a run waits for an approval": func(r *rig) {
			r.write(".env", "KEY=1")
			r.ollama.Queue(calling("read", `{"path":".env"}`))
			r.start("Hello")
			r.approvals(1)
			r.write("AGENTS.md", "Be brief.")
			r.newChat(engine.NewChat{})
		},
		"the model is a cloud's": func(r *rig) {
			r.ollama.Install(ollamatest.Model{Name: "big:cloud", Tools: true})
			r.newChat(engine.NewChat{Model: "big:cloud"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newLegacyRig(t, other)
			r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Hello.") })
			arrange(r)
			assert.Empty(t, r.warmUpsFor("Hello again"))
		})
	}
}

func TestAGuessFromWordsDoesNotDisplaceALongChat(t *testing.T) {
	r := newLegacyRig(t)
	r.ollama.Queue(saying(strings.Repeat("Hello there. ", 800)))
	r.ask("Hello")
	assert.Empty(t, r.warmUpsFor("Use the summarizer subagent to say hello"))
	assert.NotEmpty(t, r.warmUpsFor("@summarizer say hello"))
}

func TestTheLeadIsWarmedAgainAfterASubagentDisplacedIt(t *testing.T) {
	r := newLegacyRig(t)
	r.ollama.Queue(saying("Hello."), saying("A greeting."), saying("You are welcome."))
	r.ask("Hello")
	r.ask("@summarizer say hello")
	require.Eventually(t, func() bool {
		warmUps := r.ollama.WarmUps()
		return len(warmUps) > 0 && warmUps[len(warmUps)-1].Mentions("A greeting.")
	}, time.Minute, 10*time.Millisecond)
	r.ask("Thanks")
	r.assertWasWarm()
}

func TestAServerThatKeepsDisplacedPromptsIsNotSentThemAgain(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Hello."), saying("A greeting."))
	r.ask("Hello")
	lead := r.chat
	r.newChat(engine.NewChat{})
	r.ask("@summarizer say hello")
	r.chat = lead
	assert.Empty(t, r.warmUpsFor("Thanks"))
}

func TestATitleCostsNoRequest(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Hello."))
	r.ask("Hello there")
	assert.Equal(t, "Hello there", r.snapshot().Chat.Title)
	r.restart() // which waits for all that the engine had begun
	assert.Len(t, r.ollama.Requests(), 1)
	assert.Empty(t, r.ollama.WarmUps())
}
