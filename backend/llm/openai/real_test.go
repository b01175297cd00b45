package openai_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/llm/openai"
	"drover/backend/models/modelstest"
)

func TestRealLlamaServer(t *testing.T) {
	source, model := modelstest.RealOllama(t)
	url := modelstest.RealLlamaServer(t, source, model, "--ctx-size", "1024", "--parallel", "2", "--alias", "m", "--api-key", key, "--threads", "1")
	place := config.Host{Name: "box", Provider: config.Provider{ID: "custom_openai"}, BaseURL: url + "/v1", KeyVariable: "BOX_KEY"}
	host := openai.New(place, func(string) (string, error) { return key, nil })
	question := asking("What is the capital of France? Answer in one sentence.")
	question.Sampling.Temperature = new(0.0)

	t.Run("it is recognised, and a slot's window is found", func(t *testing.T) {
		info, err := host.Describe(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, 512, info.TrainedWindow)
		assert.InDelta(t, 135e6, info.Parameters, 1e6)
		assert.False(t, info.Vision)
	})

	t.Run("a chat streams and answers, also from the cache", func(t *testing.T) {
		for range 2 {
			var streamed string
			reply, err := host.Chat(t.Context(), question, func(delta llm.Delta) { streamed += delta.Content })
			require.NoError(t, err)
			assert.Contains(t, reply.Content, "Paris")
			assert.Equal(t, reply.Content, streamed)
			assert.False(t, reply.CutOff)
			assert.Greater(t, reply.Usage.PromptTokens, 10)
			assert.Positive(t, reply.Usage.Writing)
		}
	})

	t.Run("a schema holds", func(t *testing.T) {
		for schema, want := range map[string]string{
			`{"type":"string","enum":["quince"]}`: `"quince"`,
			`{"anyOf":[{"type":"object","properties":{"fruit":{"const":"medlar"}},"required":["fruit"]}]}`: `{"fruit":"medlar"}`,
		} {
			request := question
			request.Format = json.RawMessage(schema)
			reply, err := host.Chat(t.Context(), request, nil)
			require.NoError(t, err)
			assert.JSONEq(t, want, reply.Content)
		}
	})

	t.Run("tools, calls and results are accepted, and a limit is marked", func(t *testing.T) {
		request := question
		request.MaxTokens, request.Tools = 1, []llm.ToolSpec{{Name: "ls"}}
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Calls: []llm.Call{{ID: "a", Name: "ls"}}}, llm.Message{Role: llm.Tool, CallID: "a"})
		reply, err := host.Chat(t.Context(), request, nil)
		require.NoError(t, err)
		assert.True(t, reply.CutOff)
	})

	t.Run("a prompt past the window is refused, not cut", func(t *testing.T) {
		_, err := host.Chat(t.Context(), asking(strings.Repeat("many words ", 400)), nil)
		assert.ErrorIs(t, err, llm.ErrOverflow)
	})

	t.Run("a wrong key is told apart", func(t *testing.T) {
		_, err := openai.New(place, func(string) (string, error) { return "wrong", nil }).Chat(t.Context(), question, nil)
		assert.ErrorIs(t, err, llm.ErrKey)
	})
}
