package main

import (
	"context"
	"net/http"
	"net/url"

	"github.com/ollama/ollama/api"

	"drover/backend/llm/ollama"
)

// toolTemplate gives an imported ChatML model native tool calls, in the shape that SmolLM2 was trained on.
const toolTemplate = `{{- if or .System .Tools }}<|im_start|>system
{{ .System }}
{{- if .Tools }}

You can call these functions:
<tools>{{ json .Tools }}</tools>

To call one or more, reply with only this:
<tool_call>[{"name": "function name", "arguments": {"argument name": "value"}}]</tool_call>
If none is needed, or you have their results, answer in plain text.
{{- end }}<|im_end|>
{{ end }}
{{- range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ if .ToolCalls }}<tool_call>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end }}{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}{{ end }}]</tool_call>
{{- else }}{{ .Content }}{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>{{ .Content }}</tool_response>
That is the result. Answer from it in plain text, or make a different call.<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`

func ollamaURL() (*url.URL, error) {
	return url.Parse(ollamaAddress())
}

// withTools returns a tag of the same weights that can call tools, which clients other than Drover need.
func withTools(ctx context.Context, name string) (string, error) {
	info, err := ollama.New(ollamaAddress()).Describe(ctx, name)
	if err != nil || info.Tools {
		return name, err
	}
	target, err := ollamaURL()
	if err != nil {
		return "", err
	}
	tag := toolsPrefix + name
	return tag, api.NewClient(target, http.DefaultClient).Create(ctx, &api.CreateRequest{
		Model: tag, From: name, Template: toolTemplate,
		Parameters: map[string]any{"num_ctx": window, "num_predict": replyCap, "temperature": 0},
	}, func(api.ProgressResponse) error { return nil })
}

const toolsPrefix = "bench-tools-"

// removeToolsTag keeps the tag from becoming the default model of the user's chats.
func removeToolsTag() {
	if target, err := ollamaURL(); err == nil {
		// Most runs made none.
		_ = api.NewClient(target, http.DefaultClient).Delete(context.Background(), &api.DeleteRequest{Model: toolsPrefix + *model})
	}
}
