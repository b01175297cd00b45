package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm"
	"drover/backend/llm/ollamatest"
)

func start(t *testing.T, options ollamatest.Options) (*ollamatest.Server, *Host) {
	server := ollamatest.Start(t, options)
	t.Cleanup(func() { hosts.Delete(server.URL) })
	return server, New(server.URL)
}

func onBothVersions(t *testing.T, test func(*testing.T, *ollamatest.Server, *Host)) {
	for _, version := range ollamatest.Versions {
		t.Run(version, func(t *testing.T) {
			server, host := start(t, ollamatest.Options{Version: version})
			test(t, server, host)
		})
	}
}

func asking(text string) llm.Request {
	return llm.Request{Model: "scripted", Window: 4096, MaxTokens: 100, Messages: []llm.Message{{Role: llm.User, Content: text}}}
}

func TestARequestPinsEverythingThatOllamaWouldOtherwiseChoose(t *testing.T) {
	server, host := start(t, ollamatest.Options{})
	server.Queue(ollamatest.Saying("Done."))
	request := asking("Read <it>.")
	request.Sampling.Temperature = new(0.0)
	request.Tools = []llm.ToolSpec{{Name: "read", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"from":{"type":"integer"}}}`)}}
	request.Messages = append(request.Messages,
		llm.Message{Role: llm.Assistant, Calls: []llm.Call{{ID: "c1", Name: "read", Args: json.RawMessage(`{"path":"a","from":2}`)}}},
		llm.Message{Role: llm.Tool, Content: "text", CallID: "c1", ToolName: "read"})

	encoded, err := host.Encode(request)
	require.NoError(t, err)
	_, err = host.Chat(t.Context(), request, nil)
	require.NoError(t, err)

	assert.Equal(t, string(encoded), string(server.Requests()[0].Body))
	assert.Equal(t, `{"model":"scripted","messages":[{"role":"user","content":"Read \u003cit\u003e."},`+
		`{"role":"assistant","content":"","tool_calls":[{"id":"c1","function":{"index":0,"name":"read","arguments":{"path":"a","from":2}}}]},`+
		`{"role":"tool","content":"text","tool_name":"read","tool_call_id":"c1"}],`+
		`"tools":[{"type":"function","function":{"name":"read","parameters":{"type":"object","properties":{"path":{"type":"string"},"from":{"type":"integer"}}}}}],`+
		`"options":{"num_ctx":4096,"num_predict":100,"temperature":0},"think":false,"truncate":false,"shift":false}`, string(encoded))
}

func TestARequestWithNoLimitIsNotSent(t *testing.T) {
	server, host := start(t, ollamatest.Options{})
	request := asking("Hello")
	request.MaxTokens = 0
	_, err := host.Chat(t.Context(), request, nil)
	assert.Error(t, err)
	assert.Empty(t, server.Requests())
}

func TestAReplyIsStreamedAndCollectedFromEveryChunk(t *testing.T) {
	onBothVersions(t, func(t *testing.T, server *ollamatest.Server, host *Host) {
		server.Queue(ollamatest.Reply{Thinking: "Two files.", Content: "I will look.", Calls: []ollamatest.Call{
			{Name: "read", Args: `{"path":"a","from":2}`}, {Name: "ls"},
		}})
		var deltas []llm.Delta
		reply, err := host.Chat(t.Context(), asking("Look"), func(delta llm.Delta) { deltas = append(deltas, delta) })
		require.NoError(t, err)

		assert.Equal(t, []llm.Delta{{Thinking: "Two "}, {Thinking: "files."}, {Content: "I "}, {Content: "will "}, {Content: "look."}}, deltas)
		assert.Equal(t, "Two files.", reply.Thinking)
		assert.Equal(t, "I will look.", reply.Content)
		require.Len(t, reply.Calls, 2)
		assert.Equal(t, `{"path":"a","from":2}`, string(reply.Calls[0].Args))
		assert.Equal(t, "{}", string(reply.Calls[1].Args))
		assert.NotEqual(t, reply.Calls[0].ID, reply.Calls[1].ID)
		assert.False(t, reply.CutOff)
		assert.Equal(t, server.Requests()[0].PromptTokens, reply.Usage.PromptTokens)
		assert.Positive(t, reply.Usage.Loading)
	})
}

func TestAReplyThatReachesItsLimitIsMarked(t *testing.T) {
	server, host := start(t, ollamatest.Options{})
	server.Queue(ollamatest.Saying(strings.Repeat("word ", 200)))
	reply, err := host.Chat(t.Context(), asking("Go on"), nil)
	require.NoError(t, err)
	assert.True(t, reply.CutOff)
	assert.Equal(t, 100, reply.Usage.OutputTokens)
}

func TestOnlyTheWindowReloadsAModel(t *testing.T) {
	onBothVersions(t, func(t *testing.T, server *ollamatest.Server, host *Host) {
		server.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Yes.") })
		window, err := host.LoadedWindow(t.Context(), "scripted")
		require.NoError(t, err)
		assert.Zero(t, window)

		varied, wider := asking("Two"), asking("Three")
		varied.MaxTokens, varied.Sampling.TopK, varied.Format = 7, new(3), json.RawMessage(`{"type":"string"}`)
		wider.Window = 8192
		for i, request := range []llm.Request{asking("One"), varied, wider} {
			_, err := host.Chat(t.Context(), request, nil)
			require.NoError(t, err)
			assert.Equal(t, i/2, server.Counts().Reloads)
		}
		window, err = host.LoadedWindow(t.Context(), "SCRIPTED")
		require.NoError(t, err)
		assert.Equal(t, 8192, window)
	})
}

func TestEveryWayForAReplyToGoWrongIsAFailureOfItsKind(t *testing.T) {
	onBothVersions(t, func(t *testing.T, server *ollamatest.Server, host *Host) {
		for fault, want := range map[ollamatest.Fault]error{
			ollamatest.CutStream:         llm.ErrCutStream,
			ollamatest.DroppedConnection: llm.ErrCutStream,
			ollamatest.ParserError:       llm.ErrMalformedCall,
			ollamatest.Overflow:          llm.ErrOverflow,
		} {
			for _, content := range []string{"", "So far"} {
				server.Queue(ollamatest.Reply{Content: content, Calls: []ollamatest.Call{{Name: "write"}}, Fault: fault})
				reply, err := host.Chat(t.Context(), asking("Go"), nil)
				assert.ErrorIs(t, err, want, "%s after %q", fault, content)
				assert.Zero(t, reply, "nothing of a failed reply may be acted on")
			}
		}

		server.Queue(ollamatest.Reply{Content: "So far", Fault: ollamatest.RunnerCrash})
		_, err := host.Chat(t.Context(), asking("Go"), nil)
		assert.ErrorContains(t, err, "runner has unexpectedly stopped")
		assert.NotErrorIs(t, err, llm.ErrMalformedCall)

		_, err = host.Chat(t.Context(), asking(strings.Repeat("long ", 4096)), nil)
		assert.ErrorIs(t, err, llm.ErrOverflow)
	})
}

func TestParserFailuresAreKnownByTheirWording(t *testing.T) {
	host := New("")
	for said, malformed := range map[string]bool{
		"EOF": true,
		"XML syntax error on line 3: unexpected EOF":                   true,
		`error parsing tool call: raw='{"text":"out of memory"', err=`: true,
		"an error was encountered while running the model: CUDA error": false,
	} {
		err := host.explainChat(t.Context(), "m", api.StatusError{StatusCode: http.StatusInternalServerError, ErrorMessage: said})
		assert.Equal(t, malformed, errors.Is(err, llm.ErrMalformedCall), said)
	}
}

func TestStoppingAChatGivesTheContextsError(t *testing.T) {
	server, host := start(t, ollamatest.Options{})
	server.Queue(ollamatest.Reply{Content: "Hello", FinishGate: ollamatest.NewGate()})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := host.Chat(ctx, asking("Go"), func(llm.Delta) { stop() })
	assert.Equal(t, context.Canceled, err)
}

func TestThinkIsTheNearestValueThatTheModelAccepts(t *testing.T) {
	onBothVersions(t, func(t *testing.T, server *ollamatest.Server, host *Host) {
		server.Install(
			ollamatest.Model{Name: "plain"},
			ollamatest.Model{Name: "switch", Thinking: true},
			ollamatest.Model{Name: "harmony", Thinking: true, Family: "gptoss"},
			ollamatest.Model{Name: "levels", Thinking: true, ThinkValues: []any{false, "low", "medium", "xhigh"}},
			ollamatest.Model{Name: "always", Thinking: true, ThinkValues: []any{true}},
		)
		server.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Yes.") })
		wanted := map[string][]any{
			"plain":   {false, false, false, false, false},
			"switch":  {false, false, true, true, true},
			"harmony": {"low", "low", "low", "medium", "high"},
			"levels":  {false, false, "low", "medium", "xhigh"},
			"always":  {true, true, true, true, true},
		}
		if version, _ := host.Version(t.Context()); version == ollamatest.Legacy { // it lists no model's values
			wanted["levels"], wanted["always"] = wanted["switch"], wanted["switch"]
		}
		for model, want := range wanted {
			for i, effort := range []llm.Effort{"", llm.EffortOff, llm.EffortLow, llm.EffortMedium, llm.EffortHigh} {
				request := asking("Think")
				request.Model, request.Effort = model, effort
				_, err := host.Chat(t.Context(), request, nil)
				require.NoError(t, err)
				sent := server.Requests()
				assert.Equal(t, want[i], sent[len(sent)-1].Think.Value, "%s at %q", model, effort)
			}
		}
	})
}

func TestImagesGoToAModelThatIsKnownToSee(t *testing.T) {
	server, host := start(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "scripted", Vision: true}, {Name: "blind"}}})
	for name, sees := range map[string]bool{"scripted": true, "blind": false} {
		info, err := host.Describe(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, sees, info.Vision)
	}
	server.Queue(ollamatest.Saying("Two cats."))
	request := asking("What is this?")
	request.Messages[0].Images = [][]byte{[]byte("one"), []byte("two")}
	_, err := host.Chat(t.Context(), request, nil)
	require.NoError(t, err)
	assert.Contains(t, string(server.Requests()[0].Body), `"images":["b25l","dHdv"]`)
}

func TestAServerThatIsDownOrIsNotOllamaSaysWhatToDo(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	_, err := New(down.URL).Describe(t.Context(), "")
	assert.ErrorIs(t, err, llm.ErrUnreachable)
	assert.ErrorContains(t, err, "ollama serve")

	for _, handler := range []http.HandlerFunc{http.NotFound, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }} {
		other := httptest.NewServer(handler)
		_, err = New(other.URL).Describe(t.Context(), "m")
		other.Close()
		assert.ErrorIs(t, err, llm.ErrUnreachable)
		assert.ErrorContains(t, err, "does not answer as Ollama does")
	}
}
