package workspace

import (
	"cmp"
	"io/fs"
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
	Deleted bool   `json:"deleted,omitempty"`
	// From and To are the file's versions. A created file has no From, and a deleted one no To.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	// Hunks is the unified diff of the text, without its header. It is for reading.
	Hunks string `json:"hunks,omitempty"`
	// Splices is the difference of the bytes, in order. It is for undoing.
	Splices []Splice `json:"splices,omitempty"`
	// FromMode and ToMode are as in File. They are left out where the permissions stayed.
	FromMode fs.FileMode `json:"from_mode,omitempty"`
	ToMode   fs.FileMode `json:"to_mode,omitempty"`
	// Lost says why the change cannot be undone, and Doubt why someone else may have made it.
	Lost  string `json:"lost,omitempty"`
	Doubt string `json:"doubt,omitempty"`
}

// Splice says that Length bytes of the changed file, from offset At, took the place of Old.
type Splice struct {
	At     int    `json:"at"`
	Length int    `json:"length"`
	Old    []byte `json:"old,omitempty"`
}

// Change works out the draft's difference.
func (d Draft) Change() Change {
	return Between(d.Path, File{Exists: !d.Created, Content: d.Before}, File{Exists: true, Content: d.After})
}

// Between works out the difference between two states of a file. That of a binary file has no Hunks.
func Between(path string, before, after File) Change {
	change := Change{Path: path, Created: !before.Exists, Deleted: !after.Exists, From: before.version(), To: after.version()}
	if !isBinary(before.Content) && !isBinary(after.Content) {
		change.Hunks = hunks(Text(before.Content), Text(after.Content))
	}
	if before.Exists {
		change.Splices = splices(string(before.Content), string(after.Content))
	}
	if before.Mode != after.Mode || after.IsLink() {
		change.FromMode, change.ToMode = before.Mode, after.Mode
	}
	return change
}

func (f File) version() string {
	if !f.Exists {
		return ""
	}
	return Version(f.Content)
}

// Diff is the change as a unified diff. A very long line may be shortened, but only where it did not change.
func (c Change) Diff() string {
	if c.Hunks == "" {
		return ""
	}
	from, to := "a/"+c.Path, "b/"+c.Path
	if c.Created {
		from = "/dev/null"
	} else if c.Deleted {
		to = "/dev/null"
	}
	return "--- " + from + "\n+++ " + to + "\n" + c.Hunks
}

// Lines counts the lines that the diff adds and removes.
func (c Change) Lines() (added, removed int) {
	return strings.Count(c.Hunks, "\n+"), strings.Count(c.Hunks, "\n-")
}

// startsFrom reports whether the file is as it was before the change.
func (c Change) startsFrom(file File) bool {
	return file.Exists != c.Created && file.version() == c.From && (c.FromMode == 0 || c.FromMode == file.Mode)
}

// reverse turns the file as the change left it into what it was before. It reports false for any other file.
func (c Change) reverse(after File) (before File, ok bool) {
	if c.Lost != "" || after.version() != c.To || after.IsLink() != (c.ToMode == fs.ModeSymlink) {
		return File{}, false
	}
	if c.Created {
		return File{}, true
	}
	before, copied := File{Exists: true, Mode: cmp.Or(c.FromMode, after.Mode)}, 0
	for _, splice := range c.Splices {
		before.Content = append(append(before.Content, after.Content[copied:splice.At]...), splice.Old...)
		copied = splice.At + splice.Length
	}
	before.Content = append(before.Content, after.Content[copied:]...)
	return before, true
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
