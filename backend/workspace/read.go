package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

const (
	// MaxFileSize is the largest file that can be read, searched or changed.
	MaxFileSize = 32 << 20
	// MaxScanSize is the largest file that Scan visits. Larger text is data or generated code.
	MaxScanSize = 1 << 20
)

// The reasons why a path holds no text. Each completes a sentence that starts with the path.
var (
	ErrMissing  = errors.New("does not exist")
	ErrFolder   = errors.New("is a folder")
	ErrSpecial  = errors.New("is a device, pipe or socket, not a file")
	ErrBinary   = errors.New("is a binary file, not text")
	ErrTooLarge = errors.New("is too large")
)

// Version identifies a file's content.
func Version(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:12])
}

// Read returns the bytes of a text file of at most limit bytes. The caller has judged whether it may.
func (p Path) Read(limit int64) ([]byte, error) {
	raw, err := readText(p.Abs, limit)
	switch {
	case err == nil:
		return raw, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s %w.", p.Name, ErrMissing)
	case errors.Is(err, ErrTooLarge):
		return nil, fmt.Errorf("%s %w: the limit is %d MB.", p.Name, err, limit>>20)
	case errors.Is(err, ErrFolder), errors.Is(err, ErrSpecial), errors.Is(err, ErrBinary):
		return nil, fmt.Errorf("%s %w.", p.Name, err)
	default:
		return nil, fmt.Errorf("%s cannot be read: %w.", p.Name, cause(err))
	}
}

// readText never follows a final symlink, and never blocks.
func readText(abs string, limit int64) ([]byte, error) { return readTextInto(nil, abs, limit) }

// readTextInto is readText into the space of a buffer, as far as that goes.
func readTextInto(buffer []byte, abs string, limit int64) ([]byte, error) {
	const firstRead = 64 << 10 // enough for most files, and all that is read of a binary one
	file, size, err := openPlain(abs)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := buffer[:0]
	for want := int(min(size+1, firstRead)); ; want = max(int(size)+1-len(content), bytes.MinRead) {
		content = slices.Grow(content, want)
		n, err := file.Read(content[len(content) : len(content)+want])
		content = content[:len(content)+n]
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case len(content)-n < sniffLength && isBinary(content):
			return nil, ErrBinary
		case max(size, int64(len(content))) > limit:
			return nil, ErrTooLarge
		case n == 0 || n < want && int64(len(content)) == size:
			return content, nil
		}
	}
}
