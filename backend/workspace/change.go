package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
)

// ErrChanged completes a sentence about a file that is no longer what a change expects.
var ErrChanged = errors.New("has changed since it was read")

// Change is one file's content before and after a call. It is stored in run logs, so its JSON form is permanent.
type Change struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Before  []byte `json:"before,omitempty"`
	After   []byte `json:"after,omitempty"`
}

// Diff is the change as a unified diff.
func (c Change) Diff() string {
	from := "a/" + c.Path
	if c.Created {
		from = "/dev/null"
	}
	return strings.ToValidUTF8(udiff.Unified(from, "b/"+c.Path, Text(c.Before), Text(c.After)), "\uFFFD")
}

// Lines counts the lines that the diff adds and removes.
func (c Change) Lines() (added, removed int) {
	_, hunks, _ := strings.Cut(c.Diff(), "\n@@")
	return strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
}

// Apply makes the change in one step, keeping the file's mode and owner. It fails with ErrChanged unless the file
// is exactly as the change expects, so of two runs that change one file from the same start, one is refused.
func (w *Workspace) Apply(change Change) error {
	return w.swap(change.Path, state{!change.Created, change.Before}, state{true, change.After})
}

// Undo reverts the changes, given oldest first. A file that was edited since is left alone and returned in kept.
func (w *Workspace) Undo(changes []Change) (kept []string, err error) {
	byFile := map[string][]Change{}
	for _, change := range changes {
		byFile[change.Path] = append(byFile[change.Path], change)
	}
	for name, history := range byFile {
		if failure := w.revert(name, history); errors.Is(failure, ErrChanged) {
			kept = append(kept, name)
		} else {
			err = errors.Join(err, failure)
		}
	}
	slices.Sort(kept)
	return kept, err
}

func (w *Workspace) revert(name string, history []Change) error {
	for i, change := range history[1:] {
		if change.Created || !bytes.Equal(change.Before, history[i].After) {
			return ErrChanged // Someone else edited the file between two of the changes.
		}
	}
	first, last := history[0], history[len(history)-1]
	original := state{!first.Created, first.Before}
	if original.holdsAt(w.abs(name)) {
		return nil
	}
	return w.swap(name, state{true, last.After}, original)
}

type state struct {
	exists  bool
	content []byte
}

func (s state) holdsAt(abs string) bool {
	raw, err := readText(abs, int64(len(s.content)))
	if s.exists {
		return err == nil && bytes.Equal(raw, s.content)
	}
	return errors.Is(err, fs.ErrNotExist)
}

// fileLocks are shared by all workspaces, since two chats may reach one file from different roots.
var (
	fileLocks    [64]sync.Mutex
	fileLockSeed = maphash.MakeSeed()
)

func (w *Workspace) swap(name string, from, to state) error {
	abs := w.abs(name)
	lock := &fileLocks[maphash.String(fileLockSeed, strings.ToLower(abs))%uint64(len(fileLocks))]
	lock.Lock()
	defer lock.Unlock()

	// A symlink that has appeared on the way would lead somewhere that nobody approved.
	if now, err := w.Resolve(abs); err != nil || !now.Inside || now.Name != name || !from.holdsAt(abs) {
		return fmt.Errorf("%s %w.", name, ErrChanged)
	}
	root, err := os.OpenRoot(w.root)
	if err == nil {
		defer func() { _ = root.Close() }()
		if to.exists {
			err = replaceFile(root, filepath.FromSlash(name), to.content)
		} else {
			err = root.Remove(filepath.FromSlash(name))
		}
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w.", name, cause(err))
	}
	return nil
}

// replaceFile writes beside the file and renames, so that a crash leaves the old content or the new.
func replaceFile(root *os.Root, name string, content []byte) error {
	mode := fs.FileMode(0o666)
	old, err := root.Stat(name)
	if err == nil {
		mode = old.Mode()
	}
	if mode&0o200 == 0 {
		return errors.New("it is marked read-only")
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	temporary := filepath.Join(filepath.Dir(name), ".drover-"+rand.Text()+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if old != nil {
		keepOwner(file, old)
		err = errors.Join(err, file.Chmod(mode))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}
