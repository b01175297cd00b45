//go:build unix

package tests

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/models"
)

func TestAFailedCheckHasALargeModelGuided(t *testing.T) {
	u := newUser(t)
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("No idea.") })
	offersTools := func() bool {
		before := len(u.ollama.Requests())
		u.run("run", "Hello")
		return len(u.ollama.Requests()[before].Tools) > 0
	}
	require.True(t, offersTools())

	checked := u.run("models", "check")
	assert.Zero(t, checked.code, checked.stderr)
	assert.Regexp(t, `delegate +no +no`, checked.stdout)
	assert.Contains(t, checked.stdout, "Drover guides this model")
	assert.Contains(t, checked.stdout, "writes 50.0 tokens a second")

	require.Zero(t, u.run("quit").code)
	assert.Contains(t, u.run("models").stdout, "weak even guided, 50 tokens/s")
	assert.False(t, offersTools())
	assert.Zero(t, u.ollama.Counts().Reloads)

	result := decode[models.CheckResult](t, u.run("models", "check", "Scripted", "--json").stdout)
	assert.Len(t, result.Abilities, 3)
	assert.Contains(t, result.Verdict, "passed nothing")
}

func TestACheckThatDoesNotEndLeavesNoResult(t *testing.T) {
	u := newUser(t)
	missing := u.run("models", "check", "typo")
	assert.Equal(t, 1, missing.code)
	assert.Contains(t, missing.stderr, "typo is not installed")

	gate := u.held("Never.")
	check := u.command("models", "check").start()
	check.await(&check.stderr, "Loading scripted:latest")
	await(t, gate)
	require.NoError(t, check.Process.Signal(os.Interrupt))
	assert.Contains(t, check.wait().stderr, "The check was cancelled.")

	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Reply{Fault: ollamatest.RunnerCrash} })
	crashed := u.run("models", "check")
	assert.Equal(t, 1, crashed.code)
	assert.Contains(t, crashed.stderr, "runner has unexpectedly stopped")
	assert.NotContains(t, u.run("models", "--json").stdout, `"check"`)
}

func TestALoadedModelIsListedWithItsSpillAndUnloaded(t *testing.T) {
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "big", Tools: true, OnCPU: 25e7}}})
	u.ollama.Queue(ollamatest.Saying("Hello."))
	require.Zero(t, u.run("run", "Hello").code)
	assert.Contains(t, u.run("models").stdout, "loaded at 16384 (1 GB, 25% on the CPU)")

	assert.Zero(t, u.run("models", "unload", "big").code)
	assert.NotContains(t, u.run("models").stdout, "loaded")
	assert.Contains(t, u.run("models", "unload", "typo").stderr, "No model named typo")
}
