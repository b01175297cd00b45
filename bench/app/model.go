//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"drover/backend/llm/ollamatest"
)

// sections are the kinds of Markdown that a coding model writes. A reply numbers each §, so that a token on the screen
// can be told from the others.
var sections = []string{
	"The queue § holds at most **sixty-four** requests, and § `Enqueue` refuses the next one § with an error that the caller " +
		"is § expected to retry. Nothing is § dropped, but a slow § consumer makes every producer wait.",
	"## What to § change\n\n- Give each § request a deadline, so that § none waits for ever.\n- Return *early* when § the " +
		"context has ended.\n- Count the § refusals, and log them § once a minute.",
	"```go\n// Enqueue § adds a request.\nfunc (q *Queue) Enqueue(ctx context.Context, r Request) error {\n\tselect {\n" +
		"\tcase q.items <- r: // there § is room\n\t\treturn nil\n\tcase <-ctx.Done():\n\t\treturn fmt.Errorf(\"queue § full: %w\", ctx.Err())\n\t}\n}\n```",
	"| Setting | Now | Better |\n|---|---|---|\n| Size § | 64 | 256 |\n| Deadline § | none | 5 s |\n| Workers § | 1 | 4 |",
}

var marker = regexp.MustCompile(`§(\d+)`)

// prose is a reply of so many tokens, which the scripted Ollama takes to be words.
func prose(tokens int) string {
	words := strings.SplitAfter(strings.Join(sections, "\n\n")+"\n\n ", " ")
	words = words[:len(words)-1]
	var text strings.Builder
	for index := range tokens {
		text.WriteString(strings.Replace(words[index%len(words)], "§", fmt.Sprintf("§%d;", index), 1))
	}
	return strings.ReplaceAll(text.String(), "\n\n ", " \n\n")
}

// model is a scripted Ollama that keeps to a pace, and notes when it sent each numbered token.
type model struct {
	*ollamatest.Server
	listener *httptest.Server

	mu       sync.Mutex
	interval time.Duration
	sent     map[int]time.Time
}

func startModel() *model {
	m := &model{Server: ollamatest.New(ollamatest.Options{}), sent: map[int]time.Time{}}
	m.listener = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/chat" {
			w = &pacedWriter{ResponseWriter: w, model: m}
		}
		m.ServeHTTP(w, r)
	}))
	m.URL = m.listener.URL
	return m
}

func (m *model) close() {
	m.listener.CloseClientConnections()
	m.listener.Close()
}

func (m *model) setPace(tokensPerSecond int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.interval = time.Second / time.Duration(tokensPerSecond)
}

// pacedWriter sends each token when it is due, so that late ones do not slow those after them.
type pacedWriter struct {
	http.ResponseWriter
	model *model
	due   time.Time
}

func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *pacedWriter) Write(chunk []byte) (int, error) {
	if w.due.IsZero() {
		w.due = time.Now()
	}
	time.Sleep(time.Until(w.due))
	w.model.mu.Lock()
	w.due = w.due.Add(w.model.interval)
	if found := marker.FindSubmatch(chunk); found != nil {
		number, _ := strconv.Atoi(string(found[1])) // digits
		w.model.sent[number] = time.Now()
	}
	w.model.mu.Unlock()
	return w.ResponseWriter.Write(chunk)
}
