// Package workspace is the folder that a chat works in: its boundary, its files, and changes to them.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Workspace is an open folder. It is safe for concurrent use.
type Workspace struct {
	root          string
	rootProtected bool
	// home is Drover's home, where that lies inside root.
	home string
	// hidden and frozen are what the project's settings keep from agents.
	hidden, frozen ignoreRules
}

// Open checks that dir is a folder and resolves its symlinks. A leading ~ is the user's home.
func Open(dir string) (*Workspace, error) {
	if strings.TrimSpace(dir) == "" {
		return nil, errors.New("No folder was given. Choose the folder to work in.")
	}
	root, err := filepath.Abs(expandHome(dir))
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(root)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("The folder %s does not exist. Check the path, or choose another folder.", dir)
	case err != nil:
		return nil, fmt.Errorf("The folder %s cannot be opened: %w.", dir, cause(err))
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file. Choose the folder that holds it.", dir)
	}
	return &Workspace{root: root, rootProtected: isProtectedRoot(root)}, nil
}

// Default returns dir, resolved, if a client may work there without being told to. The user's home, the folders
// above it and the root of a disk hold far more than a project, so they must be chosen on purpose.
func Default(dir string) (string, bool) {
	w, err := Open(dir)
	if err != nil || filepath.Dir(w.root) == w.root {
		return "", false
	}
	if home, err := Open("~"); err == nil && Contains(w.root, home.root) {
		return "", false
	}
	return w.root, true
}

// Root is the folder's absolute path, free of symlinks.
func (w *Workspace) Root() string { return w.root }

// Guarding returns the same workspace with Drover's home, if that lies inside it, both secret and protected.
func (w *Workspace) Guarding(droverHome string) *Workspace {
	home, err := w.Resolve(droverHome)
	if droverHome == "" || err != nil || !home.Inside {
		return w
	}
	guarding := *w
	guarding.home = home.Abs
	return &guarding
}

// Path is a place on disk, which need not exist, as the workspace sees it.
type Path struct {
	// Abs is absolute and free of symlinks.
	Abs string
	// Name is slash-separated and relative to the root. Outside the workspace it is Abs.
	Name   string
	Inside bool
	// Secret marks keys and credentials. Protected marks what grants rights or runs later.
	// Both hold if they hold for the name that was asked for or for where it leads.
	Secret, Protected bool
	// Withheld marks what no approval lets an agent see or change, and Frozen what none lets it change.
	Withheld, Frozen bool
}

// Exists reports whether anything is there.
func (p Path) Exists() bool { return exists(p.Abs) }

// IsFolder reports whether a folder is there.
func (p Path) IsFolder() bool {
	info, err := os.Stat(p.Abs)
	return err == nil && info.IsDir()
}

// Resolve finds where a name leads, through every symlink. A relative name starts at the root.
func (w *Workspace) Resolve(name string) (Path, error) {
	asked := filepath.Clean(expandHome(name))
	if !filepath.IsAbs(asked) {
		asked = filepath.Join(w.root, asked)
	}
	abs, err := followLinks(asked, maxLinks)
	if err != nil {
		return Path{}, fmt.Errorf("The path %s cannot be used: %w.", name, cause(err))
	}
	path := Path{Abs: abs, Name: w.name(abs), Inside: Contains(w.root, abs)}
	isFolder := path.IsFolder()
	path.Withheld = w.Withholds(path.Name, isFolder) || w.Withholds(w.name(asked), isFolder)
	path.Frozen = path.Withheld || w.frozen.cover(path.Name, isFolder) || w.frozen.cover(w.name(asked), isFolder)
	if isFolder {
		path.Secret = w.secretFolder(path.Name) || w.secretFolder(w.name(asked))
	} else {
		path.Secret = w.secret(path.Name) || w.secret(w.name(asked))
	}
	path.Protected = path.Inside && (path.Frozen || w.protected(path.Name) || w.protected(w.name(asked)) || w.behindProtectedLink(abs))
	return path, nil
}

func (w *Workspace) name(abs string) string {
	if rel, err := filepath.Rel(w.root, abs); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return abs
}

func (w *Workspace) abs(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

// Contains reports whether the absolute path is dir or lies below it. It does not look at the disk.
func Contains(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

const maxLinks = 40

// followLinks is filepath.EvalSymlinks for a path whose end, or whose link's target, may not exist yet.
func followLinks(path string, budget int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	dir, err := followLinks(filepath.Dir(path), budget)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path, nil
	case budget == 0:
		return "", errors.New("it has too many links")
	case !filepath.IsAbs(target):
		target = filepath.Join(dir, target)
	}
	return followLinks(filepath.Clean(target), budget-1)
}

func expandHome(path string) string {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + path[1:]
}

// cause drops the system call and the path from an error, for a sentence that names the path already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
