package sandbox

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/workspace"
)

// Irreplaceable returns those of the existing paths whose loss would lose work. That is all of them, except a file that
// git holds as it is now, and build output that git wholly ignores. Where git cannot say, a path is irreplaceable.
func Irreplaceable(ctx context.Context, command Command, paths []string) (irreplaceable []string) {
	byRepository := map[workspace.Repository][]string{}
	for _, path := range paths {
		if repository, found := visibleRepository(filepath.Dir(path)); found && !isCheckout(path) {
			byRepository[repository] = append(byRepository[repository], path)
		} else {
			irreplaceable = append(irreplaceable, path)
		}
	}
	if len(byRepository) == 0 {
		return irreplaceable
	}
	command.Access = ReadOnly
	l, _, err := arrange(ctx, command)
	if l.scratch != "" {
		defer os.RemoveAll(l.scratch)
	}
	if err != nil {
		return paths
	}
	for repository, paths := range byRepository {
		irreplaceable = append(irreplaceable, l.irreplaceableIn(ctx, repository, paths)...)
	}
	slices.Sort(irreplaceable)
	return irreplaceable
}

func isCheckout(path string) bool { return len(existing(filepath.Join(path, ".git"))) > 0 }

// irreplaceableIn ignores letter case, as the disk may.
func (l layout) irreplaceableIn(ctx context.Context, repository workspace.Repository, paths []string) []string {
	if !workspace.Contains(l.dir, repository.Root) && l.git(ctx, repository, io.Discard, `--no-literal-pathspecs check-ignore -q --no-index -- "$1"`, l.dir) {
		return paths // To ignore a whole project does not make it build output.
	}
	nameOf := func(path string) string {
		return filepath.ToSlash(strings.TrimPrefix(path, repository.Root+string(filepath.Separator)))
	}
	var pathspecs []string
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(literal,icase)"+nameOf(path))
	}
	var listing bytes.Buffer
	if !l.git(ctx, repository, &listing, `--no-literal-pathspecs ls-files -z -v --cached --modified --others --exclude-standard -- "$@"`, pathspecs...) {
		return paths
	}
	// Every tracked file has an entry. Its tag is H, unless git was told not to watch it. An edited one has a second entry.
	listed := map[string]bool{}
	for entry := range strings.SplitSeq(listing.String(), "\x00") {
		tag, name, _ := strings.Cut(entry, " ")
		name = strings.ToLower(strings.TrimSuffix(name, "/"))
		listed[name] = listed[name] || tag != "H"
		for i := range name {
			if name[i] == '/' {
				listed[name[:i]] = true
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		holdsWork, known := listed[strings.ToLower(nameOf(path))]
		if !known {
			return workspace.IsGenerated(nameOf(path))
		}
		return !holdsWork && !isFolder(path)
	})
}
