//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

// rebuilt is the same source with another build ID.
var rebuilt = built("rebuilt", "0", "rebuilt")

func TestRacingClientsStartOneEngine(t *testing.T) {
	u := newUser(t)
	var clients []*process
	for range 6 {
		clients = append(clients, u.command("chats", "list", "--json").start())
	}
	for _, client := range clients {
		assert.Equal(t, outcome{stdout: "[]\n"}, client.wait())
	}
	assert.Equal(t, 1, strings.Count(u.read(".drover/engine/log"), "started as process"))
}

func TestOnlyTheUserCanReachTheSocket(t *testing.T) {
	u := newUser(t)
	require.NoError(t, os.MkdirAll(filepath.Join(u.home, "engine"), 0o755))
	require.Zero(t, u.run("chats", "list").code)
	folder, err := os.Stat(filepath.Join(u.home, "engine"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), folder.Mode().Perm())
	assert.FileExists(t, filepath.Join(u.home, "engine", "socket"))
}

func TestAHomeTooDeepForASocketWorks(t *testing.T) {
	u := newUser(t)
	u.home = filepath.Join(u.folder, strings.Repeat("very deep/", 20))
	u.setenv("DROVER_HOME", u.home)
	assert.Equal(t, outcome{stdout: "[]\n"}, u.run("chats", "list", "--json"))
	info, _ := u.engine()
	assert.Equal(t, u.home, info.Home)
	home, err := os.Stat(u.home)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), home.Mode().Perm())
}

func TestAFailedStartShowsItsCause(t *testing.T) {
	u := newUser(t)
	u.setenv("DROVER_IDLE_EXIT", "soon")
	result := u.run("chats", "list")
	assert.Equal(t, 1, result.code)
	assert.Contains(t, result.stderr, `DROVER_IDLE_EXIT is "soon"`)
}

func TestQuitStopsTheEngineAndNeverStartsOne(t *testing.T) {
	u := newUser(t)
	assert.Contains(t, u.run("quit").stderr, "not running")
	assert.NoDirExists(t, u.home)

	u.run("chats", "list")
	assert.Equal(t, outcome{stderr: "The engine has stopped.\n"}, u.run("quit"))
	_, running := u.engine()
	assert.False(t, running)
}

func TestQuitEndsARunAndKeepsItsChat(t *testing.T) {
	u := newUser(t)
	gate := u.held("Never said.")
	run := u.command("run", "A question to keep").start()
	await(t, gate)
	u.run("quit")
	assert.Equal(t, 1, run.wait().code)

	chats := decode[[]view.Chat](t, u.run("chats", "list", "--json").stdout)
	require.Len(t, chats, 1)
	assert.Contains(t, u.run("chats", "show", chats[0].ID).stdout, "A question to keep")
}

func TestTheEngineLeavesWhenUnusedButNotWhileItWorks(t *testing.T) {
	u := newUser(t)
	u.setenv("DROVER_IDLE_EXIT", "1s")
	gate := u.held("Finished alone.")
	run := u.command("run", "Hello").start()
	await(t, gate)
	require.NoError(t, run.Process.Kill())

	// Another home's engine, started later with the same patience, is the clock.
	other := newUser(t)
	other.setenv("DROVER_IDLE_EXIT", "2s")
	other.run("chats", "list")
	other.awaitNoEngine()
	u.enginePID()

	gate.Release()
	u.awaitNoEngine()
	chats := decode[[]view.Chat](t, u.run("chats", "list", "--json").stdout)
	assert.Contains(t, u.run("chats", "show", chats[0].ID).stdout, "Finished alone.")
}

func TestTheEngineStopsCleanlyOnSIGTERM(t *testing.T) {
	u := newUser(t)
	u.run("chats", "list")
	require.NoError(t, syscall.Kill(u.enginePID(), syscall.SIGTERM))
	u.awaitNoEngine()
	assert.NoFileExists(t, filepath.Join(u.home, "engine", "socket"))
}

func TestARunLearnsThatItsEngineWasKilled(t *testing.T) {
	u := newUser(t)
	gate := u.held("Never said.")
	run := u.command("run", "--json", "Hello").start()
	await(t, gate)
	killed := u.enginePID()
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))

	result := run.wait()
	assert.Equal(t, 1, result.code)
	assert.Equal(t, "interrupted", decode[runJSON](t, result.stdout).Problem.Code)
	assert.NotEqual(t, killed, u.enginePID())
}

func TestAnotherBuildReplacesTheEngineOnlyOnceItIsIdle(t *testing.T) {
	u := newUser(t)
	gate := u.held("Done.")
	run := u.command("run", "Hello").start()
	await(t, gate)
	old := u.enginePID()

	var err error
	u.program, err = rebuilt()
	require.NoError(t, err)
	refused := u.run("chats", "list")
	assert.Equal(t, 1, refused.code)
	assert.Contains(t, refused.stderr, "drover quit")

	gate.Release()
	assert.Equal(t, "Done.\n", run.wait().stdout)
	assert.Contains(t, u.run("chats", "list").stdout, "Hello")
	assert.NotEqual(t, old, u.enginePID())
	info, _ := u.engine()
	assert.Contains(t, u.run("--version").stdout, info.Version)
}

func TestTheLogHoldsNoChatTextAndNoFileHoldsTheEnvironment(t *testing.T) {
	u := newUser(t)
	u.setenv("SOME_TOKEN", "environment-marker")
	u.ollama.Queue(ollamatest.Saying("answer-marker"))
	require.Zero(t, u.run("run", "prompt-marker").code)
	u.run("quit")
	assert.NotContains(t, u.read(".drover/engine/log"), "-marker")
	require.NoError(t, filepath.WalkDir(u.home, func(path string, _ os.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		assert.NotContains(t, string(content), "environment-marker", path)
		return err
	}))
}
