package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"drover/backend/llm/ollamatest"
)

// limitFiles has every write of the engine past so many bytes of a file fail, as on a full disk.
func (u *user) limitFiles(bytes uint64) {
	require.NoError(u.t, unix.Prlimit(u.enginePID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
}

func TestAJobWaitsOutAFullDiskAndWritesNothingMeanwhile(t *testing.T) {
	u := newUser(t)
	gate, edit := ollamatest.NewGate(), ollamatest.Calling("edit", `{"path":"notes.txt","old":"red","new":"blue"}`)
	held := edit
	held.Gate = gate
	u.ollama.Queue(held, edit)
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("Done.") })
	id := strings.TrimSpace(u.run("run", "--background", "--mode", "auto", "@implementer "+editRequest).stdout)
	await(t, gate)

	u.limitFiles(1000)
	gate.Release()

	require.Eventually(t, func() bool { return u.job(id).Label == "Waiting for room on the disk" }, patience, tick)
	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
	u.limitFiles(unix.RLIM_INFINITY)
	assert.Equal(t, "Done.\n", u.run("jobs", "wait", id).stdout)
	assert.Equal(t, "colour: blue\n", u.read("project/notes.txt"))
}
