//go:build unix

package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

type files = tooltest.Files

func list(t *testing.T, dir string) []string {
	ws, err := workspace.Open(dir)
	require.NoError(t, err)
	names, err := ws.Files(t.Context())
	require.NoError(t, err)
	return names
}

func TestOpenSaysWhatIsWrongWithAFolder(t *testing.T) {
	b := tooltest.New(t, files{"a.txt": ""})
	for dir, want := range map[string]string{"": "No folder", b.Path("none"): "does not exist", b.Path("a.txt"): "is a file"} {
		_, err := workspace.Open(dir)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheDefaultIsNeverTheHomeOrAboveIt(t *testing.T) {
	b := tooltest.New(t, files{"me/code/a.txt": ""})
	t.Setenv("HOME", b.Path("me"))
	for dir, want := range map[string]bool{"/": false, "~": false, b.Path("."): false, b.Path("me/"): false, "~/code": true} {
		_, ok := workspace.Default(dir)
		assert.Equal(t, want, ok, dir)
	}
}

func TestResolveSeesThroughSymlinks(t *testing.T) {
	b := tooltest.New(t, files{".env": "", "src/a.go": "", "conf/agents/a.md": "", "../outside/x": "", "../project2/x": ""})
	for link, target := range map[string]string{
		"out": "../outside", "dangling": "../outside/new", "notes": ".env", "in": "src", ".drover": "conf", "loop": "loop",
	} {
		require.NoError(t, os.Symlink(target, b.Path(link)))
	}
	type marks struct{ inside, secret, protected bool }
	for name, want := range map[string]marks{
		"in/a.go": {inside: true}, b.Path("src/new/b.go"): {inside: true}, "src/../..x": {inside: true},
		"out/x": {}, "out/new/y": {}, "dangling": {}, "../project2/x": {},
		"notes": {inside: true, secret: true}, "conf/agents/a.md": {inside: true, protected: true},
		".GIT/hooks/x": {inside: true, protected: true}, "sub/.Claude/agents/a.md": {inside: true, protected: true},
		".vscode/mcp.json": {inside: true, protected: true}, ".gitignore": {inside: true},
	} {
		path, err := b.Env.Workspace.Resolve(name)
		require.NoError(t, err, name)
		assert.Equal(t, want, marks{path.Inside, path.Secret, path.Protected}, name)
	}
	_, err := b.Env.Workspace.Resolve("loop")
	assert.ErrorContains(t, err, "cannot be used")
}

func TestAnAgentFolderStaysProtectedWhenItIsTheWorkspace(t *testing.T) {
	b := tooltest.New(t, files{".drover/agents/a": "", ".claude/worktrees/fix/a": ""})
	for dir, want := range map[string]bool{".drover": true, ".drover/agents": true, ".claude/worktrees/fix": false} {
		ws, err := workspace.Open(b.Path(dir))
		require.NoError(t, err)
		path, err := ws.Resolve("a")
		require.NoError(t, err)
		assert.Equal(t, want, path.Protected, dir)
	}
}

func TestKeysAndCredentialsAreSecretButSourceCodeIsNot(t *testing.T) {
	for name := range strings.FieldsSeq(`.env .ENV.local .envrc prod.env a/server.key cert.PEM id_rsa .ssh/config .aws/config .npmrc
		credentials .credentials.json secrets.yaml service-account.json client_secret_1.json terraform.tfstate`) {
		assert.True(t, workspace.IsSecret(name), name)
	}
	for name := range strings.FieldsSeq(`key.go credentials.py secrets.ts env.go environment.yml .env.example id_rsa.pub
		credentials/store.go docs/secrets.md keys.json .env/lib/a.py`) {
		assert.False(t, workspace.IsSecret(name), name)
	}
}

func TestFilesAreExactlyThoseThatGitWouldList(t *testing.T) {
	tree := files{
		".gitignore":           "\uFEFF*.log\r\n!keep.log\r\n/top.txt\r\nbuild/\r\ndocs/**\r\n!docs/keep.md\r\n# note\r\n\\#hash\r\n[!a]x.c\r\n{a,b}\r\n**/gen/*.go  \r\n",
		"sub/.gitignore":       "!*.log\nlocal/*\n",
		"whitelist/.gitignore": "*\n!*/\n!*.go\n",
	}
	for name := range strings.FieldsSeq(`a.log keep.log top.txt sub/top.txt build/x sub/build/x other/build docs/a.md docs/keep.md #hash
		ax.c bx.c a {a,b} x/gen/a.go x/gen/y/a.go sub/a.log sub/local/x sub/x/local/x sub/mine whitelist/a/b.go whitelist/a/b.txt node_modules/x`) {
		tree[name] = ""
	}
	b := tooltest.New(t, tree)
	b.Git("init", "-q")
	b.Write(files{".git/info/exclude": "mine\n"})
	for _, dir := range []string{".", "sub", "x/gen"} {
		want := strings.Fields(b.Git("-C", dir, "ls-files", "--others", "--exclude-standard"))
		slices.Sort(want)
		assert.Equal(t, want, list(t, b.Path(dir)), dir)
	}
	assert.Equal(t, []string{"x"}, list(t, b.Path("build")), "an ignored folder that is opened on purpose shows its files")
}

func TestWithoutGitDependenciesAreLeftOut(t *testing.T) {
	b := tooltest.New(t, files{"a.js": "", "node_modules/x/a.js": "", ".venv/a.py": "", ".gitignore": "*.log", "a.log": ""})
	assert.Equal(t, []string{".gitignore", "a.js"}, list(t, b.Path(".")))
}

func TestScanVisitsOnlyPlainTextInsideTheWorkspace(t *testing.T) {
	b := tooltest.New(t, files{
		"a.txt": "\uFEFFa\r\n", ".env": "x", "image": "\x00\x01", "big": strings.Repeat("x", workspace.MaxScanSize+1), "../out/x": "x", "state/db": "x",
	})
	for link, target := range map[string]string{"alias": "a.txt", "notes": ".env", "leak": "../out/x", "dir": "../out"} {
		require.NoError(t, os.Symlink(target, b.Path(link)))
	}
	require.NoError(t, syscall.Mkfifo(b.Path("pipe"), 0o600))
	var mu sync.Mutex
	visited := map[string]string{}
	names := strings.Fields("a.txt .env image big alias notes leak dir/x ../out/x pipe none state/db")
	require.NoError(t, b.Env.Workspace.Guarding(b.Path("state")).Scan(t.Context(), names, func(path string, text []byte) {
		mu.Lock()
		defer mu.Unlock()
		visited[path] = string(text)
	}))
	assert.Equal(t, map[string]string{"a.txt": "a\n", "alias": "a\n"}, visited)
}

func draft(path, before, after string) workspace.Draft {
	return workspace.Draft{Path: path, Created: before == "", Before: []byte(before), After: []byte(after)}
}

func change(path, before, after string) workspace.Change { return draft(path, before, after).Change() }

func TestOfManyChangesFromOneStartExactlyOneApplies(t *testing.T) {
	b := tooltest.New(t, files{"a.txt": "start"})
	var (
		writers sync.WaitGroup
		applied atomic.Int32
	)
	for i := range 8 {
		writers.Go(func() {
			ws, _ := workspace.Open(b.Path("."))
			if ws.Apply(draft("a.txt", "start", fmt.Sprint(i))) == nil {
				applied.Add(1)
			}
		})
	}
	writers.Wait()
	assert.EqualValues(t, 1, applied.Load())
	assert.Equal(t, []string{"a.txt"}, list(t, b.Path(".")))
}

func TestAChangeNeverFollowsASymlinkThatAppearedSince(t *testing.T) {
	b := tooltest.New(t, files{".git/HEAD": ""})
	require.NoError(t, os.Symlink(".git", b.Path("docs")))
	require.ErrorIs(t, b.Env.Workspace.Apply(draft("docs/config", "", "x")), workspace.ErrChanged)
	assert.NoFileExists(t, filepath.Join(b.Path(".git"), "config"))
}

func TestADiffIsUnified(t *testing.T) {
	assert.Equal(t, "--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n", change("x", "a\r\nb\r\n", "a\r\nc\r\n").Diff())
}

func TestCompletionPrefersTheStartOfAName(t *testing.T) {
	names := []string{"docs/oauth.md", "auth/jwt.py", "src/Auth.go", "a/u/t/h.txt", "README.md"}
	assert.Equal(t, []string{"src/Auth.go", "docs/oauth.md", "auth/jwt.py", "a/u/t/h.txt"}, workspace.Complete(names, "auth", 10))
	assert.Equal(t, []string{"README.md"}, workspace.Complete(names, "", 1))
}
