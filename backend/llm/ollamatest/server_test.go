package ollamatest_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

// careless starts a server, and returns a way to send it requests that take none of the Host's precautions.
func careless(t *testing.T, options ollamatest.Options) (*ollamatest.Server, func(api.ChatRequest) error) {
	server := ollamatest.Start(t, options)
	server.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Yes.") })
	address, err := url.Parse(server.URL)
	require.NoError(t, err)
	return server, func(request api.ChatRequest) error {
		return api.NewClient(address, http.DefaultClient).Chat(t.Context(), &request, func(api.ChatResponse) error { return nil })
	}
}

func saying(text string) api.ChatRequest {
	return api.ChatRequest{Model: "scripted", Messages: []api.Message{{Role: "user", Content: text}}}
}

func TestALongPromptSilentlyLosesItsTask(t *testing.T) {
	server, chat := careless(t, ollamatest.Options{})
	require.NoError(t, chat(api.ChatRequest{Model: "scripted", Messages: []api.Message{
		{Role: "system", Content: "Be brief."},
		{Role: "user", Content: "The task."},
		{Role: "tool", Content: strings.Repeat("long ", 4096)},
		{Role: "user", Content: "Go on."},
	}}))
	seen := server.Requests()[0]
	assert.Equal(t, 2, seen.Dropped)
	assert.False(t, seen.Mentions("The task."))
	assert.Equal(t, "Be brief.", seen.System())
}

func TestTheGenerationsDifferInReloadsAndCache(t *testing.T) {
	for version, want := range map[string]struct {
		reloads int
		cached  bool
	}{ollamatest.Legacy: {0, false}, ollamatest.Current: {1, true}} {
		server, chat := careless(t, ollamatest.Options{Version: version})
		lead, unshifted := saying(strings.Repeat("lead ", 100)), saying("Hello")
		unshifted.Shift = new(false)
		for _, request := range []api.ChatRequest{lead, saying("subagent"), lead, unshifted} {
			require.NoError(t, chat(request))
		}
		assert.Equal(t, want.cached, server.Requests()[2].CachedTokens > 100, version)
		assert.Equal(t, ollamatest.Counts{Loads: 1, Reloads: want.reloads, PeakChats: 1}, server.Counts(), version)
	}
}

func TestAModelRefusesWhatItCannotDo(t *testing.T) {
	_, chat := careless(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "scripted"}}})
	withTools, thinking, other := saying("Hi"), saying("Hi"), saying("Hi")
	withTools.Tools, thinking.Think, other.Model = api.Tools{{Type: "function"}}, &api.ThinkValue{Value: true}, "other"
	assert.ErrorContains(t, chat(withTools), "400 Bad Request: registry.ollama.ai/library/scripted:latest does not support tools")
	assert.ErrorContains(t, chat(thinking), `400 Bad Request: "scripted" does not support thinking`)
	assert.ErrorContains(t, chat(other), "404 Not Found: model 'other' not found")
}

func TestOnlyLegacyStaysStuckAfterAParserError(t *testing.T) {
	for _, version := range ollamatest.Versions {
		server, chat := careless(t, ollamatest.Options{Version: version})
		server.Queue(ollamatest.Reply{Fault: ollamatest.StuckSlot}, ollamatest.Reply{Fault: ollamatest.RunnerCrash})
		require.ErrorContains(t, chat(saying("One")), "failed to parse JSON")
		if version == ollamatest.Legacy {
			go func() { _ = chat(saying("Never answered")) }()
			require.Eventually(t, func() bool { return len(server.Requests()) == 2 }, time.Minute, time.Millisecond)
			server.Unload()
		}
		assert.ErrorContains(t, chat(saying("Two")), "runner", "the stuck request must not have taken this reply")
	}
}

func TestOneRequestAfterAnotherNeverCountsAsOverlap(t *testing.T) {
	server, chat := careless(t, ollamatest.Options{})
	for range 20 {
		server.Queue(ollamatest.Reply{Fault: ollamatest.ParserError})
		require.Error(t, chat(saying("One")))
	}
	assert.Equal(t, 1, server.Counts().PeakChats)
}
