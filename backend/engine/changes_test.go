//go:build unix

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/sandbox"
	"drover/backend/view"
)

func (r *rig) gitOutput(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.dir
	output, err := cmd.CombinedOutput()
	require.NoError(r, err, "%s", output)
	return string(output)
}

func (r *rig) commitAll() {
	r.gitOutput("init", "-q")
	r.gitOutput("add", "-A")
	r.gitOutput("commit", "-qm", "Start")
}

func (r *rig) changes() []view.TurnChanges {
	turns, err := r.Changes(r.Context(), r.chat, engine.Scope{}, "", true)
	require.NoError(r, err)
	return turns
}

// changed lists the chat's changes as "agent state path", newest turn first.
func (r *rig) changed() (lines []string) {
	for _, turn := range r.changes() {
		for _, run := range turn.Runs {
			for _, file := range run.Files {
				lines = append(lines, run.Agent+" "+run.State+" "+file.Path)
			}
		}
	}
	return lines
}

func verdicts(t require.TestingT) func(view.Outcome, error) map[string]string {
	return func(outcome view.Outcome, err error) map[string]string {
		require.NoError(t, err)
		byPath := map[string]string{}
		for _, file := range outcome.Files {
			byPath[file.Path] = file.Verdict
		}
		return byPath
	}
}

func (r *rig) undo(scope engine.Scope, choice engine.Choice) map[string]string {
	return verdicts(r)(r.Undo(r.chat, scope, choice))
}

func (r *rig) runID(n int) string { return r.snapshot().RunIDs[n] }

func commanding(t *testing.T, script string) ollamatest.Reply {
	if status := sandbox.Status(); !status.Works {
		t.Skip(status.Reason)
	}
	return calling("bash", jsonOf(t, map[string]string{"command": script}))
}

func TestOneSubagentOrAWholeTurnIsUndoneOutsideGitAndAfterARestart(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegating("implementer", "Raise the limit"), raisingLimit, saying("Raised."), raisingTax, saying("Both done."))
	r.ask("Raise the limit and the tax")
	assert.Equal(t, []string{"lead changed shop/tax.py", "implementer changed shop/cart.py"}, r.changed())
	assert.Contains(t, r.changes()[0].Runs[1].Files[0].Diff, "-MAX_ITEMS = 20\n+MAX_ITEMS = 30\n")

	child := engine.Scope{Run: r.runID(1)}
	assert.Equal(t, map[string]string{"shop/cart.py": "ready"}, r.undo(child, engine.Choice{Preview: true}))
	assert.Contains(t, r.read("shop/cart.py"), "30")
	assert.Equal(t, map[string]string{"shop/cart.py": "done"}, r.undo(child, engine.Choice{}))
	assert.Contains(t, r.read("shop/cart.py"), "20")
	assert.Contains(t, r.read("shop/tax.py"), "0.25")

	r.restart()
	assert.Equal(t, map[string]string{"shop/tax.py": "done"}, r.undo(engine.Scope{Turn: r.changes()[0].Turn}, engine.Choice{}))
	assert.Equal(t, []string{"lead undone shop/tax.py", "implementer undone shop/cart.py"}, r.changed())
	_, err := r.Undo(r.chat, engine.Scope{}, engine.Choice{})
	require.ErrorContains(t, err, "nothing to undo")
}

func TestUndoRefusesALaterEditUntilThatIsUndone(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(raisingLimit, raisingTax, saying("Done."), calling("edit", `{"path":"shop/cart.py","old":"30","new":"40"}`), saying("Done."))
	r.ask("Raise both")
	r.ask("More")
	first := engine.Scope{Turn: r.changes()[1].Turn}
	r.write("shop/tax.py", "the user's\n")
	assert.Equal(t, map[string]string{"shop/cart.py": "refused", "shop/tax.py": "refused"}, r.undo(first, engine.Choice{All: true}))
	assert.Equal(t, map[string]string{"shop/cart.py": "done"}, r.undo(engine.Scope{}, engine.Choice{}))
	assert.Equal(t, map[string]string{"shop/cart.py": "done", "shop/tax.py": "refused"}, r.undo(first, engine.Choice{}))
	assert.Contains(t, r.read("shop/cart.py"), "20")
	assert.Equal(t, "the user's\n", r.read("shop/tax.py"))

	_, err := r.Undo(r.chat, first, engine.Choice{Files: []string{"../elsewhere"}})
	require.ErrorIs(t, err, engine.ErrInvalid)
}

