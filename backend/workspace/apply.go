package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"drover/backend/atomicfile"
)

// ErrChanged completes a sentence about a file that is no longer what a change expects.
var ErrChanged = errors.New("has changed since it was read")

// File is what a path holds at one moment. The zero value is no file.
type File struct {
	Exists bool
	// Content is the bytes, or where a symlink leads.
	Content []byte
	// Mode is fs.ModeSymlink, or the permissions, or zero for whichever the file has.
	Mode fs.FileMode
}

// IsLink reports whether the file is a symlink.
func (f File) IsLink() bool { return f.Mode == fs.ModeSymlink }

// IsText reports whether the file can be merged by lines.
func (f File) IsText() bool { return !f.IsLink() && bytes.IndexByte(f.Content, 0) < 0 }

// Same compares two files, apart from their permissions.
func (f File) Same(other File) bool {
	return f.Exists == other.Exists && f.IsLink() == other.IsLink() && bytes.Equal(f.Content, other.Content)
}

// Load reads a file of any kind. It follows no symlink: as to git, a path that leads through one holds no file, and
// neither does a folder.
func (w *Workspace) Load(name string) (File, error) {
	abs := w.abs(name)
	info, err := os.Lstat(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && (info.IsDir() || !w.isDirect(name)):
		return File{}, nil
	case err != nil:
		return File{}, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(abs)
		return File{true, []byte(target), fs.ModeSymlink}, err
	case !info.Mode().IsRegular():
		return File{}, ErrSpecial
	case info.Size() > MaxFileSize:
		return File{}, ErrTooLarge
	}
	content, err := os.ReadFile(abs)
	return File{true, content, info.Mode().Perm()}, err
}

func (w *Workspace) isDirect(name string) bool {
	dir := filepath.Dir(w.abs(name))
	resolved, err := followLinks(dir, maxLinks)
	return err == nil && resolved == dir && filepath.IsLocal(name)
}

// Apply writes the draft in one step, keeping the file's mode and owner. It fails with ErrChanged unless the file
// is exactly as the draft expects, so of two runs that change one file from the same start, one is refused.
func (w *Workspace) Apply(draft Draft) error {
	return w.Replace(draft.Path, File{Exists: !draft.Created, Content: draft.Before}, File{Exists: true, Content: draft.After})
}

// disk orders Drover's writes and its looks around commands. All workspaces share it, since two chats may reach one
// file from different roots.
var disk sync.Mutex

// Replace is Apply for a file of any kind. Removing a file also removes the folders that this leaves empty.
func (w *Workspace) Replace(name string, from, to File) error {
	disk.Lock()
	defer disk.Unlock()
	// A symlink that has appeared on the way would lead somewhere that nobody approved.
	if now, err := w.Load(name); err != nil || !now.Same(from) || !w.isDirect(name) {
		return fmt.Errorf("%s %w.", name, ErrChanged)
	}
	if err := w.put(filepath.FromSlash(name), from, to); err != nil {
		return fmt.Errorf("%s cannot be written: %w.", name, cause(err))
	}
	for _, watch := range watches {
		watch.excuse(w.abs(name), &from, to)
	}
	return nil
}

func (w *Workspace) put(name string, from, to File) error {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if from.Exists && (!to.Exists || from.IsLink() || to.IsLink()) {
		if err := root.Remove(name); err != nil {
			return err
		}
		from = File{}
	}
	switch {
	case !to.Exists:
		for dir := filepath.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
		return nil
	case to.IsLink():
		return cmp.Or(root.MkdirAll(filepath.Dir(name), 0o777), root.Symlink(string(to.Content), name))
	}
	if !from.Exists || !from.Same(to) {
		err = atomicfile.Write(w.root, name, to.Content, cmp.Or(to.Mode, 0o666)|0o200)
	}
	if err != nil || to.Mode == 0 {
		return err
	}
	return root.Chmod(name, to.Mode)
}
