package shell

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"drover/backend/tool"
)

// keptBytes is how much of each end of the output is kept. The first end is also what is shown live.
const keptBytes = 256 << 10

// capture takes a command's output, of any length, in bounded memory.
type capture struct {
	live       func(text string)
	head, tail []byte
	// total counts the bytes written, and shown those passed to live.
	total, shown int
}

func (c *capture) Write(chunk []byte) (int, error) {
	forHead := min(len(chunk), keptBytes-len(c.head))
	c.head = append(c.head, chunk[:forHead]...)
	if end := wholeRunes(c.head); end > c.shown {
		c.live(readable(c.head[c.shown:end]))
		c.shown = end
	}
	if forHead < len(chunk) && len(c.tail) == 0 {
		c.live("\n[There is more. The end is shown when the command finishes.]\n")
	}
	if c.tail = append(c.tail, chunk[forHead:]...); len(c.tail) > 2*keptBytes {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-keptBytes:])]
	}
	c.total += len(chunk)
	return len(chunk), nil
}

// wholeRunes is the length of text without a last character that has only partly arrived.
func wholeRunes(text []byte) int {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax, 0); start-- {
		if utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			return start
		}
	}
	return len(text)
}

var controls = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

func readable(raw []byte) string {
	return controls.Replace(ansi.Strip(strings.ToValidUTF8(string(raw), "\uFFFD")))
}

func (c *capture) kept() string { return readable(append(c.head[:len(c.head):len(c.head)], c.tail...)) }

func (c *capture) excerpt(limit int) string { return shorten(c.kept(), c.total, limit) }

// shorten keeps the start of an output of total bytes and, since errors and verdicts come last, more of its end.
func shorten(output string, total, limit int) string {
	output, limit = strings.TrimRight(output, "\n"), min(limit, keptBytes)
	if len(output) <= limit {
		return output
	}
	gap := fmt.Sprintf("\n[… the middle of %d bytes is left out …]\n", total)
	room := max(limit-len(gap), 0)
	head := tool.Clip(output, room/3)
	tail := strings.ToValidUTF8(output[len(output)-(room-len(head)):], "")
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return head + gap + tail
}
