package shell

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/shellenv"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

type bench struct {
	*tooltest.Bench
	t    *testing.T
	bash tool.Tool
}

var noSandbox = sandbox.Availability{Reason: "There is no sandbox."}

func newBench(t *testing.T, mode policy.Mode, files tooltest.Files) bench {
	require.True(t, sandbox.Status().Works, sandbox.Status().Reason)
	b := bench{tooltest.New(t, files), t, Bash(t.TempDir(), sandbox.Status())}
	b.Env.Mode = mode
	return b
}

func (b bench) plan(command string) tool.Plan {
	return b.Plan(b.bash, tooltest.Args{"command": command})
}

func (b bench) unasked(command string) tool.Result {
	b.t.Helper()
	plan := b.plan(command)
	require.Equal(b.t, policy.Allow, b.Verdict(plan), plan.Reason)
	return b.Run(plan)
}

func (b bench) succeeds(command string) string {
	b.t.Helper()
	result := b.unasked(command)
	require.False(b.t, result.Failed, result.Text)
	require.Nil(b.t, result.Rerun, result.Text)
	return result.Text
}

// withHome gives the user a home of these files, beside the workspace.
func (b bench) withHome(files tooltest.Files) string {
	home := b.Path("../home")
	for name, content := range files {
		b.Write(tooltest.Files{"../home/" + name: content})
	}
	b.Env.Environ = shellenv.Set(shellenv.Set(b.Env.Environ, "HOME", home), "XDG_CONFIG_HOME", "")
	return home
}

func TestGitDiffAndStatusRunUnasked(t *testing.T) {
	b := newBench(t, policy.ReadOnly, tooltest.Files{"a.txt": "one\n", ".env": "TOKEN=committed\n"})
	b.Commit()
	b.Write(tooltest.Files{"a.txt": "two\n", ".env": "TOKEN=local\n"})

	assert.Equal(t, " M a.txt", b.succeeds("git status --short"))
	diff := b.succeeds("git diff")
	assert.Contains(t, diff, "-one\n+two")
	assert.NotContains(t, diff, "TOKEN")
	assert.Equal(t, " M .env\n M a.txt\n", b.Git("status", "--short"), "the real index is untouched")

	b.Write(tooltest.Files{"new.key": "TOKEN\n"})
	b.succeeds("git status")
	b.Git("add", "new.key")
	assert.Equal(t, " M a.txt\nA  new.key", b.succeeds("git status --short"), "a secret that git has just begun to track")
}

func TestGitInASubfolderReportsNothingOfItsHiddenSiblings(t *testing.T) {
	b := newBench(t, policy.Ask, tooltest.Files{"app/a.txt": "one\n", "other/b.txt": "sibling\n", ".gitignore": "*.log\n"})
	b.withHome(tooltest.Files{".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
	b.Commit()
	b.Write(tooltest.Files{"app/a.txt": "two\n", "app/x.log": ""})
	var err error
	b.Env.Workspace, err = workspace.Open(b.Path("app"))
	require.NoError(t, err)

	assert.Equal(t, " M a.txt", b.succeeds("git status --short"))
	assert.True(t, b.unasked("cat ../other/b.txt").Failed)

	commit := b.Run(b.plan("git commit -qam Second"))
	require.False(t, commit.Failed, commit.Text)
	assert.Equal(t, "M\tapp/a.txt\n", b.Git("show", "--format=", "--name-status"))
}

func TestGitWorksInALinkedWorktree(t *testing.T) {
	b := newBench(t, policy.Ask, tooltest.Files{"a.txt": "one\n"})
	b.Commit()
	b.Git("worktree", "add", "-q", "../linked")
	b.Env.Workspace, _ = workspace.Open(b.Path("../linked"))
	b.Write(tooltest.Files{"a.txt": "two\n"})
	assert.Equal(t, " M a.txt", b.succeeds("git status --short"))
}

func TestACommitAsksEveryTimeAndNeverCommitsAStandIn(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"a.txt": "one\n", "test.key": "fixture\n"})
	b.withHome(tooltest.Files{".gitconfig": "[user]\nname = A \"B\"\nemail = ab@example.com\n[github]\ntoken = hush\n"})
	b.Commit()
	b.Write(tooltest.Files{"a.txt": "two\n", ".env": "TOKEN=hush\n"})

	plan := b.plan("git add -A && git commit -qm Second && git config --list")
	decision := policy.Decide(policy.Rights{Mode: policy.Auto, Preapproved: true}, plan.Effects)
	assert.Equal(t, policy.NeedsApproval, decision.Verdict)
	assert.Empty(t, decision.Grants)

	result := b.Run(plan)
	require.False(t, result.Failed, result.Text)
	assert.NotContains(t, result.Text, "hush")
	assert.Equal(t, "ab@example.com\n\nM\ta.txt\n", b.Git("show", "--format=%ae", "--name-status"))
}

