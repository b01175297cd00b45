package toolcall

import (
	"encoding/json"
	"fmt"
	"strings"

	"drover/backend/llm"
)

// Form constrains a reply to one well-formed call or a final answer.
type Form struct {
	Schema json.RawMessage
	// Instructions describe the form, since a model is not shown its schema.
	Instructions string
}

// NewForm offers the given tools.
func NewForm(tools []llm.ToolSpec) Form {
	choices := []string{`{"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"]}`}
	instructions := []string{`Reply in JSON: {"answer": TEXT} if you are done, or {"name": TOOL, "arguments": {…}} to call one of these tools:`}
	for _, tool := range tools {
		choices = append(choices, fmt.Sprintf(
			`{"type":"object","properties":{"name":{"const":%q},"arguments":%s},"required":["name","arguments"]}`, tool.Name, tool.Parameters))
		instructions = append(instructions, fmt.Sprintf("- %s: %s %s", tool.Name, tool.Description, tool.Parameters))
	}
	return Form{Schema: json.RawMessage(`{"anyOf":[` + strings.Join(choices, ",") + `]}`), Instructions: strings.Join(instructions, "\n")}
}

// Read returns the answer or the call in a reply, or neither if it does not fit the form.
func (Form) Read(reply string) (answer string, calls []llm.Call) {
	var answered struct{ Answer string }
	if json.Unmarshal([]byte(reply), &answered) != nil {
		return "", nil
	}
	if answered.Answer != "" {
		return strings.TrimSpace(answered.Answer), nil
	}
	return "", fromJSON(reply)
}
