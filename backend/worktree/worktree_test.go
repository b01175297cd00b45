//go:build unix

package worktree_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
	"drover/backend/worktree"
)

type files = tooltest.Files

// copyOf is a worktree of a bench's folder, and a bench in it.
type copyOf struct {
	*worktree.Worktree
	*tooltest.Bench
	t    *testing.T
	home string
	user *tooltest.Bench
}

func open(t *testing.T, dir string) *workspace.Workspace {
	folder, err := workspace.Open(dir)
	require.NoError(t, err)
	return folder
}

func isolate(t *testing.T, user *tooltest.Bench) copyOf {
	home := t.TempDir()
	tree, err := worktree.Ensure(t.Context(), home, "chat", "run", user.Env.Workspace)
	require.NoError(t, err)
	inside := tooltest.New(t, nil)
	inside.Env.Workspace = open(t, tree.Counterpart(tree.Origin))
	return copyOf{tree, inside, t, home, user}
}

func (c copyOf) merges(named ...string) map[string]workspace.Step {
	pending, err := c.Pending(c.t.Context(), named)
	require.NoError(c.t, err)
	steps := map[string]workspace.Step{}
	for _, step := range pending {
		steps[step.Path] = c.Merge(c.t.Context(), c.user.Env.Workspace, step)
	}
	return steps
}

func (c copyOf) apply(named ...string) (applied []string) {
	var steps []workspace.Step
	for _, step := range c.merges(named...) {
		steps = append(steps, step)
	}
	for _, step := range c.user.Env.Workspace.Take(steps) {
		require.Empty(c.t, step.Refusal, step.Path)
		applied = append(applied, step.Path)
	}
	return applied
}

func committed(t *testing.T, content files) *tooltest.Bench {
	b := tooltest.New(t, content)
	b.Commit()
	return b
}

func TestAWorktreeHoldsTheProjectAsItIsNow(t *testing.T) {
	user := committed(t, files{"clean": "1", "edited": "1", "staged": "1", "deleted": "1", ".gitignore": "*.log\n", "lib/inner": "1"})
	user.Write(files{"edited": "2", "staged": "2", "new é/file": "2", "run.log": "2", "nested/own": "2"})
	user.Git("add", "staged")
	user.Git("init", "-q", "nested")
	require.NoError(t, os.Remove(user.Path("deleted")))

	c := isolate(t, user)
	for name, want := range (files{"clean": "1", "edited": "2", "staged": "2", "new é/file": "2", "nested/own": "2"}) {
		assert.Equal(t, want, c.Content(name), name)
	}
	assert.NoFileExists(t, c.Path("deleted"))
	assert.NoFileExists(t, c.Path("run.log"))
	assert.Equal(t, "deleted\nedited\nstaged\n", c.Git("diff", "--name-only"))
	assert.Empty(t, c.merges(), "the user's own work is no change of the subagent's")
}

func TestAWorktreeRunsNoProgramOfTheRepositoryAndLeavesItAsItWas(t *testing.T) {
	user := committed(t, files{"a": "1\n2\n3\n", ".gitattributes": "* filter=mark merge=mark diff=mark\n"})
	user.Write(files{"a": "stashed"})
	user.Git("stash")
	state := func() string {
		return user.Content(".git/index") + user.Git("for-each-ref") + user.Git("count-objects") + user.Git("worktree", "list")
	}
	mark := "touch " + user.Path("../ran")
	for _, hook := range []string{"post-checkout", "post-index-change", "reference-transaction"} {
		require.NoError(t, os.WriteFile(user.Path(".git/hooks/"+hook), []byte("#!/bin/sh\n"+mark), 0o755))
	}
	for _, key := range []string{"filter.mark.clean", "filter.mark.smudge", "merge.mark.driver", "diff.mark.textconv", "core.fsmonitor"} {
		user.Git("config", key, mark+"; cat")
	}
	before := state()

	c := isolate(t, user)
	assert.Contains(t, user.Git("worktree", "list"), c.Path("."))
	c.Write(files{"a": "one\n2\n3\n"})
	user.Write(files{"a": "1\n2\nthree\n"})
	c.apply()
	require.NoError(t, worktree.Remove(c.home, "chat", "run"))

	assert.Equal(t, "one\n2\nthree\n", user.Content("a"))
	assert.NoFileExists(t, user.Path("../ran"))
	assert.Equal(t, before, state())
	assert.NoDirExists(t, user.Path(".git/worktrees"))
	assert.NoDirExists(t, filepath.Join(c.home, "worktrees", "chat"))
}

func TestEveryKindOfChangeIsApplied(t *testing.T) {
	user := committed(t, files{"crlf": "1\r\n", "gone": "1", "run.sh": "1", "was-file": "1", "image": "\x00a", ".gitignore": "*.local\n", ".gitattributes": "* text\n"})
	c := isolate(t, user)
	require.NoError(t, os.Remove(c.Path("gone")))
	require.NoError(t, os.Remove(c.Path("was-file")))
	require.NoError(t, os.Chmod(c.Path("run.sh"), 0o755))
	require.NoError(t, os.Symlink("crlf", c.Path("link")))
	c.Write(files{"crlf": "2\r\n", "was-file/now": "2", "image": "\x00b", "written.local": "2", "report.local": "2", "build/written.local": "2", "build/built.local": "2"})

	applied := c.apply("build/written.local")
	assert.ElementsMatch(t, []string{"crlf", "gone", "run.sh", "was-file", "was-file/now", "image", "link", "written.local", "report.local", "build/written.local"}, applied)
	for name, want := range (files{"crlf": "2\r\n", "link": "2\r\n", "was-file/now": "2", "image": "\x00b", "written.local": "2"}) {
		assert.Equal(t, want, user.Content(name), name)
	}
	assert.NoFileExists(t, user.Path("gone"))
	assert.Contains(t, user.Git("diff", "run.sh"), "new mode 100755")
	require.NoError(t, c.Settle(t.Context(), applied))
	assert.Empty(t, c.merges("written.local"))
}

