//go:build unix

package tests

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

func (u *user) scriptDraft(instructions string) {
	u.ollama.Queue(ollamatest.Saying(`{"parts":[{"part":"review SQL","takes":"read"}]}`),
		ollamatest.Saying(`{"name":"sql-reviewer","description":"Review SQL.","instructions":"`+instructions+`","requests":["Check it"]}`))
}

func TestAGeneratedAgentIsSavedOnlyOnRequestAndNeverOverAnother(t *testing.T) {
	u := newUser(t)
	u.scriptDraft("First.")
	shown := u.run("agents", "generate", "Review SQL,", "never edit")
	require.Zero(t, shown.code, shown.stderr)
	assert.Contains(t, shown.stdout, "tools: [read, glob, grep]")
	assert.Regexp(t, `\+ read +For “review SQL”(?s:.*)- edit +Ruled out by “never edit”`, shown.stderr)
	assert.NotContains(t, u.run("agents", "list").stdout, "sql-reviewer")

	u.scriptDraft("First.")
	require.Zero(t, u.run("agents", "generate", "--save", "project", "Review SQL").code)
	assert.Equal(t, shown.stdout, u.read("project/.drover/agents/sql-reviewer.md"))

	u.scriptDraft("Second.")
	clash := u.run("agents", "generate", "--save", "project", "Review SQL")
	assert.Equal(t, 1, clash.code)
	assert.Contains(t, clash.stderr, "The draft was not saved.")
	assert.Contains(t, clash.stdout, "Second.")
	assert.Equal(t, shown.stdout, u.read("project/.drover/agents/sql-reviewer.md"))

	u.scriptDraft("Third.")
	mine := decode[struct{ Path string }](t, u.run("agents", "generate", "--save", "user", "--name", "My SQL", "--json", "Review SQL").stdout)
	assert.FileExists(t, mine.Path)
	assert.Regexp(t, `my-sql .* home`, u.run("agents", "list").stdout)
}

func TestAGenerationThatDoesNotEndPrintsNoDraft(t *testing.T) {
	u := newUser(t)
	assert.Equal(t, 2, u.run("agents", "generate", " ").code)
	assert.Equal(t, 2, u.run("agents", "generate", "--save", "here", "Review SQL").code)

	gate := u.held("Never.")
	drafting := u.command("agents", "generate", "Review SQL").start()
	await(t, gate)
	drafting.await(&drafting.stderr, "Drafting with")
	require.NoError(t, drafting.Process.Signal(os.Interrupt))
	assert.Equal(t, 130, drafting.wait().code)

	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("No idea.") })
	failed := u.run("agents", "generate", "Review SQL")
	assert.Equal(t, 1, failed.code)
	assert.Contains(t, failed.stderr, "did not fit the form")
	assert.Empty(t, failed.stdout)
}
