package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"drover/backend/atomicfile"
	"drover/backend/git"
	"drover/backend/workspace"
)

// maxBytes bounds what is copied into all worktrees together.
const maxBytes = 4 << 30

// creating keeps to the bound, and keeps two runs that share a worktree from both making it.
var creating sync.Mutex

// Ensure returns a run's worktree, and first makes it from the folder if there is none.
func Ensure(ctx context.Context, home, chat, run string, folder *workspace.Workspace) (*Worktree, error) {
	creating.Lock()
	defer creating.Unlock()
	t, exists := Find(home, chat, run)
	if exists {
		return t, nil
	}
	repository, found := folder.Repository()
	if !found {
		return nil, fmt.Errorf("An isolated worktree needs git, and %s is not in a git repository. Run `git init` there and commit, or ask again without isolation.", folder.Root())
	}
	t.Origin, t.Repository = folder.Root(), repository.Root
	if err := cmp.Or(Remove(home, chat, run), t.create(ctx, home, repository)); err != nil {
		_ = Remove(home, chat, run) // The next attempt, or deleting the chat, tries again.
		return nil, fmt.Errorf("The worktree could not be made: %w. Put that right, or ask again without isolation.", err)
	}
	return t, nil
}

func (t *Worktree) create(ctx context.Context, home string, repository workspace.Repository) error {
	source := git.Checkout{Dir: t.Repository}
	names, err := t.survey(ctx, home)
	if err != nil {
		return err
	}
	head, err := source.Run(ctx, "", "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return errors.New("the repository has no commit yet")
	}
	if err := os.MkdirAll(filepath.Dir(t.root()), 0o700); err != nil {
		return err
	}
	// Git checks nothing out, since that would run the project's filters.
	commit := strings.TrimSpace(string(head))
	if _, err := source.Run(ctx, "", "worktree", "add", "--detach", "--no-checkout", t.root(), commit); err != nil {
		return err
	}
	if _, err := (git.Checkout{Dir: t.root()}).Run(ctx, "", "read-tree", commit); err != nil {
		return err
	}
	for _, name := range names {
		if err := cmp.Or(ctx.Err(), copyFile(filepath.Join(t.Repository, name), filepath.Join(t.root(), name))); err != nil {
			return err
		}
	}
	t.linkDependencies()
	if err := cmp.Or(os.MkdirAll(t.Counterpart(t.Origin), 0o777), t.makeStore(ctx, repository, commit), t.Settle(ctx, t.inOrigin(names))); err != nil {
		return err
	}
	manifest, _ := json.Marshal(t) // strings and numbers always encode
	return atomicfile.Write(t.dir, manifestName, manifest, 0o600)
}

// survey lists the files to copy, and notes their size and the dependencies to link to.
func (t *Worktree) survey(ctx context.Context, home string) (names []string, err error) {
	source := git.Checkout{Dir: t.Repository}
	if t.Dependencies, err = findDependencies(ctx, source); err != nil {
		return nil, err
	}
	listed, err := listFiles(ctx, source, "--cached")
	if err != nil {
		return nil, err
	}
	droverHome, isReal := filepath.Dir(topOf(home)), map[string]bool{}
	for _, name := range listed {
		abs := filepath.Join(t.Repository, name)
		if _, asked := isReal[path.Dir(name)]; !asked {
			resolved, _ := filepath.EvalSymlinks(filepath.Dir(abs))
			isReal[path.Dir(name)] = resolved == filepath.Dir(abs) && filepath.IsLocal(name)
		}
		info, err := os.Lstat(abs)
		isFile := err == nil && info.Mode().Type()&^fs.ModeSymlink == 0 && isReal[path.Dir(name)]
		if isFile && !t.isDependency(name) && (!workspace.Contains(droverHome, abs) || workspace.Contains(droverHome, t.Repository)) {
			names, t.Bytes = append(names, name), t.Bytes+info.Size()
		}
	}
	if t.Origin != t.Repository && len(t.inOrigin(names)) == 0 {
		return nil, fmt.Errorf("git ignores %s, or it is empty", t.Origin)
	}
	total := t.Bytes
	for _, dir := range all(home) {
		other, _ := load(dir)
		total += other.Bytes
	}
	if total > maxBytes {
		return nil, fmt.Errorf("the project takes %d MB and the worktrees that wait to be applied or discarded %d MB, and the limit is %d MB",
			t.Bytes>>20, (total-t.Bytes)>>20, maxBytes>>20)
	}
	return names, nil
}

// listFiles adds the untracked files to those that the option selects, and looks into submodules and inner repositories.
func listFiles(ctx context.Context, checkout git.Checkout, option string) (names []string, err error) {
	listed, err := checkout.List(ctx, option, "--others", "--exclude-standard")
	for _, name := range listed {
		inner := filepath.Join(checkout.Dir, name)
		_, noRepository := os.Lstat(filepath.Join(inner, ".git"))
		if info, err := os.Lstat(inner); noRepository != nil || err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		innerNames, innerErr := listFiles(ctx, git.Checkout{Dir: inner}, "--cached")
		err = cmp.Or(err, innerErr)
		for _, innerName := range innerNames {
			names = append(names, path.Join(name, innerName))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
		return err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(from)
		return cmp.Or(err, os.Symlink(target, to))
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return cmp.Or(err, copied.Close())
}

// makeStore sets up a git folder that takes files byte for byte, and stores only those that the repository lacks.
func (t *Worktree) makeStore(ctx context.Context, repository workspace.Repository, commit string) error {
	format := "sha1"
	if len(commit) > 40 {
		format = "sha256"
	}
	if _, err := t.base().Run(ctx, "", "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	excluded, _ := os.ReadFile(filepath.Join(repository.CommonDir, "info", "exclude"))
	write := func(name, content string) error {
		return atomicfile.Write(t.base().Store, name, []byte(content), 0o600)
	}
	return cmp.Or(
		write("objects/info/alternates", filepath.Join(repository.CommonDir, "objects")+"\n"),
		write("info/attributes", "* -text !eol !filter !ident !working-tree-encoding\n"),
		write("info/exclude", string(excluded)+"\nnode_modules/\n__pycache__/\n"))
}
