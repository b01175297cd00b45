package ollama

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm"
	"drover/backend/llm/ollamatest"
)

const readDefinition = `{"type":"function","function":{"name":"read","description":"Read a file.",` +
	`"parameters":{"type":"object","required":["path"],"properties":{"path":{"type":"string"}}}}}`

func afterARead() llm.Request {
	request := asking("Read it.")
	request.Tools = []llm.ToolSpec{{
		Name: "read", Description: "Read a file.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`),
	}}
	request.Messages = append(request.Messages,
		llm.Message{Role: llm.Assistant, Calls: []llm.Call{{ID: "c1", Name: "read", Args: json.RawMessage(`{"path":"a","from":2}`)}}},
		llm.Message{Role: llm.Tool, Content: "text", CallID: "c1", ToolName: "read"})
	return request
}

func startWithTemplate(t *testing.T, version, template string) (*ollamatest.Server, *Host) {
	server, host := start(t, ollamatest.Options{Version: version, Models: []ollamatest.Model{{Name: "scripted", Tools: true, Template: template}}})
	server.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Yes.") })
	return server, host
}

func TestToolsAreSpelledOutOnlyWhereATemplateWouldGarbleThem(t *testing.T) {
	for name, c := range map[string]struct {
		template        string
		legacy, current bool
	}{
		"the list":            {ollamatest.TemplateListing(`{{ .Tools }}`), false, false},
		"each through json":   {ollamatest.TemplateListing(`{{ range .Tools }}{{ json . }}{{ end }}`), false, false},
		"field by field":      {ollamatest.TemplateListing(`{{ range .Tools }}{{ .Function.Name }} {{ .Function.Description }} {{ .Function.Parameters.Properties }}{{ end }}`), false, false},
		"each function":       {ollamatest.TemplateListing(`{{ range .Tools }}{{ .Function }}{{ end }}`), true, true},
		"each tool":           {ollamatest.TemplateListing(`[{{ range .Tools }}{{ . }}{{ end }}]`), true, false},
		"names alone":         {ollamatest.TemplateListing(`{{ range .Tools }}{{ .Function.Name }}{{ end }}`), true, true},
		"gone after a result": {ollamatest.ForgetfulTemplate, true, true},
		"no calls":            {`{{ .Tools }}{{ range .Messages }}{{ .Content }}{{ end }}`, true, true},
		"Jinja":               {`{% for m in messages %}{{ m['content'] }}{% endfor %}{{ tools | tojson }}`, false, false},
		"a built-in renderer": {`{{ .Prompt }}`, false, false},
	} {
		for version, spelled := range map[string]bool{ollamatest.Legacy: c.legacy, ollamatest.Current: c.current} {
			server, host := startWithTemplate(t, version, c.template)
			encoded, err := host.Encode(afterARead())
			require.NoError(t, err)
			_, err = host.Chat(t.Context(), afterARead(), nil)
			require.NoError(t, err)

			require.Len(t, server.Requests(), 1, "finding out asks the model nothing")
			sent := server.Requests()[0]
			assert.Equal(t, string(encoded), string(sent.Body))
			assert.Equal(t, spelled, len(sent.Tools) == 0, "%s on %s", name, version)
			assert.Equal(t, spelled, strings.Contains(sent.System(), readDefinition), "%s on %s", name, version)
			assert.Equal(t, 1, server.Counts().Shows)
		}
	}
}

func TestATemplateBesideABuiltInParserIsLeftAlone(t *testing.T) {
	shown := &api.ShowResponse{Template: ollamatest.ForgetfulTemplate}
	require.NotNil(t, goTemplate(shown))
	shown.Modelfile = "FROM weights\nPARSER qwen3-coder\n"
	assert.Nil(t, goTemplate(shown))
}

func TestSpelledOutCallsAndResultsAreWhereTheTemplatePrintsThem(t *testing.T) {
	const call = "<tool_call>\n" + `{"name": "read", "arguments": {"path":"a","from":2}}` + "\n</tool_call>"
	for template, result := range map[string]api.Message{
		ollamatest.ForgetfulTemplate: {Role: "tool", Content: "text", ToolName: "read", ToolCallID: "c1"},
		`{{ .Tools }}{{ range .Messages }}{{ if ne .Role "tool" }}{{ .Content }}{{ end }}{{ end }}`: {Role: "user", Content: "<tool_response>\ntext\n</tool_response>"},
	} {
		server, host := startWithTemplate(t, ollamatest.Current, template)
		request := afterARead()
		request.Messages = append([]llm.Message{{Role: llm.System, Content: "Be brief."}}, request.Messages...)
		wrappingUp := request
		wrappingUp.Tools = nil
		for i, request := range []llm.Request{request, wrappingUp} {
			_, err := host.Chat(t.Context(), request, nil)
			require.NoError(t, err)
			assert.Equal(t, []api.Message{{Role: "user", Content: "Read it."}, {Role: "assistant", Content: call}, result}, server.Requests()[i].Messages[1:])
		}
		assert.True(t, strings.HasPrefix(server.Requests()[0].System(), "Be brief.\n\nYou can call"))
		assert.Equal(t, "Be brief.", server.Requests()[1].System())
	}
}

func TestACallWrittenAsTextIsReturnedButNotStreamed(t *testing.T) {
	server, host := startWithTemplate(t, ollamatest.Current, ollamatest.ForgetfulTemplate)
	for written, streamed := range map[string]string{
		`I will look. <tool_call> {"name": "read"} </tool_call>`: "I will look. ",
		` {"name": "read", "arguments": {}}`:                     " ",
		`It holds if a < b and <tool> is set.`:                   `It holds if a < b and <tool> is set.`,
	} {
		server.Queue(ollamatest.Saying(written))
		var shown strings.Builder
		reply, err := host.Chat(t.Context(), afterARead(), func(delta llm.Delta) { shown.WriteString(delta.Content) })
		require.NoError(t, err)
		assert.Equal(t, written, reply.Content)
		assert.Equal(t, streamed, shown.String())
	}
	assert.Equal(t, "I will look. ", beforeCalls("I will look. <tool_"), "a tag can be split between chunks")
}

func TestAModelThatThinksWhateverItIsToldHasItsThinkingKeptOutOfTheAnswer(t *testing.T) {
	const history = `{{ range .Messages }}{{ .Content }}{{ end }}`
	server, host := start(t, ollamatest.Options{Version: ollamatest.Legacy, Models: []ollamatest.Model{
		{Name: "always", Thinking: true, Template: history + `<think>`},
		{Name: "switch", Thinking: true, Template: history + `{{ if .Think }}<think>{{ end }}`},
		{Name: "never", Template: history},
	}})
	server.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Yes.") })
	think := func(model string, format json.RawMessage) any {
		request := asking("Think")
		request.Model, request.Effort, request.Format = model, llm.EffortOff, format
		_, err := host.Chat(t.Context(), request, nil)
		require.NoError(t, err)
		return server.Requests()[len(server.Requests())-1].Think.Value
	}
	assert.Equal(t, true, think("always", nil))
	assert.Equal(t, false, think("always", json.RawMessage(`{"type":"string"}`)))
	assert.Equal(t, false, think("switch", nil))
	assert.Equal(t, false, think("never", nil))
}
