package api_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"drover/app/api"
	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/tool"
)

const streams, tokensEach, tokenPace = 8, 1000, time.Second / 200

var clockStart = time.Now()

// streamClock is an Ollama's reply whose every token is the microsecond at which it was sent.
func streamClock(w http.ResponseWriter, _ *http.Request) {
	ticks := time.Tick(tokenPace)
	for range tokensEach {
		<-ticks
		fmt.Fprintf(w, `{"message":{"content":"%d "}}`+"\n", time.Since(clockStart).Microseconds())
		_ = http.NewResponseController(w).Flush()
	}
	fmt.Fprintln(w, `{"done":true,"done_reason":"stop"}`)
}

// BenchmarkFeed has eight subagents stream 200 tokens a second each to a client that asks again once a frame, as the
// window does, or at once. The processor time includes the client's and the scripted Ollama's.
func BenchmarkFeed(b *testing.B) {
	for name, pace := range map[string]time.Duration{"once a frame": time.Second / 60, "at once": 0} {
		b.Run(name, func(b *testing.B) {
			self := process.Process{Pid: int32(os.Getpid())}
			used := func() float64 {
				times, err := self.Times()
				require.NoError(b, err)
				return times.User + times.System
			}
			for b.Loop() {
				address := startStreams(b)
				began, usedBefore := time.Now(), used()
				delays := followStreams(b, address, pace)
				slices.Sort(delays)
				b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "ms-p50")
				b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "ms-p95")
				b.ReportMetric(100*(used()-usedBefore)/time.Since(began).Seconds(), "%-of-a-core")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

func startStreams(b *testing.B) (feedAddress string) {
	b.Setenv("HOME", b.TempDir())
	routes := http.NewServeMux()
	routes.Handle("/", ollamatest.New(ollamatest.Options{}))
	routes.HandleFunc("/api/chat", streamClock)
	model, home, changes := httptest.NewServer(routes), b.TempDir(), feed.New()
	b.Cleanup(model.Close)
	settings := fmt.Appendf(nil, "hosts: {ollama: {slots: %[1]d}}\nbackground: {max_concurrency: %[1]d, auto_resume: false}", streams)
	require.NoError(b, os.WriteFile(filepath.Join(home, "settings.yaml"), settings, 0o600))
	core, err := engine.Open(engine.Options{
		Home: home, Feed: changes, Tools: func(policy.Mode) []tool.Tool { return nil },
		Host: func(config.Settings, []string) llm.Host { return ollama.New(model.URL) },
	})
	require.NoError(b, err)
	server := httptest.NewServer(api.Handler(api.Services{Home: home, Feed: changes, Engine: core}))
	b.Cleanup(func() {
		server.Close()
		require.NoError(b, core.Close())
	})
	chat, err := core.CreateChat(engine.NewChat{Workspace: b.TempDir()})
	require.NoError(b, err)
	for range streams {
		_, err := core.StartJob(chat.ID, engine.UserMessage{Text: "@summarizer count"})
		require.NoError(b, err)
	}
	return server.URL + "/api/feed?chat=" + chat.ID
}

// followStreams returns how long each token took to arrive.
func followStreams(b *testing.B, address string, pace time.Duration) (delays []time.Duration) {
	known, atOnce := map[string]int{}, 0
	for cursor := ""; ; time.Sleep(pace) {
		request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, address+"&cursor="+cursor, nil)
		require.NoError(b, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(b, err)
		var changes api.Changes
		require.NoError(b, errors.Join(json.NewDecoder(response.Body).Decode(&changes), response.Body.Close()))
		now := time.Since(clockStart)
		if cursor = changes.Cursor; changes.Update == nil {
			continue
		}
		for _, run := range changes.Update.Runs {
			if run.Live == nil || run.Live.Text == "" {
				continue
			}
			for token := range strings.FieldsSeq(run.Live.Text[known[run.ID]:]) {
				sent, err := strconv.Atoi(token)
				require.NoError(b, err)
				delays = append(delays, now-time.Duration(sent)*time.Microsecond)
			}
			known[run.ID] = len(run.Live.Text)
		}
		if changes.Update.Chat.Jobs == streams {
			atOnce = len(known)
		}
		if changes.Update.Chat.Jobs == 0 {
			require.Equal(b, streams, atOnce)
			return delays
		}
	}
}
