package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	sdk "github.com/coder/acp-go-sdk"

	"drover/backend/program"
	"drover/backend/shellenv"
	"drover/backend/tool"
)

const (
	quotedLines = 6
	quotedBytes = 400
)

// explain words the failure of a request. The program is given a moment to end, since how it did says more.
func (s *session) explain(ctx context.Context, err error) error {
	refusal, isRefusal := errors.AsType[*sdk.RequestError](err)
	if isRefusal && refusal.Code == sdk.NewAuthRequired(nil).Code {
		return needsUser("%s is not logged in (%s). %s Then try again.", s.name, detailOf(refusal), s.logIn)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-s.life.Done():
		if s.id == "" {
			return needsUser("%s did not start: %v. Run `%s` in a terminal to see why.%s", s.name, context.Cause(s.life), s.command, s.said.quote())
		}
		return fmt.Errorf("%s did not finish: %w. Resume it to try again.%s", s.name, context.Cause(s.life), s.said.quote())
	case <-time.After(program.Grace / 2):
	}
	detail := err.Error()
	if isRefusal {
		detail = detailOf(refusal)
	}
	return fmt.Errorf("%s reported an error: %s. Check that it works by itself, and then resume it.", s.name, detail)
}

// detailOf adds the texts in an error's data, which is where most programs put the cause.
func detailOf(refusal *sdk.RequestError) string {
	var data struct{ Message, Details, Error string }
	_ = json.Unmarshal(refusal.Data, &data) // it may be anything
	parts := slices.DeleteFunc([]string{data.Message, data.Details, data.Error}, func(part string) bool { return strings.Contains(refusal.Message, part) })
	return strings.TrimRight(tool.Clip(strings.Join(append([]string{refusal.Message}, parts...), ": "), quotedBytes), ". \n")
}

// lastWords is the end of what a program has printed beside its messages.
type lastWords struct {
	mu    sync.Mutex
	lines []string
}

func (w *lastWords) add(line []byte) {
	text := strings.TrimSpace(tool.Clip(shellenv.WithoutLogins(ansi.Strip(string(line))), quotedBytes))
	w.mu.Lock()
	defer w.mu.Unlock()
	if text != "" {
		w.lines = append(w.lines[max(0, len(w.lines)-quotedLines+1):], strings.Clone(text))
	}
}

func (w *lastWords) quote() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.lines) == 0 {
		return ""
	}
	return " It last said:\n" + strings.Join(w.lines, "\n")
}
