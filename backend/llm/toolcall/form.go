package toolcall

import (
	"encoding/json"
	"fmt"
	"strings"

	"drover/backend/llm"
)

// Form constrains a reply to well-formed calls.
type Form struct {
	Schema json.RawMessage
	// Instructions describe the form, since a model is not shown its schema.
	Instructions string
}

// NewForm allows one call to one of the tools, or a final answer.
func NewForm(tools []llm.ToolSpec) Form {
	const answer = `{"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"]}`
	return Form{
		Schema:       json.RawMessage(anyOf(append([]string{answer}, callSchemas(tools)...))),
		Instructions: describe(tools) + `Reply in JSON: {"name": TOOL, "arguments": {…}} to call a tool, or {"answer": TEXT} if you are done.`,
	}
}

// NewListForm allows a list of calls, which may be empty.
func NewListForm(tools []llm.ToolSpec) Form {
	return Form{
		Schema: fmt.Appendf(nil, `{"type":"array","maxItems":8,"items":%s}`, anyOf(callSchemas(tools))),
		Instructions: describe(tools) + `Reply with a JSON list of the calls that the request needs, one for each case that it asks about: ` +
			`[{"name": TOOL, "arguments": {…}}]. If no tool does what it asks, reply [].`,
	}
}

func anyOf(schemas []string) string { return `{"anyOf":[` + strings.Join(schemas, ",") + `]}` }

func callSchemas(tools []llm.ToolSpec) []string {
	schemas := make([]string, len(tools))
	for i, tool := range tools {
		schemas[i] = fmt.Sprintf(`{"type":"object","properties":{"name":{"const":%q},"arguments":%s},"required":["name","arguments"]}`, tool.Name, tool.Parameters)
	}
	return schemas
}

func describe(tools []llm.ToolSpec) string {
	var text strings.Builder
	text.WriteString("Tools:\n")
	for _, tool := range tools {
		fmt.Fprintf(&text, "- %s: %s %s\n", tool.Name, tool.Description, tool.Parameters)
	}
	return text.String() + "\n"
}

// Read returns the answer or the calls in a reply, or neither if it does not fit the form.
func (Form) Read(reply string) (answer string, calls []llm.Call) {
	var answered struct{ Answer string }
	if json.Unmarshal([]byte(reply), &answered) == nil && answered.Answer != "" {
		return strings.TrimSpace(answered.Answer), nil
	}
	if !json.Valid([]byte(reply)) {
		return "", nil
	}
	return "", fromJSON(reply)
}
