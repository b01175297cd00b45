//go:build unix

package engine_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/view"
)

const isolatedRaise = "@implementer raise the limit in an isolated worktree"

func newRepositoryRig(t *testing.T) *rig {
	r := newRig(t)
	r.commitAll()
	return r
}

func (r *rig) apply(choice engine.Choice) map[string]string {
	return verdicts(r)(r.Apply(r.Context(), r.chat, r.runID(1), choice))
}

func (r *rig) worktrees() []string {
	found, err := filepath.Glob(filepath.Join(r.home, "worktrees", "*"))
	require.NoError(r, err)
	registered, err := filepath.Glob(filepath.Join(r.dir, ".git", "worktrees", "*"))
	require.NoError(r, err)
	return append(found, registered...)
}

func (r *rig) lastSaid() string {
	messages := r.lastRequest().Messages
	return messages[len(messages)-1].Content
}

func TestAnIsolatedSubagentsChangesWaitUntilAppliedAndCanThenBeUndone(t *testing.T) {
	r := newRepositoryRig(t)
	r.ollama.Queue(calling("task", `{"subagent_type":"implementer","prompt":"Raise it","isolated":true}`), raisingLimit, saying("Raised."), saying("It waits."))
	end := r.ask("Raise the limit")
	assert.Contains(t, r.lastSaid(), "until the user applies them")
	assert.Contains(t, end.Receipt.Summary, "shop/cart.py in a worktree")
	assert.Empty(t, end.Receipt.Changed)
	assert.Empty(t, r.gitOutput("status", "--porcelain"))

	r.restart()
	assert.Equal(t, []string{"implementer waiting shop/cart.py"}, r.changed())
	r.write("shop/cart.py", r.read("shop/cart.py")+"# the user's\n")
	assert.Equal(t, map[string]string{"shop/cart.py": "done"}, r.apply(engine.Choice{}))
	assert.Regexp(t, `(?s)= 30.*the user's`, r.read("shop/cart.py"))
	assert.Empty(t, r.worktrees())
	assert.Equal(t, []string{"implementer applied shop/cart.py"}, r.changed())

	r.ollama.Queue(saying("Good."))
	r.ask("And now?")
	assert.Equal(t, "[The user applied implementer's changes to shop/cart.py.]\n\nAnd now?", r.lastSaid())
	r.undo(engine.Scope{}, engine.Choice{})
	assert.Regexp(t, `(?s)= 20.*the user's`, r.read("shop/cart.py"))
}

func TestAConflictAppliesNothingUntilTheUserChooses(t *testing.T) {
	r := newRepositoryRig(t)
	r.ollama.Queue(raisingLimit, raisingTax, saying("Raised."))
	r.ask(isolatedRaise)
	r.write("shop/tax.py", "VAT_RATE = 0.1\n")
	assert.Equal(t, map[string]string{"shop/cart.py": "ready", "shop/tax.py": "optional"}, r.apply(engine.Choice{}))
	assert.Contains(t, r.read("shop/cart.py"), "20")

	r.apply(engine.Choice{Files: []string{"shop/cart.py"}})
	assert.Equal(t, []string{"implementer applied shop/cart.py", "implementer waiting shop/tax.py"}, r.changed())
	r.apply(engine.Choice{All: true})
	assert.Regexp(t, `(?s)<<<<<<<.*0\.1.*0\.25.*>>>>>>>`, r.read("shop/tax.py"))
	assert.Empty(t, r.worktrees())
}

func TestAWorktreeGoesWhenItIsEmptyDiscardedOrItsChatEnds(t *testing.T) {
	r := newRepositoryRig(t)
	r.ollama.Queue(calling("ls", `{}`), saying("Nothing to do."))
	r.ask(isolatedRaise)
	assert.Empty(t, r.worktrees())
	for name, end := range map[string]func(){
		"discarded": func() {
			require.NoError(t, r.Discard(t.Context(), r.chat, r.runID(1)))
			assert.Equal(t, []string{"implementer discarded shop/cart.py"}, r.changed())
		},
		"deleted":   func() { require.NoError(t, r.DeleteChat(r.chat)) },
		"incognito": r.restart,
	} {
		r.newChat(engine.NewChat{Mode: "auto", Incognito: name == "incognito"})
		r.ollama.Queue(raisingLimit, saying("Raised."))
		r.ask(isolatedRaise)
		require.Len(t, r.worktrees(), 2, name)
		end()
		assert.Empty(t, r.worktrees(), name)
	}
	assert.Empty(t, r.gitOutput("status", "--porcelain"))
}

func TestARunThatGoesOnAfterARestartFindsItsWorktree(t *testing.T) {
	r := newRepositoryRig(t)
	cut := saying("never")
	cut.Gate = ollamatest.NewGate()
	r.ollama.Queue(raisingLimit, cut, raisingTax, saying("Raised."))
	r.start(isolatedRaise)
	<-cut.Gate.Reached()
	r.restart()
	require.NoError(t, r.Resume(r.chat, r.chat))
	r.until(func(u *view.ChatUpdate) bool { return u.Runs[0].Status == "completed" })
	assert.Equal(t, []string{"implementer waiting shop/cart.py", "implementer waiting shop/tax.py"}, r.changed())
	assert.Empty(t, r.gitOutput("status", "--porcelain"))
}

