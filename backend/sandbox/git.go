package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"drover/backend/workspace"
)

func visibleRepository(dir string) (workspace.Repository, bool) {
	folder, err := workspace.Open(dir)
	if err != nil {
		return workspace.Repository{}, false
	}
	return folder.Repository()
}

// aroundWorkspace returns what git needs from outside root, when that is a subfolder or a linked worktree.
func aroundWorkspace(repository workspace.Repository, root string) []string {
	needed := []string{filepath.Join(repository.Root, ".git"), repository.GitDir, repository.CommonDir}
	for dir := root; dir != repository.Root; {
		dir = filepath.Dir(dir)
		for _, name := range []string{".gitignore", ".gitattributes"} {
			if isPlainFile(filepath.Join(dir, name)) {
				needed = append(needed, filepath.Join(dir, name))
			}
		}
	}
	return outermost(slices.DeleteFunc(existing(needed...), func(path string) bool { return workspace.Contains(root, path) }))
}

// hideFromGit hides the secrets without misleading git, which would take a hidden file for an edited or deleted one,
// print its content in a diff and commit the loss.
//
// A command that cannot write to .git gets a copy of the index that marks what is hidden as not checked out.
// One that can must use the real index, so it sees the secrets that git tracks, and git is to ignore the others.
func (l *layout) hideFromGit(ctx context.Context, secrets []string, access Access) (ignored []string, err error) {
	unseen := map[workspace.Repository][]string{}
	for _, secret := range secrets {
		if repository, found := visibleRepository(filepath.Dir(secret)); found {
			unseen[repository] = append(unseen[repository], secret)
		}
	}
	if repository, found := visibleRepository(l.dir); found && repository.Root != l.project[0] {
		unseen[repository] = append(unseen[repository], repository.Root)
	}
	for repository, paths := range unseen {
		tracked := l.trackedAmong(ctx, repository, paths)
		if access == Unprotected {
			secrets = slices.DeleteFunc(secrets, func(secret string) bool { return slices.Contains(tracked, secret) })
			ignored = append(ignored, ignoreLines(repository, paths)...)
			continue
		}
		tracked = slices.DeleteFunc(tracked, func(path string) bool { return workspace.Contains(l.dir, path) && !anyContains(secrets, path) })
		if err := l.markNotCheckedOut(ctx, repository, tracked); err != nil {
			return nil, err
		}
	}
	l.hidden = append(l.hidden, secrets...)
	return ignored, nil
}

// git runs in the sandbox, because a repository's own configuration can start programs.
func (l layout) git(ctx context.Context, repository workspace.Repository, output io.Writer, script string, args ...string) bool {
	l.dir, l.network, l.projectWritable, l.indexesWritable = repository.Root, false, false, true
	l.environ = append(slices.Clip(l.environ), "GIT_LITERAL_PATHSPECS=1", "GIT_CONFIG_GLOBAL=/dev/null")
	script = "exec git -c core.fsmonitor=false -c core.splitIndex=false -c 'safe.directory=*' " + script + " 2>/dev/null"
	code, err := l.run(ctx, streams{output: output}, append([]string{"/bin/sh", "-c", script, "git"}, args...)...)
	return err == nil && code == 0
}

// trackings holds each repository's latest tracking, which saves most commands a second sandbox.
var trackings sync.Map

// tracking is which of some paths git tracks. It holds until git replaces its index.
type tracking struct {
	index          fs.FileInfo
	paths, tracked []string
}

func (l layout) trackedAmong(ctx context.Context, repository workspace.Repository, paths []string) (tracked []string) {
	index, err := os.Stat(filepath.Join(repository.GitDir, "index"))
	if err != nil {
		return nil
	}
	stored, _ := trackings.Load(repository)
	if last, known := stored.(tracking); known && os.SameFile(last.index, index) && last.index.Size() == index.Size() &&
		last.index.ModTime().Equal(index.ModTime()) && slices.Equal(last.paths, paths) {
		return slices.Clone(last.tracked)
	}
	var listing bytes.Buffer
	if l.git(ctx, repository, &listing, `ls-files -z -- "$@"`, paths...) {
		for name := range strings.FieldsFuncSeq(listing.String(), func(r rune) bool { return r == 0 }) {
			tracked = append(tracked, filepath.Join(repository.Root, name))
		}
		trackings.Store(repository, tracking{index, paths, slices.Clone(tracked)})
	}
	return tracked
}

func (l *layout) markNotCheckedOut(ctx context.Context, repository workspace.Repository, paths []string) error {
	if len(paths) == 0 || runtime.GOOS != "linux" { // Seatbelt lets git see a hidden file's size and time, which is enough.
		return nil
	}
	index := filepath.Join(repository.GitDir, "index")
	standIn := filepath.Join(l.indexes(), rand.Text())
	info, err := os.Stat(index)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(index)
	if err != nil {
		return err
	}
	// Git compares the index's time with the files' to notice an edit made in the same instant.
	err = errors.Join(os.WriteFile(standIn, content, 0o600), os.Chtimes(standIn, info.ModTime(), info.ModTime()),
		os.WriteFile(standIn+".paths", []byte(strings.Join(paths, "\x00")), 0o600))
	if err != nil {
		return err
	}
	onCopy := *l
	onCopy.environ = append(slices.Clip(l.environ), "GIT_INDEX_FILE="+standIn)
	if onCopy.git(ctx, repository, io.Discard, `update-index --skip-worktree -z --stdin <"$1"`, standIn+".paths") && isPlainFile(standIn) {
		l.standIns[index] = standIn
	}
	return nil
}

// isPlainFile rules out a symlink, which a mount would follow.
func isPlainFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
