package toolcall

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzOnlyWholeCallsToOfferedToolsAreRecovered(f *testing.F) {
	for _, seed := range []string{readCall, "Let me look.\n```json\n" + readCall + "\n```", "<function=read><parameter=path>a", `[TOOL_CALLS][{'name':'read','parameters':{},}]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		prose, calls := Recover(reply, offered)
		assert.True(t, strings.HasPrefix(strings.TrimSpace(reply), prose))
		if len(calls) == 0 {
			assert.Equal(t, strings.TrimSpace(reply), prose)
		}
		for _, call := range calls {
			assert.True(t, offered(call.Name))
			assert.NoError(t, json.Unmarshal(call.Args, new(map[string]json.RawMessage)))
		}
	})
}

func FuzzARecoveredWriteHoldsExactlyWhatWasWritten(f *testing.F) {
	for _, seed := range []string{"func main() {\n}", "a “quote” // and /* more */", "`x` ```go\n```", `\d+ "{"`, "<function=read>", "</tool_call>", `0"`, "\x13\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if !utf8.ValidString(content) {
			t.Skip()
		}
		var call strings.Builder
		encoder := json.NewEncoder(&call)
		encoder.SetEscapeHTML(false)
		require.NoError(t, encoder.Encode(map[string]any{"name": "write", "arguments": map[string]string{"content": content}}))
		for _, reply := range []string{call.String(), "<tool_call>" + call.String() + "</tool_call>", "```json\n" + call.String() + "```"} {
			_, calls := Recover(reply, offered)
			require.Len(t, calls, 1, reply)
			var args map[string]string
			require.NoError(t, json.Unmarshal(calls[0].Args, &args))
			assert.Equal(t, map[string]string{"content": content}, args, reply)
		}
	})
}
