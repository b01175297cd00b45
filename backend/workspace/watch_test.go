//go:build unix

package workspace_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

// repository is committed long ago, as far as its files' times say, so that git's index vouches for them.
func repository(t *testing.T, content files) *tooltest.Bench {
	b := tooltest.New(t, content)
	shell(t, b, "find . -type f -exec touch -t 202001010000 {} +")
	b.Commit()
	return b
}

func shell(t require.TestingT, b *tooltest.Bench, script string) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = b.Path(".")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func watch(t *testing.T, b *tooltest.Bench, script string) *workspace.Watch {
	watch, err := b.Env.Workspace.Watch(t.Context(), script)
	require.NoError(t, err)
	return watch
}

func finish(t *testing.T, watch *workspace.Watch) []workspace.Change {
	changes, err := watch.Finish(t.Context())
	require.NoError(t, err)
	return changes
}

func watched(t *testing.T, b *tooltest.Bench, script string) []workspace.Change {
	watch := watch(t, b, script)
	shell(t, b, script)
	return finish(t, watch)
}

func pathsOf(changes []workspace.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// picture is every file outside .git, with its mode.
func picture(t require.TestingT, root string) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			info, _ := entry.Info()
			content, _ := os.Readlink(path)
			if info.Mode().IsRegular() {
				raw, _ := os.ReadFile(path)
				content = string(raw)
			}
			found[path] = info.Mode().String() + content
		}
		return err
	}))
	return found
}

func TestUndoingAnyCommandsRestoresEveryByteAndMode(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	b := repository(t, files{"a": "1\n", "b": "2\n", "dir/c d": "3\r\n", "dir/é": "\x00\x01binary", "empty": "", "dirty": "4\n"})
	shell(t, b, "ln -s a link && git add link && echo edited > dirty && echo mine > untracked && chmod 600 untracked")
	original := picture(t, b.Path("."))
	name := rapid.SampledFrom([]string{"a", "b", "'dir/c d'", "dir/é", "empty", "dirty", "untracked", "link", "new", "dir"})
	verb := rapid.SampledFrom([]string{
		"echo x >> $1", "printf 9 1<> $1", ": > $1", "rm -r $1", "mv $1 $2", "cp $1 $2", "test -f $1 && chmod +x $1", "touch $1",
		"rm -r $1; mkdir $1; echo in > $1/f", "rm -r $1; echo file > $1", "rm -r $1; echo t > target; ln -s target $1",
	})
	rapid.Check(t, func(r *rapid.T) {
		var changes []workspace.Change
		for range rapid.IntRange(1, 2).Draw(r, "commands") {
			script := strings.NewReplacer("$1", name.Draw(r, "first"), "$2", name.Draw(r, "second")).Replace(verb.Draw(r, "verb"))
			changes = append(changes, watched(t, b, "("+script+"); true")...)
		}
		require.Empty(r, undo(b, changes...))
		require.Equal(r, original, picture(r, b.Path(".")))
	})
}

func TestACommandThatChangesNothingHasNoChanges(t *testing.T) {
	b := repository(t, files{"a": "1\n", ".gitignore": "out/\n"})
	b.Write(files{".env": "KEY=1"})
	assert.Empty(t, watched(t, b, "touch a; mkdir out node_modules; echo x > out/built; echo x > node_modules/m.js"))
}

func TestUndoRestoresTheLineEndingsThatGitDoesNotStore(t *testing.T) {
	b := repository(t, files{".gitattributes": "* text\n", "crlf": "1\r\n2\r\n"})
	require.Equal(t, "1\n2\n", b.Git("show", ":crlf"))
	assert.Empty(t, undo(b, watched(t, b, "rm crlf")...))
	assert.Equal(t, "1\r\n2\r\n", b.Content("crlf"))
}

func TestWatchingRunsNoProgramOfTheRepositoryAndWritesNothingToIt(t *testing.T) {
	b := tooltest.New(t, files{".gitattributes": "coded filter=code\n", "coded": "abc\n"})
	b.Git("init", "-q")
	b.Git("config", "filter.code.clean", "touch ../ran; tr a-y b-z")
	b.Git("config", "filter.code.smudge", "touch ../ran; tr b-z a-y")
	b.Commit()
	b.Git("config", "core.fsmonitor", "touch ../ran; false")
	require.NoError(t, os.Remove(b.Path("../ran")))
	before := picture(t, b.Path(".git/objects"))
	index := b.Content(".git/index")

	assert.Empty(t, undo(b, watched(t, b, "echo xyz > coded")...))
	assert.Equal(t, "abc\n", b.Content("coded"))
	assert.NoFileExists(t, b.Path("../ran"))
	assert.Equal(t, index, b.Content(".git/index"))
	assert.Equal(t, before, picture(t, b.Path(".git/objects")))
}

