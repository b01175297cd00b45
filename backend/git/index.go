package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// Entry is a file in the index.
type Entry struct {
	Blob string
	Mode fs.FileMode
	// Size, Written and Touched are the file's size, mtime and ctime when git last found it unchanged, or zero. The times
	// are in nanoseconds.
	Size, Written, Touched int64
}

var modes = map[string]fs.FileMode{"100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink}

// Index lists the tracked files whose blobs hold their content. So it leaves out submodules, and what a filter such as
// Git LFS stores in another form. Dir must be the root of the checkout.
func (c Checkout) Index(ctx context.Context) (map[string]Entry, error) {
	output, err := c.Run(ctx, "", "ls-files", "-z", "--stage", "--debug", "--", ":(attr:!filter !working-tree-encoding)")
	index := map[string]Entry{}
	for rest := string(output); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\x00")
		head, name, _ := strings.Cut(line, "\t")
		mode, head, _ := strings.Cut(head, " ")
		blob, _, _ := strings.Cut(head, " ")
		entry := Entry{Blob: blob, Mode: modes[mode]}
		for strings.HasPrefix(rest, "  ") {
			line, rest, _ = strings.Cut(rest[2:], "\n")
			entry.read(line)
		}
		if entry.Mode != 0 {
			index[name] = entry
		}
	}
	return index, err
}

// read takes in one line of --debug. One that it does not understand only costs time, since the file then counts as edited.
func (e *Entry) read(line string) {
	number := func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	key, value, _ := strings.Cut(line, ": ")
	value, _, _ = strings.Cut(value, "\t")
	whole, nanoseconds, _ := strings.Cut(value, ":")
	switch key {
	case "ctime":
		e.Touched = number(whole)*1e9 + number(nanoseconds)
	case "mtime":
		e.Written = number(whole)*1e9 + number(nanoseconds)
	case "size":
		e.Size = number(whole)
	}
}

// Holds reports whether the entry's blob is exactly this content.
func (e Entry) Holds(content []byte) bool {
	hash := sha1.New()
	if len(e.Blob) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == e.Blob
}

// Blobs returns the content of those of the blobs that the repository has.
func (c Checkout) Blobs(ctx context.Context, ids []string) (map[string][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rest, err := c.Run(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch", "--buffer")
	blobs := map[string][]byte{}
	for len(rest) > 0 {
		var header []byte
		header, rest, _ = bytes.Cut(rest, []byte("\n"))
		var id string
		var size int
		if _, err := fmt.Sscanf(string(header), "%s blob %d", &id, &size); err == nil && size < len(rest) {
			blobs[id], rest = rest[:size:size], rest[size+1:]
		}
	}
	return blobs, err
}