func TestSeveralEditsToOneFileAreShownAsOneDiff(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(raisingLimit, calling("edit", `{"path":"shop/cart.py","old":"30","new":"40"}`), saying("Done."))
	r.ask("Raise it")
	assert.Contains(t, r.changes()[0].Runs[0].Files[0].Diff, "-MAX_ITEMS = 20\n+MAX_ITEMS = 40\n")
}

func TestTheLeadsModelHearsOfAnUndoOnceAndKeepsItsPrefix(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(raisingLimit, saying("Raised."), saying("It is 20."), saying("Yes."))
	r.ask("Raise the limit")
	r.undo(engine.Scope{}, engine.Choice{})
	r.ask("What is the limit?")
	told := r.lastRequest().Messages
	assert.Contains(t, told[len(told)-1].Content, "The user undid the changes made to shop/cart.py")
	r.ask("Sure?")
	later := r.lastRequest().Messages
	assert.Equal(t, told, later[:len(told)])
	assert.Equal(t, "Sure?", later[len(later)-1].Content)
}

func TestNothingIsUndoneUnderARunAtWork(t *testing.T) {
	r := newRig(t)
	held := saying("Done.")
	held.Gate = ollamatest.NewGate()
	r.ollama.Queue(raisingLimit, held)
	message := r.start("Raise the limit")
	r.until(func(u *view.ChatUpdate) bool { return len(u.Changes.Runs) > 0 })
	_, err := r.Undo(r.chat, engine.Scope{}, engine.Choice{})
	require.ErrorContains(t, err, "still at work")
	held.Gate.Release()
	r.end(message)
}

func TestRewindingUndoesWhatASubagentsCommandChangedInGit(t *testing.T) {
	r := newRig(t)
	r.commitAll()
	r.ollama.Queue(commanding(t, "sed -i s/20/99/ shop/cart.py && rm shop/tax.py && echo x > notes && false"), saying("Done."), saying("Hello."))
	first := r.start("@implementer change things")
	assert.Equal(t, []string{"notes", "shop/cart.py", "shop/tax.py"}, r.end(first).Receipt.Changed)

	second := r.send(engine.UserMessage{Text: "Just greet me", Replaces: first})
	kept, err := r.SettleUndo(r.chat, true)
	require.NoError(t, err)
	r.end(second)
	assert.Empty(t, kept)
	assert.Empty(t, r.gitOutput("status", "--porcelain"))
}

func TestAStoppedCommandsChangesCanBeUndone(t *testing.T) {
	r := newRig(t)
	r.commitAll()
	r.ollama.Queue(commanding(t, "echo x >> shop/tax.py; echo ready; sleep 600"))
	message := r.start("Go")
	r.until(func(u *view.ChatUpdate) bool {
		call := u.Runs[0].Items[len(u.Runs[0].Items)-1].Call
		return call != nil && call.Output != ""
	})
	require.NoError(t, r.Stop(r.chat, r.chat))
	r.end(message)
	assert.Equal(t, map[string]string{"shop/tax.py": "done"}, r.undo(engine.Scope{}, engine.Choice{}))
}

func TestOutsideGitUndoSaysThatItDoesNotCoverACommand(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(commanding(t, "cat shop/tax.py"), commanding(t, "echo x > notes"), saying("Done."))
	first := r.start("Take notes")
	r.end(first)
	outcome, err := r.Undo(r.chat, engine.Scope{}, engine.Choice{})
	require.NoError(t, err)
	assert.Empty(t, outcome.Files)
	assert.Equal(t, []view.Uncovered{{Call: "echo x > notes", Reason: "Undo does not cover it, because the folder is not in a git repository."}}, outcome.Uncovered)
	assert.FileExists(t, filepath.Join(r.dir, "notes"))

	r.ollama.Queue(saying("Hello."))
	r.end(r.send(engine.UserMessage{Text: "Just greet me", Replaces: first}))
	assert.Contains(t, jsonOf(t, r.snapshot().Runs[0].Items), "whose changes may remain")
}

func TestASubagentCannotOverwriteWhatChangedSinceItRead(t *testing.T) {
	r := newRig(t)
	overwriting := calling("write", `{"path":"shop/tax.py","content":"VAT_RATE = 0.3\n"}`)
	overwriting.Gate = ollamatest.NewGate()
	r.ollama.Queue(overwriting, saying("I could not."))
	message := r.start("@implementer rewrite shop/tax.py")
	<-overwriting.Gate.Reached()
	require.NoError(t, os.WriteFile(filepath.Join(r.dir, "shop/tax.py"), []byte("the user's\n"), 0o644))
	overwriting.Gate.Release()
	assert.Equal(t, "partial", r.end(message).Status)
	assert.Equal(t, "the user's\n", r.read("shop/tax.py"))
	assert.Empty(t, r.changed())
}
