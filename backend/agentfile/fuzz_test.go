package agentfile

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/agent"
	"drover/backend/config/document"
)

func TestAChangedLineKeepsItsEndingAndNoOtherByteChanges(t *testing.T) {
	const before = "---\r\nname: a \ndescription: Helps.\t\r\nmax_turns: 5  \n---  \r\n\nOne.  \r\nTwo.  \n\n"
	for key, after := range map[string]string{
		"max_turns":    strings.Replace(before, "5", "9", 1),
		"instructions": strings.Replace(before, "Two", "Three", 1),
	} {
		text, err := Edit(decode([]byte(before)).text, agent.Keys{MaxTurns: 9, Instructions: "One.  \nThree."}, []string{key})
		require.NoError(t, err)
		raw, err := Respell([]byte(before), text)
		require.NoError(t, err)
		assert.Equal(t, after, string(raw))
	}
}

func FuzzASavedTextReadsBackAndAnUnchangedOneKeepsItsBytes(f *testing.F) {
	f.Add([]byte("a\r\nb\nc"), "a\nx\ny\nc\n")
	f.Add([]byte("a\rb\n\n"), "a\n\n")
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00"), "é\n")
	f.Fuzz(func(t *testing.T, raw []byte, text string) {
		file := decode(raw)
		if file.damaged || !utf8.ValidString(text) || strings.HasPrefix(text, "\uFEFF") {
			t.Skip()
		}
		same, err := file.encode(file.text)
		require.NoError(t, err)
		assert.Equal(t, string(raw), string(same))
		saved, err := file.encode(text)
		require.NoError(t, err)
		assert.Equal(t, document.Plain(text), decode(saved).text)
	})
}

func FuzzAnEditSetsItsKeyAndChangesNoRights(f *testing.F) {
	for _, keys := range []string{
		"description: >\n  Old\n# c\ntools: Read, Grep", "tools:\n  read: true\n  bash: false\ndescription: 'x' # why", "description: Checks: this\nuser: a\ntools: task",
	} {
		f.Add(keys, "New: #1 🙂")
	}
	f.Fuzz(func(t *testing.T, keys, description string) {
		text := document.Plain("---\nname: a\n" + keys + "\n---\nWork.\n")
		before, flaws := agent.Registry{}.Parse("", text)
		edited, err := Edit(text, agent.Keys{Description: description}, []string{"description"})
		after, later := agent.Registry{}.Parse("", edited)
		if len(flaws)+len(later) > 0 || err != nil || !utf8.ValidString(keys+description) {
			t.Skip()
		}
		assert.Equal(t, strings.Fields(description), strings.Fields(after.Description))
		assert.Equal(t, []any{before.Name, before.Instructions, before.Tools, before.Spawns, before.MCP.Allowed, before.MCP.Denied},
			[]any{after.Name, after.Instructions, after.Tools, after.Spawns, after.MCP.Allowed, after.MCP.Denied})
	})
}
