//go:build unix

package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

func TestATerminalShowsTheWaitAndThenTheTextAsItIsWrittenOnce(t *testing.T) {
	u := newUser(t)
	begin, finish := ollamatest.NewGate(), ollamatest.NewGate()
	u.scriptDelegation(ollamatest.Reply{Content: "It is verify.", Gate: begin, FinishGate: finish})
	term := u.inTerminal("run", "What guards us?")
	term.await(&term.stdout, "… [explorer] ")
	begin.Release()
	term.await(&term.stdout, "It is")
	finish.Release()
	result := term.wait()
	assert.Zero(t, result.code)
	assert.Equal(t, 1, strings.Count(result.stdout, "It is verify."), result.stdout)
}

func TestATerminalAsksWithTheDiff(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	term := u.inTerminal("run", editRequest)
	term.answer("Allow? ", "y\n")
	result := term.wait()
	assert.Zero(t, result.code, result.stdout)
	assert.Contains(t, result.stdout, "-colour: red\r\n+colour: blue")
	assert.Equal(t, "colour: blue\n", u.read("project/notes.txt"))
}

func TestADenialsReasonReachesTheModel(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	term := u.inTerminal("run", editRequest)
	term.answer("Allow? ", "yes but make it green\nn make it green\n")
	term.wait()
	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
	assert.Contains(t, u.lastRequest().Last().Content, "make it green")
}

func TestAnApprovalForTheProjectStandsInTheNextChat(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	term := u.inTerminal("run", editRequest)
	term.answer("Allow? ", "p\n")
	term.wait()

	u.write("project/notes.txt", "shade: red\n")
	u.scriptEdit()
	assert.Zero(t, u.run("run", editRequest).code)
	assert.Equal(t, "shade: blue\n", u.read("project/notes.txt"))
}

func TestCtrlCOrCtrlDAtAnApprovalChangesNothing(t *testing.T) {
	for key, code := range map[string]int{"\x03": 130, "\x04": 3} {
		u := newUser(t)
		u.scriptEdit()
		term := u.inTerminal("run", editRequest)
		term.answer("Allow? ", key)
		assert.Equal(t, code, term.wait().code)
		assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
		assert.Equal(t, "idle", decode[[]view.Chat](t, u.run("chats", "list", "--json").stdout)[0].State)
	}
}

func TestATerminalOffersToDownloadAMissingModelOrUseTheLeads(t *testing.T) {
	for choice, model := range map[string]string{"d": "absent:1b", "l": ollamatest.DefaultModel.Name} {
		u := newUserOf(t, ollamatest.Options{Library: []ollamatest.Model{{Name: "absent:1b", Tools: true}}})
		u.write(".drover/agents/picky.md", pickyAgent)
		u.ollama.Queue(ollamatest.Saying("At last."))
		term := u.inTerminal("run", "--agent", "picky", "Hello")
		term.answer("Which? ", choice+"\n")
		result := term.wait()
		assert.Zero(t, result.code, result.stdout)
		assert.Contains(t, result.stdout, "At last.")
		assert.Equal(t, model, u.lastRequest().Model)
	}
}

func TestARetryOnATerminalFirstOffersToUndoTheLastTry(t *testing.T) {
	u := newUser(t)
	u.scriptEdit()
	var first struct{ Chat string }
	require.NoError(t, json.Unmarshal([]byte(u.run("run", "--json", "--allow", "edit", editRequest).stdout), &first))
	require.Equal(t, "colour: blue\n", u.read("project/notes.txt"))

	u.scriptEdit()
	term := u.inTerminal("run", "--chat", first.Chat, "--retry")
	term.answer("Undo them? ", "y\n")
	term.answer("Allow? ", "n\n")
	term.wait()

	assert.Equal(t, "colour: red\n", u.read("project/notes.txt"))
}