func TestInAMonorepoOnlyTheWorkspacesOwnFolderIsWatched(t *testing.T) {
	b := repository(t, files{"api/a": "1\n", "web/a": "2\n"})
	var err error
	b.Env.Workspace, err = workspace.Open(b.Path("api"))
	require.NoError(t, err)
	changes := watched(t, b, "echo x > a; echo colleague > ../web/a")
	assert.Equal(t, []string{"a"}, pathsOf(changes))
	assert.Empty(t, undo(b, changes...))
	assert.Equal(t, "1\n", b.Content("a"))
	assert.Equal(t, "colleague\n", b.Content("../web/a"))
}

func TestUndoNeverDeletesTheOnlyCopyOfAFile(t *testing.T) {
	for script, want := range map[string]string{
		"mv data.db kept":                "older than the command",
		"mv big kept":                    "older than the command",
		"cat big | gzip > kept; rm big":  "what is left of a deleted file",
		": > .gitignore; echo x >> kept": "may have been there before",
	} {
		b := repository(t, files{".gitignore": "data.db\n", "data.db": "precious"})
		b.Write(files{"big": strings.Repeat("x", 5<<20)})
		shell(t, b, "touch -t 202001010000 big")
		refused := undo(b, watched(t, b, script)...)
		assert.Contains(t, refused["kept"], want, script)
		assert.FileExists(t, b.Path("kept"), script)
	}
}

func TestASecretFileIsListedButNeverCopied(t *testing.T) {
	b := repository(t, files{"prod.key": "tracked secret"})
	b.Write(files{".env": "untracked secret"})
	changes := watched(t, b, "echo more >> .env; echo more >> prod.key")
	assert.Equal(t, []string{".env", "prod.key"}, pathsOf(changes))
	assert.Zero(t, workspace.Size(changes...))
}

func TestACommandThatChangesTooManyFilesSaysSo(t *testing.T) {
	b := repository(t, files{"a": ""})
	watch := watch(t, b, "")
	shell(t, b, "touch $(seq 1001)")
	_, err := watch.Finish(t.Context())
	require.EqualError(t, err, "it changed 1001 files, and at most 1000 are recorded")
}

func TestACommandIsNotBlamedForAnotherRunsEdit(t *testing.T) {
	b := repository(t, files{"a": "1", "b": "1"})
	watch := watch(t, b, "make")
	require.NoError(t, b.Env.Workspace.Apply(workspace.Draft{Path: "b", Before: []byte("1"), After: []byte("2")}))
	require.NoError(t, b.Env.Workspace.Apply(workspace.Draft{Path: "c", Created: true, After: []byte("2")}))
	b.Write(files{"a": "2"})
	assert.Equal(t, []string{"a"}, pathsOf(finish(t, watch)))
}

func TestOfTwoCommandsAtOnceEachGetsWhatItNamesAndTheRestIsInDoubt(t *testing.T) {
	b := repository(t, files{"a.go": "1", "b.py": "1", "c": "1"})
	first, second := watch(t, b, "gofmt -w a.go"), watch(t, b, "black *.py")
	b.Write(files{"a.go": "2", "b.py": "2", "c": "2"})
	changes := finish(t, first)
	require.Equal(t, []string{"a.go", "c"}, pathsOf(changes))
	assert.Empty(t, changes[0].Doubt)
	assert.Contains(t, changes[1].Doubt, "two commands")

	changes, err := second.Finish(t.Context())
	assert.Equal(t, []string{"b.py"}, pathsOf(changes))
	require.ErrorContains(t, err, "another command ran at the same time")
}

func TestWhatALongCommandDoesNotNameMayBeTheUsersWork(t *testing.T) {
	b := repository(t, files{"src/a": "1", "src/b": "1"})
	watch := watch(t, b, "./fix src/a && pytest src")
	b.Write(files{"src/a": "2", "src/b": "saved in an editor"})
	watch.Backdate(time.Minute)
	changes := finish(t, watch)
	assert.Empty(t, changes[0].Doubt)
	assert.Contains(t, changes[1].Doubt, "you or another program")
}

// BenchmarkWatch measures all that is added to a command which edits one tracked file. DROVER_BENCH_REPOSITORY names
// a scratch copy of a repository. "first" is the first command of an engine.
func BenchmarkWatch(b *testing.B) {
	folder, err := workspace.Open(os.Getenv("DROVER_BENCH_REPOSITORY"))
	if err != nil {
		b.Skip("DROVER_BENCH_REPOSITORY names no folder")
	}
	names, err := folder.Files(b.Context())
	require.NoError(b, err)
	for _, kind := range []string{"unchanged", "edit", "first"} {
		b.Run(fmt.Sprint(kind, "-", len(names), "-files"), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if kind == "first" {
					workspace.ForgetSnapshots()
				}
				watch, err := folder.Watch(b.Context(), "")
				require.NoError(b, err)
				if kind != "unchanged" {
					names = append(names[1:], names[0])
					require.NoError(b, os.WriteFile(filepath.Join(folder.Root(), names[len(names)/2]), fmt.Appendln(nil, i), 0o644))
				}
				_, err = watch.Finish(b.Context())
				require.NoError(b, err)
			}
		})
	}
}
