package mcp

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"drover/backend/secret"
	"drover/backend/tool"
)

const (
	logLines     = 200
	logLineBytes = 500
	// logPace keeps a talkative server from having clients fetch the listing for every line.
	logPace = 500 * time.Millisecond
)

// log is the end of what a server has said beside its messages. It is kept in memory only, and holds no secret.
type log struct {
	secrets secret.Redactor
	changed func()

	mu         sync.Mutex
	lines      []string
	announcing bool
}

func (l *log) add(line []byte) {
	text := strings.TrimRight(tool.Clip(l.secrets.Redact(ansi.Strip(string(line))), logLineBytes), " \r\n")
	if text == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines[max(0, len(l.lines)-logLines+1):], strings.Clone(text))
	if !l.announcing {
		l.announcing = true
		time.AfterFunc(logPace, func() {
			l.mu.Lock()
			l.announcing = false
			l.mu.Unlock()
			l.changed()
		})
	}
}

// divider stands before the lines of each start.
const divider = "— started at "

func (l *log) begin() { l.add([]byte(divider + time.Now().Format(time.TimeOnly))) }

func (l *log) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

// tail is the last few lines since the latest start.
func (l *log) tail() string {
	const shown = 6
	lines := l.all()
	first := len(lines)
	for first > max(0, len(lines)-shown) && !strings.HasPrefix(lines[first-1], divider) {
		first--
	}
	return strings.Join(lines[first:], "\n")
}