func TestAConflictLosesNothing(t *testing.T) {
	user := committed(t, files{"text": "base\n", "image": "\x00base", "edited": "base\n", "deleted": "base\n"})
	c := isolate(t, user)
	c.Write(files{"text": "theirs\n", "image": "\x00theirs", "deleted": "theirs\n", "both-new": "theirs\n"})
	user.Write(files{"text": "ours\n", "image": "\x00ours", "edited": "ours\n", "both-new": "ours\n"})
	require.NoError(t, os.Remove(c.Path("edited")))
	require.NoError(t, os.Remove(user.Path("deleted")))

	steps := c.merges()
	for _, name := range []string{"text", "both-new"} {
		assert.Equal(t, worktree.Conflict, steps[name].Doubt)
		assert.Equal(t, "<<<<<<< yours\nours\n=======\ntheirs\n>>>>>>> worktree\n", string(steps[name].To.Content))
	}
	for _, name := range []string{"image", "edited", "deleted"} {
		assert.NotEmpty(t, steps[name].Refusal, name)
	}
}

func TestDependenciesAreBorrowedAndNeverPartOfTheDiff(t *testing.T) {
	user := committed(t, files{".gitignore": "/node_modules/\n", "packages/ui/index.js": "1", "vendor/tracked.go": "1"})
	user.Write(files{
		"node_modules/left/index.js": "left", "node_modules/.vite/cache": "", "node_modules/@acme/kit/index.js": "kit",
		"api/.venv/pyvenv.cfg": "home", "api/.venv/lib/x.py": "x", "api/main.py": "",
	})
	require.NoError(t, os.Symlink("../../packages/ui", user.Path("node_modules/@acme/ui")))

	c := isolate(t, user)
	c.Write(files{"packages/ui/index.js": "2", "node_modules/added/index.js": ""})
	for name, want := range (files{"node_modules/left/index.js": "left", "node_modules/@acme/ui/index.js": "2", "api/.venv/lib/x.py": "x"}) {
		assert.Equal(t, want, c.Content(name), name)
	}
	assert.NoDirExists(t, c.Path("node_modules/.vite"))
	assert.NoDirExists(t, user.Path("node_modules/added"))
	assert.Equal(t, []string{"packages/ui/index.js"}, c.apply())

	held, found := worktree.Holding(c.home, c.Path("api"))
	require.True(t, found)
	assert.Equal(t, []string{user.Path("api/.venv"), user.Path("node_modules")}, held.Borrowed())
	require.NoError(t, worktree.Remove(c.home, "chat", "run"))
	assert.Equal(t, "left", user.Content("node_modules/left/index.js"))
}

func TestInAMonorepoOnlyTheWorkspacesOwnFolderIsApplied(t *testing.T) {
	user := committed(t, files{"api/a": "1", "web/a": "1"})
	user.Env.Workspace = open(t, user.Path("api"))
	c := isolate(t, user)
	c.Write(files{"a": "2", "../web/a": "2"})
	assert.Equal(t, []string{"a"}, c.apply())
	assert.Equal(t, "2", user.Content("a"))
	assert.Equal(t, "1", user.Content("../web/a"))
}

func TestWhereThereCanBeNoWorktreeTheMessageSaysWhy(t *testing.T) {
	b, home := tooltest.New(t, files{"a": "1"}), t.TempDir()
	ensure := func() error {
		_, err := worktree.Ensure(t.Context(), home, "chat", "run", b.Env.Workspace)
		return err
	}
	require.ErrorContains(t, ensure(), "is not in a git repository. Run `git init`")
	b.Git("init", "-q")
	require.ErrorContains(t, ensure(), "has no commit yet")
	b.Commit()
	b.Write(files{"huge": ""})
	require.NoError(t, os.Truncate(b.Path("huge"), 5<<30))
	require.ErrorContains(t, ensure(), "the limit is 4096 MB")
	assert.NoDirExists(t, filepath.Join(home, "worktrees", "chat"))
}

func TestWordsAskForAWorktree(t *testing.T) {
	for text, want := range map[string]string{
		"Rename total to sum in an isolated worktree":             "Rename total to sum",
		"Rename total to sum, in a separate git worktree.":        "Rename total to sum.",
		"In an isolated worktree, raise the limit":                "raise the limit",
		"IN A WORKTREE: raise the limit":                          "raise the limit",
		"Work in your own work-tree and raise the limit":          "raise the limit",
		"Use a new worktree to raise the limit":                   "raise the limit",
		"Raise the limit (in a worktree) and test":                "Raise the limit and test",
		"Raise the limit. Do it in a worktree":                    "Raise the limit. Do it",
		"Can you fix a.go in an\r\nisolated worktree?":            "Can you fix a.go?",
		"Raise the limit. In a fresh, isolated worktree, test it": "Raise the limit. test it",
	} {
		rest, asked := worktree.Requested(text)
		assert.True(t, asked, text)
		assert.Equal(t, want, strings.Join(strings.Fields(rest), " "))
	}
	for _, text := range []string{
		"Run the tests in isolation", "Fix the crash that happens in a git worktree", "How do I build in a separate worktree?",
		"Fix it, but not in an isolated worktree", "Don't use a new worktree", "Add the words `in an isolated worktree` to the docs", "",
	} {
		rest, asked := worktree.Requested(text)
		assert.False(t, asked, text)
		assert.Equal(t, text, rest)
	}
}
