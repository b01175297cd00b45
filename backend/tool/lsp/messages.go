package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"drover/backend/tool"
)

// Write keeps the end of what the server logs.
func (s *server) Write(logged []byte) (int, error) {
	const kept = 8 << 10
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log += string(logged)
	s.log = s.log[max(0, len(s.log)-kept):]
	return len(logged), nil
}

var errorLine = regexp.MustCompile(`(?i)(error|panic):`)

// lastWords is the line of the log that best says why the server stopped: the last that names an error, or else the last.
func (s *server) lastWords() (words string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for line := range strings.Lines(s.log) {
		if line = strings.TrimSpace(line); errorLine.MatchString(line) || line != "" && !errorLine.MatchString(words) {
			words = line
		}
	}
	return tool.Clip(words, maxLineLength)
}

// Handle takes in diagnostics, and agrees to whatever the server asks without doing it.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	if !request.Notif {
		go func() { _ = conn.Reply(ctx, request.ID, nil) }() // a full pipe must not stop the reading
		return
	}
	var report struct {
		URI         string
		Diagnostics []diagnostic
	}
	if request.Method != "textDocument/publishDiagnostics" || request.Params == nil || json.Unmarshal(*request.Params, &report) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.published[pathOf(report.URI)] = report.Diagnostics
	select {
	case s.news <- struct{}{}:
	default:
	}
}

// awaitPublished returns a file's diagnostics once the server has stopped publishing. They may come in instalments.
func (s *server) awaitPublished(ctx context.Context, abs string) ([]diagnostic, error) {
	const quiet = 1500 * time.Millisecond
	for {
		s.mu.Lock()
		found, hasCome := s.published[abs]
		s.mu.Unlock()
		var settled <-chan time.Time
		if hasCome {
			settled = time.After(quiet)
		}
		select {
		case <-s.news:
		case <-settled:
			return found, nil
		case <-s.conn.DisconnectNotify():
			return nil, s.explain(ctx, os.ErrClosed)
		case <-ctx.Done():
			return nil, s.explain(ctx, ctx.Err())
		}
	}
}

func (s *server) call(ctx context.Context, method string, params object, result any) error {
	return s.explain(ctx, s.conn.Call(ctx, method, params, result))
}

func (s *server) notify(ctx context.Context, method string, params object) error {
	return s.explain(ctx, s.conn.Notify(ctx, method, params))
}

// errRefused marks a question that a working server could not answer.
var errRefused = errors.New("could not answer")

func (s *server) explain(ctx context.Context, err error) error {
	const exitWait = time.Second
	name := programOf(s.command)
	refusal, isRefusal := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not answer in time. It may still be reading the project: try again, or use grep.", name)
	case isRefusal:
		return fmt.Errorf("%s %w: %s. Check the call, or use grep.", name, errRefused, strings.TrimSuffix(refusal.Message, "."))
	}
	select {
	case <-s.ended:
	case <-time.After(exitWait):
	}
	return fmt.Errorf("%s stopped working (%s). Check that it runs in a terminal, or use grep.", name, cmp.Or(s.lastWords(), err.Error()))
}
