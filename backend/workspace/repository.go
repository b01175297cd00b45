package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// Repository locates a git checkout, by absolute paths.
type Repository struct {
	Root string
	// GitDir holds this checkout's index, and CommonDir the history. They differ in a linked worktree.
	GitDir, CommonDir string
}

// FindRepository finds the checkout that holds dir, without running git.
func FindRepository(dir string) (Repository, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if dotGit := filepath.Join(dir, ".git"); exists(dotGit) {
			gitDir := pointedTo(dotGit, "gitdir:", dotGit)
			return Repository{dir, gitDir, pointedTo(filepath.Join(gitDir, "commondir"), "", gitDir)}, true
		}
		if filepath.Dir(dir) == dir {
			return Repository{}, false
		}
	}
}

// pointedTo reads one of git's files that name a folder, or returns fallback if there is no such file.
func pointedTo(file, prefix, fallback string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return fallback
	}
	raw, _ := os.ReadFile(file)
	target := strings.TrimSpace(strings.TrimPrefix(string(raw), prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	// The file is the project's own, so it is believed only if it leads to a git folder.
	if target, err := filepath.EvalSymlinks(target); err == nil && exists(filepath.Join(target, "HEAD")) {
		return target
	}
	return fallback
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Repository finds the workspace's checkout. One of the user's whole home does not count, since it is not the project's.
func (w *Workspace) Repository() (Repository, bool) {
	repository, found := FindRepository(w.root)
	if !found || repository.Root == w.root {
		return repository, found
	}
	_, isProject := Default(repository.Root)
	return repository, isProject
}
