package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
)

func TestASearchFindsWhatWasSaidAndStillStands(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Abandoned."), saying("In \"ZÜRICH\",\n<b>by</b> the lake."), saying("Hidden."))
	r.end(r.send(engine.UserMessage{Text: "Where is the office?", Replaces: r.ask("Hello there").Message}))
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
	}
	for query, workspace := range map[string]string{"abandoned": "", "hidden": "", `"lake the"`: "", "office lake": "", "lake": "/elsewhere"} {
		hits, err := r.SearchChats(t.Context(), workspace, query)
		require.NoError(t, err)
		assert.Empty(t, hits, query)
	}
	_, err := r.SearchChats(t.Context(), "", ` "" `)
	assert.ErrorIs(t, err, engine.ErrInvalid)
}

// BenchmarkSearchChats looks for a word that none of 100,000 messages holds, in logs that hold requests and calls too.
func BenchmarkSearchChats(b *testing.B) {
	const chats, turns = 1000, 50
	home, sentence := b.TempDir(), "The \"Cart\" adds up its items — then applies VAT.\n"
	question, answer, bulk := strings.Repeat(sentence, 3), strings.Repeat(sentence, 16), strings.Repeat(sentence, 40)
	disk, err := store.Open(filepath.Join(home, "chats.db"))
	require.NoError(b, err)
	for i := range chats {
		id := fmt.Sprint("chat", i)
		var records []store.Record
		for range turns {
			for _, body := range []run.Body{
				run.Asked{Text: question}, run.Prepared{}, run.Replied{}, run.CallStarted{}, run.CallFinished{Text: bulk},
				run.Replied{Text: answer, Cost: run.Cost{Requests: []run.Request{{Rest: bulk}}}}, run.Ended{Answer: answer},
			} {
				records = append(records, store.Record{Run: id, Event: run.Event{Seq: len(records) + 1, Body: body}})
			}
		}
		require.NoError(b, disk.Append(run.Head{ID: id}, records))
	}
	require.NoError(b, disk.Close())
	core, err := engine.Open(engine.Options{Home: home, Feed: feed.New()})
	require.NoError(b, err)
	defer core.Close()
	for b.Loop() {
		hits, err := core.SearchChats(b.Context(), "", "invoice")
		require.NoError(b, err)
		require.Empty(b, hits)
	}
}
