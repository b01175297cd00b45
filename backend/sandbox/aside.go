package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"drover/backend/workspace"
)

// SetAside is a protected path that a command created. A sandbox can only guard what exists already, so a new one
// is renamed, and has no effect until the user agrees to it.
type SetAside struct {
	// Path is where the command put it, and Now is where it is. Both are absolute.
	Path, Now string
}

// Restore puts it where the command did.
func (s SetAside) Restore() error {
	if _, err := os.Lstat(s.Path); err == nil {
		return fmt.Errorf("%s exists by now, so %s was left as it is.", s.Path, s.Now)
	}
	return os.Rename(s.Now, s.Path)
}

// identity stays the same when a path's folder is renamed, and changes when the path is replaced.
type identity struct {
	info fs.FileInfo
	link string
}

func identify(paths []string) (identities []identity) {
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			link, _ := os.Readlink(path)
			identities = append(identities, identity{info, link})
		}
	}
	return identities
}

func (a identity) is(b identity) bool { return os.SameFile(a.info, b.info) && a.link == b.link }

func setAsideNew(ctx context.Context, ws *workspace.Workspace, before []identity) (aside []SetAside, err error) {
	guarded, err := ws.Guarded(ctx)
	for _, path := range guarded.Protected {
		if now := identify([]string{path}); len(now) == 0 || slices.ContainsFunc(before, now[0].is) {
			continue
		}
		moved := path + ".unapproved"
		for n := 2; (workspace.Path{Abs: moved}).Exists(); n++ {
			moved = fmt.Sprint(path, ".unapproved", n)
		}
		if failure := os.Rename(path, moved); failure != nil {
			err = errors.Join(err, fmt.Errorf("The command created %s, which needs approval, and it could not be set aside: %w.", filepath.Base(path), failure))
			continue
		}
		aside = append(aside, SetAside{path, moved})
	}
	return aside, err
}
