//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

func TestModelsAreAddedListedAndRemoved(t *testing.T) {
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{{Name: "coder:7b", Tools: true}}})
	assert.Contains(t, u.run("models").stderr, "drover models add qwen")
	assert.Equal(t, "coder:7b\n", u.run("models", "add", "coder:7b").stdout)
	assert.Regexp(t, `coder:7b +1 GB +32768 +chat, tools +default`, u.run("models").stdout)

	missing := u.run("models", "add", "typo")
	assert.Equal(t, 1, missing.code)
	assert.Contains(t, missing.stderr, "no model named typo")

	assert.Zero(t, u.run("models", "remove", "Coder:7b").code)
	assert.Equal(t, "[]\n", u.run("models", "list", "--json").stdout)
}

func TestAModelIsAddedByARelativePath(t *testing.T) {
	u := newUser(t)
	add := u.command("models", "add", "Tuned-Q8_0.gguf")
	require.NoError(t, os.WriteFile(filepath.Join(add.Dir, "Tuned-Q8_0.gguf"), []byte("GGUF"), 0o600))
	assert.Equal(t, "tuned:q8_0\n", add.start().wait().stdout)
}

func TestCtrlCCancelsADownload(t *testing.T) {
	gate := ollamatest.NewGate()
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{{Name: "coder", PullGate: gate}}})
	add := u.command("models", "add", "coder").start()
	add.await(&add.stderr, "Downloading")
	require.NoError(t, add.Process.Signal(os.Interrupt))
	ended := add.wait()
	assert.Equal(t, 130, ended.code)
	assert.Contains(t, ended.stderr, "cancelled")

	gate.Release()
	assert.Equal(t, "[]\n", u.run("models", "--json").stdout)
}

func TestADownloadIsAJobThatGoesOnAfterAQuit(t *testing.T) {
	gate := ollamatest.NewGate()
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{{Name: "coder:7b", PullGate: gate}}})
	add := u.command("models", "add", "coder:7b").start()
	add.await(&add.stderr, "Downloading")
	require.Zero(t, u.run("quit").code)
	add.wait()
	gate.Release()

	jobs := decode[[]view.Job](t, u.run("jobs", "list", "--json").stdout)

	require.Len(t, jobs, 1)
	assert.Contains(t, u.run("jobs", "wait", jobs[0].ID).stdout, "Added coder:7b.")
}

func TestADefaultModelOnAnotherHostIsNotOfferedAsADownload(t *testing.T) {
	u := newUser(t)
	u.write(".drover/settings.yaml", "model: {name: lab/big}\nhosts:\n  lab: {provider: ollama, base_url: "+u.ollama.URL+"}\n")
	assert.Empty(t, u.run("models").stderr)
	u.write(".drover/settings.yaml", "model: {name: big}\n")
	assert.Contains(t, u.run("models").stderr, "drover models add big")
}
