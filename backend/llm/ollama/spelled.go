package ollama

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"drover/backend/llm"
)

const (
	callTag = "<tool_call>"

	toolsText = "You can call these tools:\n<tools>\n%s</tools>\n" +
		"To call one, write this and stop:\n" + callTag + "\n" + `{"name": "NAME", "arguments": {"PARAMETER": "VALUE"}}` + "\n</tool_call>"
	callText   = callTag + "\n" + `{"name": %q, "arguments": %s}` + "\n</tool_call>"
	resultText = "<tool_response>\n%s\n</tool_response>"
)

// spellOutTools moves a request's definitions and calls into the text of its messages, where no template can garble
// them. The server then looks for no calls in the reply, and leaves them to the caller.
func spellOutTools(body *api.ChatRequest, resultsToo bool) {
	for i := range body.Messages {
		message := &body.Messages[i]
		for _, call := range message.ToolCalls {
			message.Content = after(message.Content, "\n", fmt.Sprintf(callText, call.Function.Name, call.Function.Arguments.String()))
		}
		message.ToolCalls = nil
		if resultsToo && message.Role == string(llm.Tool) {
			*message = api.Message{Role: string(llm.User), Content: fmt.Sprintf(resultText, message.Content)}
		}
	}
	if len(body.Tools) == 0 {
		return
	}
	var definitions strings.Builder
	for _, tool := range body.Tools {
		fmt.Fprintln(&definitions, tool)
	}
	if len(body.Messages) == 0 || body.Messages[0].Role != string(llm.System) {
		body.Messages = slices.Insert(body.Messages, 0, api.Message{Role: string(llm.System)})
	}
	body.Messages[0].Content = after(body.Messages[0].Content, "\n\n", fmt.Sprintf(toolsText, definitions.String()))
	body.Tools = nil
}

func after(text, separator, addition string) string {
	if text == "" {
		return addition
	}
	return text + separator + addition
}

// beforeCalls is as much of an unfinished reply as is surely not a call, and so can be shown.
func beforeCalls(reply string) string {
	if strings.HasPrefix(strings.TrimSpace(reply), "{") {
		return ""
	}
	prose, _, _ := strings.Cut(reply, callTag)
	if at := strings.LastIndex(prose, "<"); at >= 0 && strings.HasPrefix(callTag, reply[at:]) {
		return prose[:at]
	}
	return prose
}