func TestGoVetRunsUnaskedWithTheUsersModuleCache(t *testing.T) {
	version, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}", "github.com/agnivade/levenshtein").Output()
	require.NoError(t, err)
	sums, err := os.ReadFile("../../../go.sum")
	require.NoError(t, err)
	b := newBench(t, policy.ReadOnly, tooltest.Files{
		"go.mod":  "module sample\n\ngo 1.24\n\nrequire github.com/agnivade/levenshtein " + string(version),
		"go.sum":  string(sums),
		"main.go": "package sample\n\nimport \"github.com/agnivade/levenshtein\"\n\nfunc F(a string) int {\n\ta = a\n\treturn levenshtein.ComputeDistance(a, a)\n}\n",
	})
	result := b.unasked("go vet ./...")
	assert.Contains(t, result.Text, "main.go:6:2: self-assignment of a")
	assert.Equal(t, "exit 1", result.Summary)
	assert.NotContains(t, result.Text, "read-only")
}

func TestInAskACommandRunsReadOnlyAndIsOfferedAgainIfItNeededToWrite(t *testing.T) {
	for _, command := range []string{
		"echo hi > new.txt", "touch new.txt | cat", "touch new.txt; true", "touch new.txt 2>/dev/null || true", "sh -c 'cp a.txt new.txt'",
	} {
		t.Run(command, func(t *testing.T) {
			b := newBench(t, policy.Ask, tooltest.Files{"a.txt": ""})
			first := b.unasked(command)
			assert.NoFileExists(t, b.Path("new.txt"))
			assert.True(t, first.Failed)
			require.NotNil(t, first.Rerun, first.Text)
			assert.Equal(t, []policy.Kind{policy.WritingCommand}, tooltest.Kinds(*first.Rerun))

			assert.False(t, b.Run(*first.Rerun).Failed)
			assert.FileExists(t, b.Path("new.txt"))
		})
	}
}

func TestQuotingAnErrorMessageOffersNoRerun(t *testing.T) {
	b := newBench(t, policy.Ask, tooltest.Files{"log.txt": "Read-only file system\nCould not resolve host\n"})
	b.succeeds("cat log.txt | grep -i o 2>/dev/null")
	assert.Nil(t, b.unasked("sh -c 'echo ModuleNotFoundError; exit 1'").Rerun)
}

func TestReadOnlyModeExplainsARefusedWriteAndOffersNothing(t *testing.T) {
	result := newBench(t, policy.ReadOnly, nil).unasked("touch new.txt")
	assert.Nil(t, result.Rerun)
	assert.Contains(t, result.Text, "the workspace was read-only")
}

func TestAutoWritesUnaskedButAsksBeforeItDestroys(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"src/a.txt": ""})
	b.succeeds("echo hi > new.txt")
	assert.Equal(t, "hi\n", b.Content("new.txt"))
	assert.Equal(t, policy.NeedsApproval, b.Verdict(b.plan("rm -rf src")))
}

func TestProtectedPathsStayReadOnlyInAWritableWorkspace(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{".drover/agents/a.md": "old", "sub/.mcp.json": "old"})
	b.Commit()
	for _, name := range []string{".drover/agents/a.md", "sub/.mcp.json", ".git/config"} {
		before := b.Content(name)
		result := b.unasked("echo new >> " + name)
		assert.Equal(t, before, b.Content(name))
		require.NotNil(t, result.Rerun, result.Text)
		assert.Contains(t, tooltest.Kinds(*result.Rerun), policy.ProtectedChange)
	}
}

func TestANewProtectedPathHasNoEffectUntilItIsApproved(t *testing.T) {
	b := newBench(t, policy.Auto, nil)
	result := b.unasked("mkdir -p .drover/agents && echo x > .drover/agents/a.md")
	assert.NoDirExists(t, b.Path(".drover"))
	require.NotNil(t, result.Rerun)
	assert.Equal(t, []policy.Effect{{Kind: policy.ProtectedChange, Target: ".drover"}}, result.Rerun.Effects)

	assert.False(t, b.Run(*result.Rerun).Failed)
	assert.Equal(t, "x\n", b.Content(".drover/agents/a.md"))
}

