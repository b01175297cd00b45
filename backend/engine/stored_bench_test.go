package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
)

// storeChats fills a home. A turn is two messages, with a call that gave 2 kB and the requests behind both steps.
func storeChats(b *testing.B, chats, turns int) (home string) {
	home, sentence := b.TempDir(), "The \"Cart\" adds up its items — then applies VAT.\n"
	question, answer, bulk := strings.Repeat(sentence, 3), strings.Repeat(sentence, 16), strings.Repeat(sentence, 40)
	cost := run.Cost{Requests: []run.Request{{Rest: bulk, PromptTokens: 900, OutputTokens: 200}}}
	disk, err := store.Open(filepath.Join(home, "chats.db"))
	require.NoError(b, err)
	for i := range chats {
		head := run.Head{ID: fmt.Sprint("chat", i), Opened: run.Opened{Agent: run.Lead, Title: sentence, Workspace: "/home/user/shop"}}
		bodies := []run.Body{head.Opened}
		for turn := range turns {
			bodies = append(bodies,
				run.Asked{ID: fmt.Sprint(turn), Text: question}, run.Prepared{Host: "Ollama", Model: "qwen3:8b", Tools: []string{"read", "grep", "edit"}},
				run.Replied{Origin: run.ByModel, Calls: []run.Call{{ID: "c", Tool: "read", Args: json.RawMessage(`{"path":"cart.py"}`)}}, Cost: cost},
				run.CallStarted{Call: "c"}, run.CallFinished{Call: "c", Outcome: run.CallOK, Text: bulk},
				run.Replied{Origin: run.ByModel, Text: answer, Cost: cost}, run.Ended{Status: run.Completed, Answer: answer})
		}
		records := make([]store.Record, len(bodies))
		for n, body := range bodies {
			records[n] = store.Record{Run: head.ID, Event: run.Event{Seq: n + 1, Body: body}}
		}
		for batch := range slices.Chunk(records, 5000) {
			require.NoError(b, disk.Append(head, batch))
		}
	}
	require.NoError(b, disk.Close())
	return home
}

// fromCold times the start of an engine, one question to it, and the answer's JSON.
func fromCold(b *testing.B, home string, ask func(*engine.Engine) (any, error)) {
	for b.Loop() {
		core, err := engine.Open(engine.Options{Home: home, Feed: feed.New()})
		require.NoError(b, err)
		answer, err := ask(core)
		require.NoError(b, err)
		require.NoError(b, json.NewEncoder(io.Discard).Encode(answer))
		b.StopTimer()
		require.NoError(b, core.Close())
		debug.FreeOSMemory()
		b.StartTimer()
	}
}

// BenchmarkOpenChat asks for the last 120 rows, as the window does.
func BenchmarkOpenChat(b *testing.B) {
	for _, messages := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			fromCold(b, storeChats(b, 1, messages/2), func(core *engine.Engine) (any, error) {
				return core.Follow("chat0", 0, engine.Stretch{From: -120})
			})
		})
	}
}

func BenchmarkListChats(b *testing.B) {
	for _, chats := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(chats, " chats"), func(b *testing.B) {
			fromCold(b, storeChats(b, chats, 1), func(core *engine.Engine) (any, error) { return core.LatestChats(100) })
		})
	}
}

// BenchmarkSearchChats looks for a word that no message holds, so every one is read.
func BenchmarkSearchChats(b *testing.B) {
	for _, messages := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			if messages > 100_000 && testing.Short() {
				b.Skip("It needs 6 GB of disk.")
			}
			fromCold(b, storeChats(b, 1000, messages/2000), func(core *engine.Engine) (any, error) {
				return core.SearchChats(b.Context(), "", "invoice")
			})
		})
	}
}