func TestALaterStepOfTheRequestSeesTheWorktreeOfAnEarlierOne(t *testing.T) {
	r := newRepositoryRig(t)
	r.ollama.Queue(delegating("implementer", "Raise it"), raisingLimit, saying("Raised."),
		delegating("code-reviewer", "Review shop/cart.py"), saying("Fine."), saying("Done."))
	r.ask("Raise the limit in an isolated worktree, and check the result")
	assert.NotContains(t, jsonOf(t, r.request(0).Tools), `"edit"`, "the lead's own edits would not be isolated")
	assert.Contains(t, jsonOf(t, r.request(4).Messages), "MAX_ITEMS = 30")
	assert.Equal(t, []string{"implementer waiting shop/cart.py"}, r.changed())
}

func TestTheWorktreeOfAReplacedMessageIsStillListed(t *testing.T) {
	r := newRepositoryRig(t)
	r.ollama.Queue(raisingLimit, saying("Raised."), saying("Hello."))
	first := r.start(isolatedRaise)
	r.end(first)
	r.end(r.send(engine.UserMessage{Text: "Just greet me", Replaces: first}))
	assert.Equal(t, []string{"implementer waiting shop/cart.py"}, r.changed())
}

func TestASandboxedCommandInAWorktreeUsesTheProjectsDependencies(t *testing.T) {
	r := newRepositoryRig(t)
	r.write("node_modules/tax/rate", "VAT_RATE = 0.5\n")
	r.ollama.Queue(commanding(t, "cat node_modules/tax/rate >> shop/tax.py; git status --short; echo x >> node_modules/tax/rate"), saying("Done."))
	r.send(engine.UserMessage{Text: isolatedRaise, Unattended: true})
	r.until(func(u *view.ChatUpdate) bool { return u.Chat.State == "idle" })
	assert.Contains(t, r.lastSaid(), " M shop/tax.py")
	assert.Contains(t, r.changes()[0].Runs[0].Files[0].Diff, "+VAT_RATE = 0.5")
	assert.Equal(t, "VAT_RATE = 0.5\n", r.read("node_modules/tax/rate"))
}

func TestOutsideGitIsolationFailsWithoutAModelRequest(t *testing.T) {
	r := newRig(t)
	end := r.ask(isolatedRaise)
	assert.Equal(t, "failed", end.Status)
	assert.Contains(t, end.Problem.Message, "is not in a git repository")
	assert.Empty(t, r.ollama.Requests())
	assert.Empty(t, r.changes())
}

func delegatingTo(t *testing.T, folder string) ollamatest.Reply {
	return calling("task", jsonOf(t, map[string]string{"subagent_type": "implementer", "prompt": "Raise it", "project_path": folder}))
}

func TestAFolderOutsideTheWorkspaceNeedsApproval(t *testing.T) {
	r := newRig(t)
	other, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	r.writeTo(other, "shop/tax.py", "VAT_RATE = 0.2\n")
	r.ollama.Queue(delegatingTo(t, other), delegatingTo(t, other), raisingTax, saying("Raised."), saying("Done."))
	message := r.start("Raise the tax over there")
	r.decide(r.approvals(1)[0], "deny", "")
	approval := r.approvals(1)[0]
	assert.Contains(t, approval.Reason, other)
	r.decide(approval, "once", "")
	r.end(message)

	file := filepath.Join(other, "shop/tax.py")
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
	assert.Equal(t, []string{"implementer changed " + file}, r.changed())
	assert.Equal(t, map[string]string{file: "done"}, r.undo(engine.Scope{}, engine.Choice{}))
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "VAT_RATE = 0.2\n", string(content))
}

func TestASubfolderNeedsNoApprovalAndAnUnfitFolderIsRefused(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(delegatingTo(t, "shop"), calling("edit", `{"path":"tax.py","old":"0.2","new":"0.25"}`), saying("Raised."), saying("Done."))
	r.ask("Raise the tax")
	assert.Equal(t, []string{"implementer changed shop/tax.py"}, r.changed())

	r.write(".aws/config", "")
	r.write(".drover/agents/keep", "")
	for folder, want := range map[string]string{
		"missing": "is not a folder", "shop/tax.py": "is not a folder", "~": "far more than a project",
		".aws": "secrets or settings", ".drover/agents": "secrets or settings", r.home: "secrets or settings",
	} {
		r.ollama.Queue(delegatingTo(t, folder), saying("I could not."))
		r.ask("Again")
		assert.Contains(t, r.lastSaid(), want, folder)
	}
}

func TestASubfolderIsNoWayAroundWhatTheProjectWithholds(t *testing.T) {
	r := newRig(t)
	r.write(".proxyai/settings.json", `{"ignore": ["shop/tax.py"]}`)
	r.ollama.Queue(delegatingTo(t, "shop"), saying("I could not."))
	r.ask("Again")
	assert.Contains(t, r.lastSaid(), "Leave project_path out")
}
