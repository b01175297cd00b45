package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"drover/backend/atomicfile"
)

// ErrChanged completes a sentence about a file that is no longer what a change expects.
var ErrChanged = errors.New("has changed since it was read")

// Apply writes the draft in one step, keeping the file's mode and owner. It fails with ErrChanged unless the file
// is exactly as the draft expects, so of two runs that change one file from the same start, one is refused.
func (w *Workspace) Apply(draft Draft) error {
	return w.swap(draft.Path, state{!draft.Created, draft.Before}, state{true, draft.After})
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
	first := history[0]
	current, err := readText(w.abs(name), MaxFileSize)
	switch {
	case first.Created && errors.Is(err, fs.ErrNotExist), err == nil && Version(current) == first.From:
		return nil
	case err != nil:
		return ErrChanged
	}
	earlier := state{true, current}
	for _, change := range slices.Backward(history) {
		content, ok := change.reverse(earlier.content)
		if !ok || !earlier.exists {
			return ErrChanged // Someone else edited or removed the file after this change.
		}
		earlier = state{!change.Created, content}
	}
	return w.swap(name, state{true, current}, earlier)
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

func (w *Workspace) swap(name string, from, to state) (err error) {
	abs := w.abs(name)
	lock := &fileLocks[maphash.String(fileLockSeed, strings.ToLower(abs))%uint64(len(fileLocks))]
	lock.Lock()
	defer lock.Unlock()

	// A symlink that has appeared on the way would lead somewhere that nobody approved.
	if now, err := w.Resolve(abs); err != nil || !now.Inside || now.Name != name || !from.holdsAt(abs) {
		return fmt.Errorf("%s %w.", name, ErrChanged)
	}
	if to.exists {
		err = atomicfile.Write(w.root, filepath.FromSlash(name), to.content, 0o666)
	} else {
		err = w.remove(filepath.FromSlash(name))
	}
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w.", name, cause(err))
	}
	return nil
}

func (w *Workspace) remove(name string) error {
	root, err := os.OpenRoot(w.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return root.Remove(name)
}
