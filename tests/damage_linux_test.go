package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"drover/backend/llm/ollamatest"
	"drover/backend/store"
	"drover/backend/store/storetest"
)

func TestADamagedStoreIsReportedByEveryCommandUntilTheDoctorHasShownIt(t *testing.T) {
	u := newUser(t)
	content := storetest.Format1(t)
	clear(content[:100])
	u.write(".drover/chats.db", string(content))
	u.ollama.Queue(ollamatest.Saying("Hello."))

	answered, listed := u.run("run", "hello"), u.run("chats", "list", "--json")

	assert.Equal(t, "Hello.\n", answered.stdout)
	assert.Contains(t, answered.stderr, "It rescued 5 of the 5 chats")
	assert.Contains(t, listed.stderr, filepath.Join(u.home, "damaged"))
	assert.Contains(t, u.run("doctor").stdout, "It rescued 5 of the 5 chats")
	assert.Empty(t, u.run("chats", "list").stderr)
}

func TestAFullDiskIsNeverTakenForDamage(t *testing.T) {
	u := newUser(t)
	u.write(".drover/chats.db", string(storetest.Format1(t)))
	require.Zero(t, u.run("chats", "list").code)
	u.limitFiles(1000)

	refused := u.run("run", "hello")

	assert.Contains(t, refused.stderr, "Check that the disk has room")
	u.limitFiles(unix.RLIM_INFINITY)
	assert.Empty(t, store.Damages(u.home))
	content, err := os.ReadFile(filepath.Join(u.home, "chats.db"))
	require.NoError(t, err)
	assert.Contains(t, string(content), "Prices are in pence.")
}

func TestAnEndThatAFullDiskRefusedIsSavedWhenTheEngineQuits(t *testing.T) {
	u := newUser(t)
	gate := u.held("Hello.")
	running := u.command("run", "--json", "hello").start()
	await(t, gate)
	u.limitFiles(1000)
	gate.Release()
	chat := decode[struct{ Chat string }](t, running.wait().stdout).Chat

	u.limitFiles(unix.RLIM_INFINITY)
	require.Zero(t, u.run("quit").code)

	assert.Contains(t, u.run("chats", "show", "--json", chat).stdout, `"not_saved"`)
}
