package shell

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"drover/backend/tool"
)

// keptBytes is how much of each end of the output is kept. The first end is also what is shown live.
const keptBytes = 256 << 10

// capture takes a command's output, of any length, in bounded memory.
type capture struct {
	// changed holds a value while there is output that nobody has looked at.
	changed chan struct{}

	mu         sync.Mutex
	live       func(text string)
	head, tail []byte
	writtenAt  time.Time
	// total counts the bytes written, and shown those passed to live.
	total, shown int
}

func newCapture(live func(string)) *capture {
	return &capture{live: live, changed: make(chan struct{}, 1), writtenAt: time.Now()}
}

func (c *capture) Write(chunk []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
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
	c.total, c.writtenAt = c.total+len(chunk), time.Now()
	select {
	case c.changed <- struct{}{}:
	default:
	}
	return len(chunk), nil
}

// endLive returns once live has been called for the last time.
func (c *capture) endLive() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = func(string) {}
}

func (c *capture) quietFor() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.writtenAt)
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

func (c *capture) first(size int) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return readable(c.head[:min(size, len(c.head))])
}

func (c *capture) latest(size int) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	fromTail := min(size, len(c.tail))
	fromHead := min(size-fromTail, len(c.head))
	return readable(slices.Concat(c.head[len(c.head)-fromHead:], c.tail[len(c.tail)-fromTail:]))
}

func (c *capture) kept() string { return c.latest(math.MaxInt) }

func (c *capture) size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

func (c *capture) excerpt(limit int) string { return shorten(c.kept(), c.size(), limit) }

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
