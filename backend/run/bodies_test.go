package run

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnEventReadWithoutItsBodiesLacksNothingElse(t *testing.T) {
	const lookalike = `{"requests":[{"rest":"kept","prompt_tokens":1}]}`
	pieces := rapid.SampledFrom([]string{lookalike, `\`, `"`, `","prompt_tokens"`, "é\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "text"), "") }
		step := Replied{Text: text(), Calls: []Call{{Args: json.RawMessage(lookalike)}}}
		for range rapid.IntRange(0, 3).Draw(t, "requests") {
			step.Requests = append(step.Requests, Request{Shared: 2, Rest: text(), PromptTokens: 3, Model: text()})
		}
		data, err := json.Marshal(Event{Seq: 1, Body: step})
		require.NoError(t, err)
		var read Event
		require.NoError(t, read.UnmarshalWithoutBodies(data))
		step.Cost = step.withoutBodies()
		require.Equal(t, step, read.Body)
	})
}
