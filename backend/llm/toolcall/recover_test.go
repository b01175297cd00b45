package toolcall

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func offered(name string) bool { return name == "read" || name == "write" }

const readCall = `{"name": "read", "arguments": {"path": "a.go"}}`

func TestACallIsRecoveredInEachForm(t *testing.T) {
	for reply, wantProse := range map[string]string{
		readCall:                         "",
		"[" + readCall + "]":             "",
		"```json\n" + readCall + "\n```": "",
		"Let me look.\n```json\n" + readCall + "\n```":                                    "Let me look.",
		"I'll open it:\n" + readCall:                                                      "I'll open it:",
		"Hm.<tool_call>\n" + readCall + "\n</tool_call>":                                  "Hm.",
		"[TOOL_CALLS][" + readCall + "]":                                                  "",
		`{'name': 'read', 'parameters': {'path': 'a.go',}}`:                               "",
		`{"function": {"name": "read", "arguments": "{\"path\": \"a.go\"}"}}`:             "",
		"One moment.\n<function=read>\n<parameter=path>\na.go\n</parameter>\n</function>": "One moment.",
		"<tool_call>\n<function=read>\n<parameter=path>\na.go":                            "",
	} {
		prose, calls := Recover(reply, offered)
		require.Len(t, calls, 1, reply)
		assert.Equal(t, wantProse, prose)
		assert.Equal(t, "read", calls[0].Name)
		assert.JSONEq(t, `{"path":"a.go"}`, string(calls[0].Args))
	}
}

func TestQuotedUnknownAndUnfinishedCallsStayText(t *testing.T) {
	for _, reply := range []string{
		"A call looks like this:\n```json\n" + readCall + "\n```",
		readCall + "\nis how you would read it.",
		"Models write `<tool_call>" + readCall + "</tool_call>`.",
		"The form is:\n```\n<function=read>\n<parameter=path>\na.go\n```",
		`{"name": "launch", "arguments": {}}`,
		`{"name": "read"}`,
		`{"name": "write", "arguments": {"path": "a.go", "content": "func main() {}`,
		`<tool_call>{"name": "write", "arguments": {"path": "a.go"}`,
	} {
		prose, calls := Recover(reply, offered)
		assert.Empty(t, calls, reply)
		assert.Equal(t, reply, prose)
	}
}
