package workspace

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Draft is a file's whole content before and after a change that is yet to be applied.
type Draft struct {
	Path          string
	Created       bool
	Before, After []byte
}

// Change records an applied draft, in a size that follows the difference and not the file. It is stored in run logs,
// so its JSON form is permanent.
type Change struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	// From and To are the file's versions. A created file has no From.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	// Hunks is the unified diff of the text, without its header. It is for reading.
	Hunks string `json:"hunks,omitempty"`
	// Splices is the difference of the bytes, in order. It is for undoing.
	Splices []Splice `json:"splices,omitempty"`
}

// Splice says that Length bytes of the changed file, from offset At, took the place of Old.
type Splice struct {
	At     int    `json:"at"`
	Length int    `json:"length"`
	Old    []byte `json:"old,omitempty"`
}

// Change works out the draft's difference.
func (d Draft) Change() Change {
	change := Change{Path: d.Path, Created: d.Created, To: Version(d.After), Hunks: hunks(Text(d.Before), Text(d.After))}
	if !d.Created {
		change.From, change.Splices = Version(d.Before), splices(string(d.Before), string(d.After))
	}
	return change
}

// Diff is the change as a unified diff. A very long line may be shortened, but only where it did not change.
func (c Change) Diff() string {
	if c.Hunks == "" {
		return ""
	}
	from := "a/" + c.Path
	if c.Created {
		from = "/dev/null"
	}
	return "--- " + from + "\n+++ b/" + c.Path + "\n" + c.Hunks
}

// Lines counts the lines that the diff adds and removes.
func (c Change) Lines() (added, removed int) {
	return strings.Count(c.Hunks, "\n+"), strings.Count(c.Hunks, "\n-")
}

// reverse turns the content of version To into that of From. It reports false for any other content.
func (c Change) reverse(after []byte) (before []byte, ok bool) {
	if Version(after) != c.To {
		return nil, false
	}
	copied := 0
	for _, splice := range c.Splices {
		before = append(append(before, after[copied:splice.At]...), splice.Old...)
		copied = splice.At + splice.Length
	}
	return append(before, after[copied:]...), true
}

func splices(before, after string) (found []Splice) {
	for _, edit := range udiff.Lines(after, before) {
		now, old := after[edit.Start:edit.End], edit.New
		head, tail := commonEnds(now, old)
		found = append(found, Splice{At: edit.Start + head, Length: len(now) - head - tail, Old: []byte(old[head : len(old)-tail])})
	}
	return found
}

func hunks(before, after string) string {
	head, tail := commonEnds(before, after)
	start, end := abridged(before[:head]), abridged(before[len(before)-tail:])
	diff := udiff.Unified("", "", start+before[head:len(before)-tail]+end, start+after[head:len(after)-tail]+end)
	return strings.ToValidUTF8(strings.TrimPrefix(diff, "--- \n+++ \n"), "\uFFFD")
}

// abridged takes the middle out of very long lines, such as a minified file's only one.
func abridged(text string) string {
	const keptAtEachEnd = 500
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		if len(line) > 3*keptAtEachEnd {
			lines[i] = line[:keptAtEachEnd] + " … " + line[len(line)-keptAtEachEnd:]
		}
	}
	return strings.Join(lines, "")
}

// commonEnds measures what a and b share at their start and, beyond that, at their end.
func commonEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
