package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// screen shares the terminal between activity lines, a passing line that says what is being waited for, and text as
// it is written. Where output is not a terminal, it writes only the activity and the final answer.
type screen struct {
	out, log    io.Writer
	json        bool
	streams     bool
	waitColumns int // zero where stderr is no terminal

	waiting bool
	writer  string   // the run whose reply is being streamed
	written string   // how much of that reply is on the screen
	midLine bool     // the cursor is at the end of written
	replies []string // the whole replies that are on the screen
}

func newScreen(json bool) *screen {
	columns, _, _ := term.GetSize(int(os.Stderr.Fd())) // zero on an error
	if os.Getenv("TERM") == "dumb" {
		columns = 0
	}
	return &screen{out: os.Stdout, log: os.Stderr, json: json, streams: !json && isTerminal(os.Stdout), waitColumns: columns}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// settle leaves the cursor at the start of an empty line.
func (s *screen) settle() {
	if s.waiting {
		fmt.Fprint(s.log, "\r"+ansi.EraseLineRight)
	}
	if s.midLine {
		fmt.Fprintln(s.out)
	}
	s.waiting, s.midLine = false, false
}

func (s *screen) line(text string) {
	s.settle()
	fmt.Fprintln(s.log, text)
}

func (s *screen) wait(label string) {
	if s.waitColumns > 0 && label != "" {
		s.settle()
		fmt.Fprint(s.log, shorten(label, s.waitColumns-1))
		s.waiting = true
	}
}

// stream shows a reply so far, and reports whether it did. A reply that was begun again starts on a new line.
func (s *screen) stream(run, soFar string) bool {
	text := strings.TrimSpace(plain(soFar))
	if !s.streams || text == "" {
		return false
	}
	rest, continues := strings.CutPrefix(text, s.written)
	if !continues || run != s.writer {
		rest = text
	}
	if rest == text || s.waiting {
		s.settle()
	}
	fmt.Fprint(s.out, rest)
	s.writer, s.written, s.midLine = run, text, s.midLine || rest != ""
	return true
}

// reply shows what is left of a finished reply.
func (s *screen) reply(run, text string) {
	if s.stream(run, text) {
		s.settle()
		s.replies = append(s.replies, s.written)
		s.writer, s.written = "", ""
	}
}

// finish prints whatever of the answer was not streamed, and what went wrong.
func (s *screen) finish(result runResult) error {
	s.settle()
	if rest := without(plain(result.Answer), append(s.replies, s.written)); !s.json && strings.TrimSpace(rest) != "" {
		if _, err := fmt.Fprintln(s.out, strings.Trim(rest, "\n")); err != nil {
			return fmt.Errorf("The answer could not be written (%w). It is kept in the chat.", err)
		}
	}
	if result.Problem != nil {
		s.line(plain(result.Problem.Message))
	}
	return nil
}

// without removes the replies that stand in an answer as whole lines.
func without(answer string, replies []string) string {
	answer = "\n" + strings.TrimRight(answer, " \t\n") + "\n"
	for _, reply := range replies {
		if reply != "" {
			answer = strings.Replace(answer, "\n"+reply+"\n", "\n", 1)
		}
	}
	return answer
}