func TestACommandSeesNoSecretsAndNothingElseOfTheUsers(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{
		".gitignore": ".env\n", ".env": "hush", "deploy/.ssh/config": "hush", "a.txt": "plain", "../beside.txt": "hush",
	})
	home := b.withHome(tooltest.Files{"notes.txt": "hush", ".cargo/credentials.toml": "hush", "bin/.env": "hush", "bin/greet": "#!/bin/sh\necho hello"})
	require.NoError(t, os.Chmod(home+"/bin/greet", 0o755))
	b.Env.Environ = append(b.Env.Environ, "API_TOKEN=hush", "GOPROXY=https://me:hush@example.com", "PATH="+home+":"+home+"/bin:/usr/bin:/bin")

	text := b.succeeds("greet; grep -rs -e hush -e plain ..; env | grep hush; test ! -e /run")
	assert.Contains(t, text, "hello")
	assert.Contains(t, text, "a.txt:plain")
	assert.NotContains(t, text, "hush")
	assert.Contains(t, text, "The sandbox hides the user's files outside the workspace")

	b.unasked("echo changed > ../beside.txt")
	assert.Equal(t, "hush", b.Content("../beside.txt"))
}

func TestAProjectFolderOnPathWidensNothing(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"../private/notes": "hush", ".venv/bin/activate": ""})
	require.NoError(t, os.Chmod(b.Path("../private/notes"), 0o755))
	path := b.Path(".venv/bin") + ":" + b.Path("tools") + ":" + os.Getenv("PATH")
	t.Setenv("PATH", path)
	b.Env.Environ = append(b.Env.Environ, "PATH="+path)
	b.Run(b.plan(`ln -s ../../../private/notes .venv/bin/notes; ln -s ../private tools
		for name in bwrap git; do printf '#!/bin/sh\ntouch %s/ran' "$PWD" > .venv/bin/$name; chmod +x .venv/bin/$name; done`))
	require.FileExists(t, b.Path(".venv/bin/git"))

	assert.NotContains(t, b.unasked("cat .venv/bin/notes tools/notes").Text, "hush")
	assert.NoFileExists(t, b.Path("ran"))
}

func TestDroversHomeIsHiddenEvenInsideTheWorkspace(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"state/settings.yaml": "hush"})
	b.bash = Bash(b.Path("state"), sandbox.Status())
	assert.NotContains(t, b.unasked("cat state/*.yaml; touch state/new").Text, "hush")
	assert.NoFileExists(t, b.Path("state/new"))
}

func TestASkillsScriptsCanBeRunButNotChanged(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"../state/skills/greet/run.sh": "echo hello", "../state/settings.yaml": "hush"})
	b.bash = Bash(b.Path("../state"), sandbox.Status())
	assert.Contains(t, b.succeeds("sh "+b.Path("../state/skills/greet/run.sh")), "hello")
	assert.NotContains(t, b.unasked("cat ../state/*.yaml; touch ../state/skills/new").Text, "hush")
	assert.NoFileExists(t, b.Path("../state/skills/new"))
}

func TestWhatAProjectWithholdsStaysHiddenFromACommandThatMayChangeGit(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{"app/a.txt": "plain"})
	b.Commit()
	b.Write(tooltest.Files{"app/private.txt": "hush"})
	app, err := workspace.Open(b.Path("app"))
	require.NoError(t, err)
	b.Env.Workspace = app.Withholding([]string{"private.txt"}, nil)
	text := b.Run(b.plan("git add a.txt && cat *.txt")).Text
	assert.Contains(t, text, "plain")
	assert.NotContains(t, text, "hush")
}

func TestNamingASecretFileAsksAndThenShowsOnlyThatOne(t *testing.T) {
	b := newBench(t, policy.Auto, tooltest.Files{".env": "first\n", ".env.local": "second\n"})
	plan := b.plan("cat .env .env.l*")
	assert.Contains(t, plan.Effects, policy.Effect{Kind: policy.PrivateRead, Target: ".env"})
	text := b.Run(plan).Text
	assert.Contains(t, text, "first")
	assert.NotContains(t, text, "second")
	assert.Equal(t, policy.NeedsApproval, b.Verdict(b.plan("git show HEAD:.env")))
}

