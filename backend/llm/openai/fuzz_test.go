package openai

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzAReplyIsTheSameWhereverItsStreamIsCut(f *testing.F) {
	f.Add("\n<think>a < b</think>\n Yes <think>", uint8(1))
	f.Add("<thin", uint8(2))
	f.Fuzz(func(t *testing.T, reply string, size uint8) {
		if !utf8.ValidString(reply) {
			t.Skip()
		}
		var whole, pieces gathering
		var thought, said strings.Builder
		whole.content.WriteString(reply)
		for runes := []rune(reply); len(runes) > 0; {
			n := min(len(runes), int(size)+1)
			quoted, _ := json.Marshal(string(runes[:n]))
			var c chunk
			require.NoError(t, c.decode([]byte(`{"choices":[{"delta":{"content":`+string(quoted)+`}}]}`)))
			delta, _ := pieces.add(c)
			thought.WriteString(delta.Thinking)
			said.WriteString(delta.Content)
			runes = runes[n:]
		}
		thinking, text := whole.texts(true)
		assert.True(t, strings.HasPrefix(thinking, thought.String()) && strings.HasPrefix(text, said.String()), "%q and %q were shown", &thought, &said)
		thinkingOfPieces, textOfPieces := pieces.texts(true)
		assert.Equal(t, []string{thinking, text}, []string{thinkingOfPieces, textOfPieces})
	})
}

func FuzzNoPieceOfACallIsDropped(f *testing.F) {
	f.Add(`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"ls","arguments":"{"}}]}}]}` + "\n" +
		`{"choices":[{"delta":{"content":[{"thinking":[{"text":"x"}]}],"tool_calls":[{"function":{"arguments":"}"}}]}}],"usage":{}}`)
	f.Fuzz(func(t *testing.T, stream string) {
		var g gathering
		sent := 0
		for line := range strings.Lines(stream) {
			var c chunk
			if c.decode([]byte(line)) != nil {
				break
			}
			if g.add(c); len(c.Choices) > 0 {
				for _, call := range c.Choices[0].Delta.Calls {
					sent += len(call.Function.Arguments)
				}
			}
		}
		for _, call := range g.calls {
			sent -= len(call.Function.Arguments)
		}
		assert.Zero(t, sent)
	})
}
