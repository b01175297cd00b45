package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
)

func TestASearchFindsWhatWasSaidAndStillStands(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Abandoned."), saying("In \"ZÜRICH\",\n<b>by</b> the lake."), saying("Hidden."))
	asked := r.end(r.send(engine.UserMessage{Text: "Where is the office?", Replaces: r.ask("Hello there").Message})).Message
	office := r.chat
	r.newChat(engine.NewChat{Incognito: true})
	r.ask("Where is the office?")

	const answer = `In "ZÜRICH", <b>by</b> the lake.`
	for query, want := range map[string]string{"lake zürich": answer, `"the LAKE"`: answer, "<b>": answer, "offi": "Where is the office?"} {
		hits, err := r.SearchChats(t.Context(), "", query)
		require.NoError(t, err)
		require.Len(t, hits, 1, query)
		assert.Equal(t, office, hits[0].Chat.ID)
		assert.Contains(t, want, strings.TrimPrefix(hits[0].Excerpt, "…"))
		assert.Equal(t, 1, hits[0].Matches)
		assert.Equal(t, asked, hits[0].Message)
	}
	for query, workspace := range map[string]string{"abandoned": "", "hidden": "", `"lake the"`: "", "office lake": "", "lake": "/elsewhere"} {
		hits, err := r.SearchChats(t.Context(), workspace, query)
		require.NoError(t, err)
		assert.Empty(t, hits, query)
	}
	_, err := r.SearchChats(t.Context(), "", ` "" `)
	assert.ErrorIs(t, err, engine.ErrInvalid)
}
