package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/builtin"
)

const projectFiles = 1000

// stopwatch is an engine whose Ollama answers at once. All the time between two requests is thus Drover's own: the
// log, the tool, the next request, HTTP both ways, and one update for a client that follows the whole chat.
type stopwatch struct {
	*engine.Engine
	feed *feed.Feed
	chat string
	// reply gives the message for a step, counted from 0.
	reply  func(step int) string
	steps  []time.Time
	cursor string
}

func newStopwatch(b *testing.B) *stopwatch {
	home, err := os.MkdirTemp("/dev/shm", "drover")
	if err != nil {
		b.Skip("It needs a folder in memory, so that syncing costs nothing:", err)
	}
	b.Cleanup(func() { require.NoError(b, os.RemoveAll(home)) })
	b.Setenv("HOME", b.TempDir())
	dir, s := b.TempDir(), &stopwatch{feed: feed.New()}
	require.NoError(b, os.Mkdir(filepath.Join(home, "agents"), 0o700))
	require.NoError(b, os.WriteFile(filepath.Join(home, "agents", "surveyor.md"), []byte("---\ndescription: Surveys.\nmax_turns: 1000\n---\nSurvey."), 0o600))
	require.NoError(b, os.Mkdir(filepath.Join(dir, "shop"), 0o700))
	for i := range projectFiles {
		text := strings.Repeat("def total(items):\n    return sum(item.price for item in items)\n", 25)
		require.NoError(b, os.WriteFile(filepath.Join(dir, "shop", fmt.Sprintf("part%d.py", i)), []byte(text), 0o600))
	}
	scripted := ollamatest.New(ollamatest.Options{})
	routes := http.NewServeMux()
	routes.Handle("/", scripted)
	routes.HandleFunc("/api/ps", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"models":[{"name":%q,"context_length":16384}]}`, ollamatest.DefaultModel.Name)
	})
	routes.HandleFunc("/api/chat", s.answer)
	server := httptest.NewServer(routes)
	b.Cleanup(server.Close)
	s.Engine, err = engine.Open(engine.Options{
		Home: home, Feed: s.feed, Tools: func(mode policy.Mode) []tool.Tool { return builtin.Tools(home, mode) },
		Host: func(config.Settings, []string) llm.Host { return ollama.New(server.URL) },
	})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, s.Close()) })
	chat, err := s.CreateChat(engine.NewChat{Workspace: dir, Mode: "auto"})
	require.NoError(b, err)
	s.chat = chat.ID
	return s
}

func (s *stopwatch) answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	position := s.feed.After(s.cursor)
	update, _ := s.Update(s.chat, position.Since)
	_ = json.NewEncoder(io.Discard).Encode(update)
	fmt.Fprintf(w, `{"message":%s,"done":true,"done_reason":"stop","prompt_eval_count":9,"eval_count":9}`+"\n", s.reply(len(s.steps)))
	s.cursor, s.steps = position.Cursor, append(s.steps, time.Now())
}

func (s *stopwatch) turn(b *testing.B, text string) {
	_, err := s.Send(s.chat, engine.UserMessage{Text: text})
	require.NoError(b, err)
	for s.Busy() {
		time.Sleep(20 * time.Microsecond)
	}
}

// report gives the mean of the tenth of the steps that lead up to each mark, or of ten at least.
func (s *stopwatch) report(b *testing.B, marks ...int) {
	b.ReportMetric(0, "ns/op")
	for _, mark := range marks {
		first := max(0, mark-1-max(10, mark/10))
		took := s.steps[mark-1].Sub(s.steps[first]) / time.Duration(mark-1-first)
		b.ReportMetric(took.Seconds()*1000, fmt.Sprintf("ms/step@%d", mark))
	}
}

func readingPart(n int) string {
	return fmt.Sprintf(`{"tool_calls":[{"function":{"name":"read","arguments":{"path":"shop/part%d.py"}}}]}`, n%projectFiles)
}

const summingUp = `{"content":"It adds up the prices of the items, and does nothing else."}`

// BenchmarkStepInOneTurn has a subagent read another file at each of the 1,000 steps that a turn may take.
func BenchmarkStepInOneTurn(b *testing.B) {
	for b.Loop() {
		s := newStopwatch(b)
		s.reply = func(step int) string {
			if step == 999 {
				return summingUp
			}
			return readingPart(step)
		}
		s.turn(b, "@surveyor carry on")
		s.report(b, 10, 100, 1000)
	}
}

// BenchmarkStepOverManyTurns has turns of a read and an answer, so a step bears half of what it takes to set a turn up.
// Every tenth is a subagent's.
func BenchmarkStepOverManyTurns(b *testing.B) {
	for b.Loop() {
		s := newStopwatch(b)
		s.reply = func(step int) string { return []string{readingPart(step / 2), summingUp}[step%2] }
		for turn := 1; len(s.steps) < 10_000; turn++ {
			text := "Thank you, that was helpful. Carry on."
			if turn%10 == 0 {
				text = "@surveyor " + text
			}
			s.turn(b, text)
		}
		s.report(b, 10, 100, 1000, 10_000)
	}
}
