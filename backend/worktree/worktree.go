// Package worktree gives a subagent a git worktree of a project as it is now, and merges the changes back.
//
// Each lives in HOME/worktrees/CHAT/RUN, which holds the checkout, a manifest, and a git folder of Drover's own whose
// index is the base: the files as they were copied. The user's repository gains only git's record of the worktree.
package worktree

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"drover/backend/git"
	"drover/backend/workspace"
)

const (
	manifestName = "worktree.json"
	storeName    = "base.git"
	// checkouts holds the checkout, under the project's own name.
	checkouts = "tree"
)

// Worktree is a copy of a project for one run.
type Worktree struct {
	dir string
	// Origin is the user's folder. It lies in Repository, all of which was copied.
	Origin     string `json:"origin"`
	Repository string `json:"repository"`
	// Dependencies are the installed ones that the copy links to, relative to Repository.
	Dependencies []string `json:"dependencies,omitempty"`
	Bytes        int64    `json:"bytes"`
}

func topOf(home string) string {
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	return filepath.Join(home, "worktrees")
}

// Find returns a run's worktree, if it has a complete one.
func Find(home, chat, run string) (*Worktree, bool) {
	return load(filepath.Join(topOf(home), chat, run))
}

// Holding returns the worktree in which a folder lies, given by its resolved path.
func Holding(home, folder string) (*Worktree, bool) {
	rel, _ := filepath.Rel(topOf(home), folder)
	parts := strings.Split(filepath.ToSlash(rel), "/")
	if !filepath.IsLocal(rel) || len(parts) < 3 {
		return nil, false
	}
	return Find(home, parts[0], parts[1])
}

func load(dir string) (*Worktree, bool) {
	t := &Worktree{dir: dir}
	manifest, err := os.ReadFile(filepath.Join(dir, manifestName))
	return t, err == nil && json.Unmarshal(manifest, t) == nil
}

func (t *Worktree) root() string { return filepath.Join(t.dir, checkouts, filepath.Base(t.Repository)) }

func (t *Worktree) base() git.Checkout {
	return git.Checkout{Dir: t.root(), Store: filepath.Join(t.dir, storeName)}
}

// Counterpart is the copy of a folder of the user's repository.
func (t *Worktree) Counterpart(folder string) string {
	return filepath.Join(t.root(), strings.TrimPrefix(folder, t.Repository))
}

// Borrowed lists the folders of the user's that a command must see, read-only, to use the dependencies. One that has
// become a symlink is left out, since it could lead anywhere.
func (t *Worktree) Borrowed() (folders []string) {
	for _, name := range t.Dependencies {
		folder := filepath.Join(t.Repository, name)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved == folder {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Remove deletes a run's worktree, also a half-made one, and the repository's record of it.
func Remove(home, chat, run string) error {
	dir := filepath.Join(topOf(home), chat, run)
	entries, _ := os.ReadDir(filepath.Join(dir, checkouts))
	for _, entry := range entries {
		unregister(filepath.Join(dir, checkouts, entry.Name()))
	}
	_ = os.Remove(filepath.Join(dir, manifestName))
	err := os.RemoveAll(dir)
	if err != nil {
		unlock(dir)
		err = os.RemoveAll(dir)
	}
	_ = os.Remove(filepath.Dir(dir)) // only if it was the chat's last
	return err
}

// unregister stands in for "git worktree prune", which would also forget the user's own worktrees on absent disks.
func unregister(root string) {
	repository, found := workspace.FindRepository(root)
	pointer, _ := os.ReadFile(filepath.Join(repository.GitDir, "gitdir"))
	target := filepath.FromSlash(strings.TrimSpace(string(pointer)))
	if !filepath.IsAbs(target) {
		target = filepath.Join(repository.GitDir, target)
	}
	if found && target == filepath.Join(root, ".git") && filepath.Dir(repository.GitDir) == filepath.Join(repository.CommonDir, "worktrees") {
		_ = os.RemoveAll(repository.GitDir) // Git prunes it in time if this fails.
		_ = os.Remove(filepath.Dir(repository.GitDir))
	}
}

// unlock lets the folders that a build left read-only be emptied.
func unlock(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
}

// Sweep removes the worktrees of the chats that no longer exist.
func Sweep(home string, exists func(chat string) bool) (err error) {
	for _, dir := range all(home) {
		if chat := filepath.Base(filepath.Dir(dir)); !exists(chat) {
			err = errors.Join(err, Remove(home, chat, filepath.Base(dir)))
		}
	}
	return err
}

func all(home string) (dirs []string) {
	top := topOf(home)
	names, _ := fs.Glob(os.DirFS(top), "*/*")
	for _, name := range names {
		dirs = append(dirs, filepath.Join(top, name))
	}
	return dirs
}