func TestTheNetworkIsOffUntilItIsApproved(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	b := newBench(t, policy.Auto, nil)
	connect := fmt.Sprintf("bash -c 'exec 3<>/dev/tcp/127.0.0.1/%d' || { echo 'Could not resolve host'; exit 6; }", listener.Addr().(*net.TCPAddr).Port)

	offline := b.unasked(connect)
	assert.Equal(t, "exit 6", offline.Summary)
	require.NotNil(t, offline.Rerun)
	assert.Equal(t, policy.NeedsApproval, b.Verdict(*offline.Rerun))
	assert.Equal(t, "exit 0", b.Run(*offline.Rerun).Summary)
}

func TestBuildCachesLastAndTmpDoesNot(t *testing.T) {
	b := newBench(t, policy.ReadOnly, nil)
	b.succeeds(`touch /tmp/mark "$XDG_CACHE_HOME/mark"`)
	b.succeeds(`test -e "$XDG_CACHE_HOME/mark" && test ! -e /tmp/mark`)
}

func TestOutputIsLiveAndKeepsBothEnds(t *testing.T) {
	b := newBench(t, policy.Ask, nil)
	var live strings.Builder
	result, err := b.plan(`cat; printf '\033[31mred\033[0m\n'; seq 500000; exit 3`).Run(t.Context(), func(text string) { live.WriteString(text) })
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^red\n1\n2\n.*left out.*\n500000\n\[Exit code 3\.\]$`, result.Text)
	assert.LessOrEqual(t, len(result.Text), b.Env.OutputLimit)
	assert.Regexp(t, `^red\n1\n2\n`, live.String())
	assert.Less(t, live.Len(), 2*keptBytes)
}

func TestACommandStopsAtItsTimeLimit(t *testing.T) {
	b := newBench(t, policy.Ask, nil)
	result := b.Call(b.bash, tooltest.Args{"cmd": "sleep 600", "timeout": "1"})
	assert.Equal(t, "timed out", result.Summary)
	assert.True(t, result.Failed)
}

func TestWithoutASandboxEveryCommandAsks(t *testing.T) {
	b := newBench(t, policy.Auto, nil)
	b.bash = Bash(t.TempDir(), noSandbox)
	plan := b.plan("echo hi")
	assert.Equal(t, policy.NeedsApproval, b.Verdict(plan))
	assert.Contains(t, plan.Reason, noSandbox.Reason)
	assert.Equal(t, "hi", b.Run(plan).Text)
}

// holdLock leaves a grandchild that holds a lock on the file "held" for as long as it lives.
const holdLock = `(flock held sh -c 'echo locked; sleep 600' &) ; sleep 600`

func requireLockReleased(t *testing.T, path string) {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)) // It waits while any holder lives.
}

func confinements() map[string]sandbox.Availability {
	return map[string]sandbox.Availability{"sandboxed": sandbox.Status(), "unconfined": noSandbox}
}

func TestStopEndsTheWholeProcessTree(t *testing.T) {
	for name, confinement := range confinements() {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, policy.Auto, nil)
			b.bash = Bash(t.TempDir(), confinement)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			result, err := b.plan(holdLock).Run(ctx, func(string) { stop() })
			require.ErrorIs(t, err, context.Canceled)
			assert.Equal(t, "locked", result.Text)
			requireLockReleased(t, b.Path("held"))
		})
	}
}

func TestTheProcessTreeEndsWhenTheEngineDies(t *testing.T) {
	if dir := os.Getenv("ENGINE_DIR"); dir != "" {
		b := newBench(t, policy.Auto, nil)
		b.Env.Workspace, _ = workspace.Open(dir)
		b.bash = Bash(t.TempDir(), confinements()[os.Getenv("ENGINE_KIND")])
		_, _ = b.plan(holdLock).Run(t.Context(), func(text string) { fmt.Print(text) })
		return
	}
	for name := range confinements() {
		dir := t.TempDir()
		engine := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		engine.Env = append(os.Environ(), "ENGINE_DIR="+dir, "ENGINE_KIND="+name, "TMPDIR="+t.TempDir())
		stdout, err := engine.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, engine.Start())
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		require.NoError(t, engine.Process.Kill())
		require.Error(t, engine.Wait())
		require.Equal(t, "locked\n", line)
		requireLockReleased(t, filepath.Join(dir, "held"))
	}
}
