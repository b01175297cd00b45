// Package document reads the small text and YAML files that people write by hand, and says where they are wrong.
package document

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 1 << 20

// Flaw is something wrong in a file. Reason is one or more whole sentences that end with the fix.
type Flaw struct {
	Path   string `json:"path"`
	Line   int    `json:"line" doc:"Zero when the flaw is with the whole file."`
	Reason string `json:"reason"`
}

func (f Flaw) Error() string {
	switch {
	case f.Path == "":
		return f.Reason
	case f.Line == 0:
		return fmt.Sprintf("%s: %s", f.Path, f.Reason)
	default:
		return fmt.Sprintf("%s, line %d: %s", f.Path, f.Line, f.Reason)
	}
}

// Flawf describes a flaw on a line of a file that In names later.
func Flawf(line int, format string, args ...any) Flaw {
	return Flaw{Line: line, Reason: fmt.Sprintf(format, args...)}
}

// In places an error in a file.
func In(path string, err error) Flaw {
	flaw, isFlaw := errors.AsType[Flaw](err)
	if !isFlaw {
		if onPath, ok := errors.AsType[*fs.PathError](err); ok {
			err = onPath.Err
		}
		flaw = Flawf(0, "It cannot be read (%v). Check that it exists and that you may open it.", err)
	}
	flaw.Path = path
	return flaw
}

// ReadBytes reads a regular file of at most MaxBytes, so that a pipe or a huge file cannot stall the caller.
func ReadBytes(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, Flawf(0, "This is not a regular file. Replace it with a text file.")
	case info.Size() > MaxBytes:
		return nil, Flawf(0, "The file is larger than 1 MB. Shorten it.")
	}
	return os.ReadFile(path)
}

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a file's text with no byte order mark, and with line feeds for line endings.
func Read(path string) (string, error) {
	raw, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	return Plain(string(text)), err
}

// Plain is text with no byte order mark, and with line feeds for line endings.
func Plain(text string) string {
	if text = strings.TrimPrefix(text, "\uFEFF"); strings.Contains(text, "\r") {
		return toLineFeeds.Replace(text)
	}
	return text
}

// ReadOptional is Read, with a missing file taken for an empty one.
func ReadOptional(path string) (string, error) {
	text, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}
