package tests

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

// leaveRunning has the model start a watcher that holds a lock for as long as any of its processes lives.
func (u *user) leaveRunning(args ...string) (chat string) {
	u.ollama.Queue(
		ollamatest.Calling("bash", `{"command":"flock -n held sh -c 'echo Watching for changes; sleep 600'","background":true}`),
		ollamatest.Saying("It runs."))
	ran := u.run(append([]string{"run", "--mode", "auto", "--allow", "bash", "Start it"}, args...)...)
	require.Contains(u.t, ran.stderr, "left running")
	require.True(u.t, u.isLockHeld())
	return chatOf(u.t, ran)
}

func (u *user) isLockHeld() bool {
	lock := flock.New(filepath.Join(u.project, "held"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	locked, err := lock.TryLock()
	require.NoError(u.t, err)
	return !locked
}

func TestACommandLeftRunningEndsWithItsChatOrTheEngine(t *testing.T) {
	for name, end := range map[string]func(u *user, chat string){
		"delete":  func(u *user, chat string) { require.Zero(u.t, u.run("chats", "delete", chat).code) },
		"quit":    func(u *user, _ string) { require.Zero(u.t, u.run("quit").code) },
		"kill -9": func(u *user, _ string) { require.NoError(u.t, syscall.Kill(u.enginePID(), syscall.SIGKILL)) },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			end(u, u.leaveRunning())
			require.Eventually(t, func() bool { return !u.isLockHeld() }, patience, tick)
		})
	}
}

func TestRunningTheSameCommandAgainRestartsIt(t *testing.T) {
	u := newUser(t)
	chat := u.leaveRunning()
	u.leaveRunning("--chat", chat)
	commands := decode[view.ChatUpdate](t, u.run("chats", "show", "--json", chat).stdout).Commands
	require.Len(t, commands, 2)
	assert.Equal(t, []string{"stopped", "running"}, []string{commands[0].Outcome, commands[1].State})
}
