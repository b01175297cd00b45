package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// Scan calls visit, concurrently, with each of the given files that is text, not secret and inside the workspace.
// The text has LF endings and no BOM, and is valid only until visit returns. Files over MaxScanSize are left out.
func (w *Workspace) Scan(ctx context.Context, paths []string, visit func(path string, text []byte)) error {
	_, err := w.ScanRaw(ctx, w.root, paths, MaxScanSize, func(i int, raw []byte) { visit(paths[i], Plain(raw)) })
	return err
}

var scanBuffers = sync.Pool{New: func() any { return new([]byte) }}

// ScanRaw is Scan for the exact bytes of files that lie in the workspace or in alsoIn, each given to visit by its
// index. It counts those over the limit.
func (w *Workspace) ScanRaw(ctx context.Context, alsoIn string, names []string, limit int64, visit func(i int, raw []byte)) (tooLarge int, err error) {
	var skipped atomic.Int64
	folders := realFolders{w: w, alsoIn: alsoIn}
	err = inParallel(ctx, len(names), func(i int) {
		buffer := scanBuffers.Get().(*[]byte)
		defer scanBuffers.Put(buffer)
		read := func(name string) ([]byte, error) {
			dir, base := filepath.Split(name)
			in := folders.find(dir)
			if !in.allowed || w.secret(in.name+base) {
				return nil, fs.ErrPermission
			}
			return readTextInto(*buffer, in.abs+base, limit)
		}
		raw, err := read(names[i])
		if errors.Is(err, ErrSpecial) {
			if link, linkErr := w.Resolve(names[i]); linkErr == nil {
				raw, err = read(link.Abs)
			}
		}
		switch {
		case err == nil:
			visit(i, raw)
			*buffer = raw
		case errors.Is(err, ErrTooLarge):
			skipped.Add(1)
		}
	})
	return int(skipped.Load()), err
}

// realFolders remembers where the folders of a scan lead.
type realFolders struct {
	w      *Workspace
	alsoIn string
	known  sync.Map
}

// realFolder is free of symlinks. A file's own name can be appended to abs, and to name.
type realFolder struct {
	abs, name string
	allowed   bool
}

func (r *realFolders) find(dir string) *realFolder {
	if found, known := r.known.Load(dir); known {
		return found.(*realFolder)
	}
	abs, err := r.resolve(dir)
	found := &realFolder{
		abs: strings.TrimSuffix(abs, separator) + separator, name: strings.TrimPrefix(r.w.name(abs)+"/", "./"),
		allowed: err == nil && (Contains(r.w.root, abs) || Contains(r.alsoIn, abs)),
	}
	r.known.Store(dir, found)
	return found
}

// resolve builds on the folder above, so that each costs one look at the disk however deep it lies.
func (r *realFolders) resolve(dir string) (string, error) {
	if dir == "" {
		return r.w.root, nil
	} else if filepath.IsAbs(dir) {
		return filepath.EvalSymlinks(dir)
	}
	parent, base := filepath.Split(dir[:len(dir)-1])
	above := r.find(parent)
	if !above.allowed {
		return filepath.EvalSymlinks(r.w.abs(dir))
	}
	abs := filepath.Join(above.abs, base)
	if info, err := os.Lstat(abs); err == nil && info.Mode().Type() == fs.ModeDir {
		return abs, nil
	}
	return filepath.EvalSymlinks(abs)
}
