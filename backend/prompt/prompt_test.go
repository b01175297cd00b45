package prompt

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/workspace"
)

func TestAFittedConversationKeepsItsTaskAndPairsEveryCall(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		state := run.Fold("run", nil)
		add := func(body run.Body) { state.Apply(run.Event{Seq: state.Seq + 1, Body: body}) }
		guided := rapid.Bool().Draw(t, "guided")
		for turn := range rapid.IntRange(1, 5).Draw(t, "turns") {
			if turn > 0 {
				add(run.Replied{Origin: run.ByModel, Text: "An answer."})
				add(run.Ended{Status: run.Completed, Answer: "An answer."})
			}
			add(run.Asked{Text: fmt.Sprint("task ", turn)})
			add(run.Prepared{Window: 2048, Guided: guided})
			for range rapid.IntRange(0, 8).Draw(t, "steps") {
				id := fmt.Sprint(state.Seq)
				add(run.Replied{Origin: run.ByModel, Calls: []run.Call{{ID: id, Tool: "read"}}})
				add(run.CallFinished{Call: id, Outcome: run.CallOK, Text: strings.Repeat("word ", rapid.IntRange(0, 500).Draw(t, "words"))})
			}
		}
		c := Conversation{System: System{{Text: "Be brief."}}, Turns: state.Turns}

		var err error
		c.Keep, err = c.Fit(Room(2048))

		require.NoError(t, err)
		assert.LessOrEqual(t, c.Size(), Room(2048))
		messages := c.Messages()
		assert.Equal(t, llm.System, messages[0].Role)
		assert.Contains(t, fmt.Sprint(messages), state.Turn().Text)
		for i, message := range messages {
			if message.Role == llm.Tool {
				assert.Equal(t, message.CallID, messages[i-1].Calls[0].ID)
			}
		}
	})
}

func TestClippedTextKeepsItsEndsAndStaysValid(t *testing.T) {
	clipped := Clip("start "+strings.Repeat("日本語", 1000)+" end", 100)
	assert.True(t, utf8.ValidString(clipped))
	assert.Regexp(t, `(?s)^start .*left out.* end$`, clipped)
	assert.Less(t, Tokens(clipped), 140)
}

func TestFencedTextCannotCloseItsFence(t *testing.T) {
	assert.Equal(t, "````\na\n```\nb\n````", Fenced("a\n```\nb\n"))
}

func TestAChangeIsReportedAtItsFirstChangedLine(t *testing.T) {
	change := workspace.Draft{Path: "a.py", Before: []byte("a\nb\nc\nd\ne\nf = 1\ng\n"), After: []byte("a\nb\nc\nd\ne\nf = 2\ng\n")}.Change()
	assert.Equal(t, "Changed `a.py:6`:\n\n```diff\n-f = 1\n+f = 2\n```", Changed(change))
}
