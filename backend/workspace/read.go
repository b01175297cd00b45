package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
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

// readText never follows a final symlink, and never opens what could block.
func readText(abs string, limit int64) ([]byte, error) {
	info, err := os.Lstat(abs)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, ErrFolder
	case !info.Mode().IsRegular():
		return nil, ErrSpecial
	}
	file, err := os.Open(abs)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info.Size() > sniffLength {
		head := make([]byte, sniffLength)
		if n, _ := file.ReadAt(head, 0); isBinary(head[:n]) {
			return nil, ErrBinary
		}
	}
	if info.Size() > limit {
		return nil, ErrTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	switch {
	case int64(content.Len()) > limit:
		return nil, ErrTooLarge
	case isBinary(content.Bytes()):
		return nil, ErrBinary
	}
	return content.Bytes(), nil
}

// Scan calls visit, concurrently, with each of the given files that is text, not secret and inside the workspace.
// The text has LF endings and no BOM. Files over MaxScanSize are left out.
func (w *Workspace) Scan(ctx context.Context, paths []string, visit func(path string, text []byte)) error {
	_, err := w.ScanRaw(ctx, w.root, paths, MaxScanSize, func(path string, raw []byte) { visit(path, plain(raw)) })
	return err
}

// ScanRaw is Scan for the exact bytes of files that lie in the workspace or in alsoIn. It counts those over the limit.
func (w *Workspace) ScanRaw(ctx context.Context, alsoIn string, names []string, limit int64, visit func(name string, raw []byte)) (tooLarge int, err error) {
	var (
		realFolders sync.Map
		skipped     atomic.Int64
	)
	read := func(abs string) ([]byte, error) {
		if w.secret(w.name(abs)) || !Contains(w.root, abs) && !Contains(alsoIn, abs) {
			return nil, fs.ErrPermission
		}
		return readText(abs, limit)
	}
	err = inParallel(ctx, len(names), func(i int) {
		abs := names[i]
		if !filepath.IsAbs(abs) {
			abs = w.abs(abs)
		}
		dir, base := filepath.Split(abs)
		realDir, known := realFolders.Load(dir)
		if !known {
			realDir, _ = filepath.EvalSymlinks(dir)
			realFolders.Store(dir, realDir)
		}
		raw, err := read(filepath.Join(realDir.(string), base))
		if errors.Is(err, ErrSpecial) {
			target, _ := filepath.EvalSymlinks(abs)
			raw, err = read(target)
		}
		switch {
		case err == nil:
			visit(names[i], raw)
		case errors.Is(err, ErrTooLarge):
			skipped.Add(1)
		}
	})
	return int(skipped.Load()), err
}
