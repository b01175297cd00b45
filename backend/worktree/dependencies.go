package worktree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/git"
)

var (
	installFolders = []string{"node_modules", "bower_components", ".venv", "venv", "vendor", ".bundle", "Pods", "deps"}
	// buildCaches are written by tools as they run, so a worktree starts its own.
	buildCaches = []string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}
)

// findDependencies lists the untracked folders that a package manager filled. Of the names that could also be a
// person's own folder, only those count that git ignores.
func findDependencies(ctx context.Context, source git.Checkout) (found []string, err error) {
	ignored, err := source.List(ctx, "--others", "--ignored", "--directory", "--exclude-standard", "--exclude=node_modules/", "--exclude=.venv/")
	for _, name := range ignored {
		name = strings.TrimSuffix(name, "/")
		info, statErr := os.Stat(filepath.Join(source.Dir, name))
		if slices.Contains(installFolders, path.Base(name)) && statErr == nil && info.IsDir() && !isBelow(found, name) {
			found = append(found, name)
		}
	}
	return found, err
}

func isBelow(folders []string, name string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func (t *Worktree) isDependency(name string) bool { return isBelow(t.Dependencies, name) }

// linkDependencies keeps in Dependencies those that it could link to. Windows allows symlinks only in developer mode.
func (t *Worktree) linkDependencies() {
	t.Dependencies = slices.DeleteFunc(t.Dependencies, func(name string) bool {
		from, to := filepath.Join(t.Repository, name), filepath.Join(t.root(), name)
		if mirror(from, to) == nil {
			return false
		}
		_ = os.RemoveAll(to)
		return true
	})
}

// mirror makes a real folder of links, in place of one link to the folder. So installing a package changes only the
// worktree, and a relative link, as to another package of a monorepo, leads to the worktree's copy.
func mirror(from, to string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.MkdirAll(to, 0o777)
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		switch {
		case err != nil || slices.Contains(buildCaches, entry.Name()):
		case entry.Type()&^fs.ModeSymlink == 0:
			err = copyFile(source, target)
		case entry.Name() == ".bin" || strings.HasPrefix(entry.Name(), "@"):
			err = mirror(source, target)
		default:
			err = os.Symlink(source, target)
		}
	}
	return err
}
