package models_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/models/modelstest"
)

func TestRealOllama(t *testing.T) {
	url, model := modelstest.RealOllama(t)
	host := ollama.New(url)
	asking := func(text string) llm.Request {
		return llm.Request{
			Model: model, Window: 512, MaxTokens: 60, Effort: llm.EffortHigh, Sampling: llm.Sampling{Temperature: new(0.0)},
			Messages: []llm.Message{{Role: llm.User, Content: text}},
		}
	}
	const question = "What is the capital of France? Answer in one sentence."

	t.Run("an imported model is described", func(t *testing.T) {
		info, err := host.Describe(t.Context(), strings.ToUpper(model))
		require.NoError(t, err)
		assert.Equal(t, "smollm2-135m-instruct:q8_0", info.Name)
		assert.Equal(t, 8192, info.TrainedWindow)
		assert.InDelta(t, 135e6, info.Parameters, 1e6)
		assert.Greater(t, info.MemoryWindow, info.TrainedWindow)
		assert.False(t, info.Tools)
	})

	t.Run("a chat streams, answers and stops by itself", func(t *testing.T) {
		var pieces []string
		reply, err := host.Chat(t.Context(), asking(question), func(delta llm.Delta) { pieces = append(pieces, delta.Content) })
		require.NoError(t, err)
		assert.Contains(t, reply.Content, "Paris")
		assert.False(t, reply.CutOff)
		assert.Greater(t, len(pieces), 1)
		assert.Equal(t, reply.Content, strings.Join(pieces, ""))

		window, err := host.LoadedWindow(t.Context(), model)
		require.NoError(t, err)
		assert.Equal(t, 512, window)
	})

	t.Run("a format's enum holds", func(t *testing.T) {
		request := asking(question)
		request.Format = json.RawMessage(`{"type":"string","enum":["quince","medlar"]}`)
		reply, err := host.Chat(t.Context(), request, nil)
		require.NoError(t, err)
		assert.Contains(t, []string{`"quince"`, `"medlar"`}, strings.TrimSpace(reply.Content))
	})

	t.Run("a reply is marked when it reaches its limit", func(t *testing.T) {
		request := asking(question)
		request.MaxTokens = 2
		reply, err := host.Chat(t.Context(), request, nil)
		require.NoError(t, err)
		assert.True(t, reply.CutOff)
	})

	t.Run("overflow is an error, not a truncation", func(t *testing.T) {
		request := asking(strings.Repeat("Remember this. ", 400))
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Content: "I will."}, llm.Message{Role: llm.User, Content: question})
		_, err := host.Chat(t.Context(), request, nil)
		assert.ErrorIs(t, err, llm.ErrOverflow)
	})

	t.Run("a GGUF file is imported with a chat template", func(t *testing.T) {
		shown, err := host.Client().Show(t.Context(), &api.ShowRequest{Model: model})
		require.NoError(t, err)
		file := filepath.Join(t.TempDir(), "Little-Q8_0.gguf")
		require.NoError(t, os.Symlink(regexp.MustCompile(`(?m)^FROM (.+)$`).FindStringSubmatch(shown.Modelfile)[1], file))

		other := modelstest.Serve(t, t.TempDir())
		name := modelstest.Add(t, other, file)
		assert.Equal(t, "little:q8_0", name)
		shown, err = ollama.New(other).Client().Show(t.Context(), &api.ShowRequest{Model: name})
		require.NoError(t, err)
		assert.Contains(t, shown.Template, "<|im_start|>assistant")
		assert.Contains(t, shown.Parameters, "<|im_end|>")

		t.Run("and its tools arrive as JSON whatever template it is given", func(t *testing.T) {
			testToolTemplates(t, ollama.New(other), name)
		})
	})

	t.Run("a model is unloaded", func(t *testing.T) {
		_, err := host.Chat(t.Context(), asking(question), nil)
		require.NoError(t, err)
		require.NoError(t, modelstest.Manager(t, url).Unload(t.Context(), model, nil))
		loaded, err := host.Loaded(t.Context())
		require.NoError(t, err)
		assert.Empty(t, loaded)
	})
}

// testToolTemplates has the server render what a plain client would send, and what the host sends.
func testToolTemplates(t *testing.T, host *ollama.Host, base string) {
	const definition = `"name":"read","description":"Read a file.","parameters":{"type":"object","properties":{"path":{"type":"string"}}}`
	request := llm.Request{
		Window: 512, MaxTokens: 8,
		Tools: []llm.ToolSpec{{Name: "read", Description: "Read a file.", Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`)}},
		Messages: []llm.Message{
			{Role: llm.User, Content: "What is in the notes?"},
			{Role: llm.Assistant, Calls: []llm.Call{{Name: "read", Args: json.RawMessage(`{"path":"notes.txt"}`)}}},
			{Role: llm.Tool, ToolName: "read", Content: "Buy quinces."},
		},
	}
	install := func(name, template string) (body api.ChatRequest) {
		create := &api.CreateRequest{Model: name, From: base, Template: template}
		require.NoError(t, host.Client().Create(t.Context(), create, func(api.ProgressResponse) error { return nil }))
		request.Model = name
		encoded, err := host.Encode(request)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(encoded, &body))
		return body
	}
	render := func(body api.ChatRequest, model string) (prompt string) {
		body.Model, body.DebugRenderOnly = model, true
		require.NoError(t, host.Client().Chat(t.Context(), &body, func(response api.ChatResponse) error {
			prompt = response.DebugInfo.RenderedTemplate
			return nil
		}))
		return prompt
	}

	plain := install("sound", ollamatest.TemplateListing(`{{ .Tools }}`))
	require.NotEmpty(t, plain.Tools, "a sound template is left to do its work")
	for name, template := range map[string]string{
		"each-json":     ollamatest.TemplateListing(`{{ range .Tools }}{{ json . }}{{ end }}`),
		"each-tool":     ollamatest.TemplateListing(`{{ range .Tools }}{{ . }}{{ end }}`),
		"each-function": ollamatest.TemplateListing(`{{ range .Tools }}{{ .Function }}{{ end }}`),
		"forgetful":     ollamatest.ForgetfulTemplate,
	} {
		body := install(name, template)
		assert.Equal(t, strings.Contains(render(plain, name), definition), len(body.Tools) > 0, "the host's finding on %s", name)
		prompt := render(body, name)
		for _, part := range []string{definition, `{"path":"notes.txt"}`, "Buy quinces."} {
			assert.Contains(t, prompt, part, name)
		}
		_, err := host.Chat(t.Context(), request, nil)
		assert.NoError(t, err, name)
		window, err := host.LoadedWindow(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, 512, window, "%s shares its weights with the model that was loaded first", name)
	}
}
