//go:build unix

package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/view"
)

func fakeEntry(start, options string) string {
	self, _ := os.Executable()
	return fmt.Sprintf(`external_agent: {id: custom, options: {command: "'%s' %s %s", %s}}`, self, fakeFlag, start, options)
}

// outsider defines the user's own agent of that name.
func (r *rig) outsider(entry string) {
	r.writeTo(r.home, "agents/outsider.md", "---\nname: outsider\ndescription: Helps.\n"+entry+"\n---\nBe brief.")
}

func externalRig(t *testing.T) *rig {
	r := newRig(t)
	r.outsider(fakeEntry("well", ""))
	return r
}

func (r *rig) latestRun() view.Run {
	runs := r.snapshot().Runs
	return runs[len(runs)-1]
}

func (r *rig) untilRunIs(status string) view.Run {
	return r.until(func(u *view.ChatUpdate) bool { return len(u.Runs) > 1 && u.Runs[1].Status == status }).Runs[1]
}

// hanging waits for the fake to stream the ids of its processes.
func (r *rig) hanging() (ids []string) {
	r.until(func(u *view.ChatUpdate) bool {
		if len(u.Runs) > 1 && u.Runs[1].Live != nil {
			ids = strings.Fields(u.Runs[1].Live.Text)
		}
		return len(ids) == 2
	})
	return ids
}

func (r *rig) assertEnded(ids []string) {
	assert.Eventually(r, func() bool {
		return !slices.ContainsFunc(ids, func(text string) bool {
			id, _ := strconv.Atoi(text)
			status, err := (&process.Process{Pid: int32(id)}).Status()
			return err == nil && status[0] != process.Zombie
		})
	}, time.Minute, 10*time.Millisecond)
}

func TestAnExternalAgentsWorkIsShownReportedAndUndone(t *testing.T) {
	r := externalRig(t)
	r.commitAll()
	end := r.ask("@outsider raise the tax\nact work")

	assert.Equal(t, []string{"completed", "Raised it."}, []string{end.Status, end.Answer})
	assert.Equal(t, "Ran 1 external agent · read 1 file · changed shop/tax.py", end.Receipt.Summary)
	assert.Equal(t, []string{"external_agent engine.test: ok", "read shop/cart.py: ok", "edit shop/tax.py: ok"}, r.calls(1))
	pane := r.latestRun()
	assert.Equal(t, view.Reply{Text: "Looking.", Thinking: "The rate is in tax.py."}, *pane.Items[2].Reply)
	edit := pane.Items[4].Call
	assert.Equal(t, []string{"Edited", "+1 −1", "Edited."}, []string{edit.Verb, edit.Summary, edit.Output})
	assert.Contains(t, edit.Diff, "\n-0.2\n+0.25\n")
	assert.Equal(t, []any{"quick", 120, 7}, []any{pane.Runtime.Model, pane.Usage.PromptTokens, pane.Usage.OutputTokens})
	assert.Empty(t, r.ollama.Requests())

	r.undo(engine.Scope{}, engine.Choice{})
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
}

func TestAnExternalAgentsReceiptVouchesForNothingUnseen(t *testing.T) {
	r := externalRig(t)
	assert.Equal(t, "Ran 1 external agent · changes unknown", r.ask("@outsider hello").Receipt.Summary)
	assert.Contains(t, r.ask("@outsider go\nact work").Receipt.Summary, "changed shop/tax.py")
	assert.Contains(t, r.changes()[0].Runs[0].Uncovered[0].Reason, "Undo does not cover it")
	r.undo(engine.Scope{}, engine.Choice{})
	assert.Equal(t, "VAT_RATE = 0.25\n", r.read("shop/tax.py"))
}

func TestAnExternalAgentIsToldItsInstructionsOptionsAndEarlierTurns(t *testing.T) {
	r := newRig(t)
	r.outsider(fakeEntry("well", "model: Deep, mode: plan"))
	first := r.end(r.send(engine.UserMessage{Text: "@outsider count these", Attachment: "a b"})).Answer
	assert.Equal(t, "map[brain:deep mode:plan] Be brief.\n\nYour task:\ncount these\n\nAttached input:\n```\na b\n```", first)
	assert.Equal(t, "deep", r.latestRun().Runtime.Model)

	require.NoError(t, r.Steer(r.chat, r.latestRun().ID, "and again"))
	second := r.untilRunIs("completed").Report
	assert.Contains(t, second, "Earlier you were asked:\ncount these")
	assert.True(t, strings.HasSuffix(second, first+"\n\nYour task:\nand again"), second)
}

func TestAnExternalAgentsRequestsAreJudgedByTheRightsTable(t *testing.T) {
	r := externalRig(t)
	assert.Equal(t, "once once", r.ask("@outsider go\nact ask edit:path:shop/tax.py read:path:shop/cart.py").Answer)

	message := r.start("@outsider go\nact ask execute:command:make edit:path:.git/config edit:path:../x edit:note:x read:path:.env other:query:x delete:path:shop")
	var asked []string
	for _, approval := range r.approvals(7) {
		asked = append(asked, approval.Tool+" "+approval.Subject+": "+approval.Grant)
		r.decide(approval, map[bool]string{true: "chat", false: "deny"}[approval.Tool == "bash"], "")
	}
	assert.ElementsMatch(t, []string{
		"bash make: this command without a sandbox", "edit .git/config: ", "edit " + filepath.Join(filepath.Dir(r.dir), "x") + ": ",
		"edit Its edit: ", "read .env: reading " + filepath.Join(r.dir, ".env"), "external_call Its other: ", "delete shop: ",
	}, asked)
	end := r.end(message)
	assert.Equal(t, []string{"denied", "once no no no no no no"}, []string{end.Status, end.Answer})
	assert.Equal(t, "once", r.ask("@outsider go\nact ask execute:command:make").Answer)

	end = r.end(r.send(engine.UserMessage{Text: "@outsider go\nact ask execute:command:ls", Unattended: true}))
	assert.Equal(t, []any{"no", []string{"bash"}}, []any{end.Answer, end.Needs})
}

func TestAReasonForADenialFollowsAsAMessage(t *testing.T) {
	r := externalRig(t)
	message := r.start("@outsider go\nact ask execute:command:make")
	r.decide(r.approvals(1)[0], "deny", "Use go build.")
	assert.Equal(t, "map[] The user adds: Use go build.", r.end(message).Answer)
}

func TestTheModeDecidesWhetherAnExternalAgentStarts(t *testing.T) {
	r := externalRig(t)
	r.newChat(engine.NewChat{Mode: "read-only"})
	assert.Contains(t, r.ask("@outsider go\nact work").Problem.Message, "a read-only chat does not start it")

	r.newChat(engine.NewChat{Mode: "ask"})
	end := r.end(r.send(engine.UserMessage{Text: "@outsider go\nact work", Unattended: true}))
	assert.Equal(t, []any{"denied", []string{"external_agent"}}, []any{end.Status, end.Needs})
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
	assert.Equal(t, "completed", r.end(r.send(engine.UserMessage{Text: "@outsider go", Unattended: true, Allow: end.Needs})).Status)
}

func TestAProjectsExternalAgentWaitsForApprovalAndAgainWhenItChanges(t *testing.T) {
	r := newRig(t)
	r.agent("outsider", fakeEntry("well", "mode: plan"))
	end := r.end(r.send(engine.UserMessage{Text: "@outsider go", Unattended: true, Allow: []string{"external_agent"}}))
	assert.Equal(t, []string{"trust_external_agent"}, end.Needs)

	message := r.start("@outsider go")
	approval := r.approvals(1)[0]
	assert.Contains(t, approval.Reason, fakeFlag+" well\nmode: plan")
	r.decide(approval, "once", "")
	assert.Equal(t, "completed", r.end(message).Status)
	assert.Equal(t, "completed", r.ask("@outsider go").Status)

	r.agent("outsider", fakeEntry("well", "mode: build"))
	message = r.start("@outsider go\nact work")
	r.decide(r.approvals(1)[0], "deny", "")
	assert.Equal(t, "denied", r.end(message).Status)
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
}

func TestStopCancelsAnExternalAgentAndLeavesNoProcess(t *testing.T) {
	for _, start := range []string{"well", "stubborn"} {
		t.Run(start, func(t *testing.T) {
			r := newRig(t)
			r.outsider(fakeEntry(start, ""))
			r.commitAll()
			message := r.start("@outsider go\nact hang")
			ids := r.hanging()
			require.NoError(t, r.Stop(r.chat, r.chat))
			assert.Equal(t, "stopped", r.end(message).Status)
			r.assertEnded(ids)
			assert.FileExists(t, r.dir+"/../cancelled")
			assert.Equal(t, strings.Join(ids, " "), r.latestRun().Report)
			assert.Equal(t, "bash sh -c 'touch shop/tax.py': interrupted", r.calls(1)[1])
			assert.Equal(t, []string{"outsider changed shop/tax.py"}, r.changed())

			require.NoError(t, r.Resume(r.chat, r.chat))
			r.decide(r.approvals(1)[0], "once", "")
			assert.Equal(t, "Went on.", r.untilRunIs("completed").Report)
			assert.Equal(t, []string{"outsider changed shop/tax.py"}, r.changed())
		})
	}
}

func TestStopWithdrawsAnExternalAgentsQuestion(t *testing.T) {
	r := externalRig(t)
	message := r.start("@outsider go\nact ask execute:command:make")
	r.approvals(1)
	require.NoError(t, r.Stop(r.chat, r.chat))
	assert.Equal(t, "stopped", r.end(message).Status)
	assert.Empty(t, r.snapshot().Approvals)
}

func TestAnInterruptedExternalJobIsNotRestartedUnasked(t *testing.T) {
	r := externalRig(t)
	job, err := r.StartJob(r.chat, engine.UserMessage{Agent: "outsider", Text: "go\nact hang"})
	require.NoError(t, err)
	ids := r.hanging()
	r.restart()
	r.assertEnded(ids)
	approval := r.approvals(1)[0]
	assert.Contains(t, approval.Reason, "It was interrupted")
	assert.Empty(t, approval.Grant)
	r.decide(approval, "deny", "")
	r.jobIs(job, "denied")
}

func TestAnExternalAgentNeedsNoOllama(t *testing.T) {
	r := externalRig(t)
	r.settings("model: {base_url: " + closedAddress(t) + "}")
	assert.Equal(t, "completed", r.ask("@outsider hello").Status)
	job, err := r.StartJob(r.chat, engine.UserMessage{Agent: "outsider", Text: "hello"})
	require.NoError(t, err)
	r.jobIs(job, "completed")
}

func TestAnExternalAgentWorksAsAStepAndInTheEditor(t *testing.T) {
	r := externalRig(t)
	r.write(".drover/workflows/out.yaml", "name: out\ninputs: [{name: topic}]\nsteps:\n  - {id: one, subagent: outsider, prompt: 'on {{inputs.topic}}'}")
	assert.Contains(t, r.ask("/out tax").Answer, "Your task:\non tax")

	preview, err := r.Preview(t.Context(), r.dir, unsaved(t, fakeEntry("broken", "")))
	require.NoError(t, err)
	assert.Empty(t, preview.Problem)

	draft := unsaved(t, fakeEntry("well", ""))
	chat, err := r.StartTrial(r.dir, draft, false)
	require.NoError(t, err)
	r.chat = chat.ID
	message := r.start("@" + draft.Name + " hello")
	r.decide(r.approvals(1)[0], "once", "")
	assert.Contains(t, r.end(message).Answer, "Your task:\nhello")
}

func TestATaskCannotChooseAnExternalAgentsModel(t *testing.T) {
	r := externalRig(t)
	r.ollama.Queue(calling("task", `{"subagent_type":"outsider","prompt":"hello","model":"big"}`), saying("It failed."))
	r.ask("Get help.")
	assert.Empty(t, r.agents())
	assert.Contains(t, r.lastSaid(), "chooses its own model")
}

func TestWhatGoesWrongWithAnExternalAgentSaysWhatToDo(t *testing.T) {
	well := fakeEntry("well", "")
	for _, c := range []struct{ entry, act, status, message string }{
		{"external_agent: Gemini-CLI", "", "failed", "the program gemini was not found. Install it with `npm install -g @google/gemini-cli`."},
		{"external_agent: kiro", "", "failed", `no preset for the external agent "kiro". Use one of claude, codex,`},
		{"external_agent: custom", "", "failed", "needs a command"},
		{`external_agent: {id: custom, options: {command: "a | b"}}`, "", "failed", "is not one program with its arguments"},
		{fakeEntry("broken", ""), "", "failed", "unknown flag: --acp"},
		{fakeEntry("logged-out", ""), "", "failed", "is not logged in (Authentication required). Run it in a terminal and log in."},
		{fakeEntry("well", "model: huge"), "", "failed", `no model called "huge". Set the agent's option to one of these: quick, deep.`},
		{fakeEntry("well", "colour: red"), "", "failed", "Its options are: brain, mode."},
		{well, "crash", "failed", "out of memory"},
		{well, "fail", "failed", "Internal error: quota used up."},
		{well, "nothing", "failed", "ended without an answer"},
		{well, "stop max_tokens", "partial", "cut off"},
		{well, "stop refusal", "failed", "refused"},
	} {
		t.Run(c.message, func(t *testing.T) {
			r := newRig(t)
			r.outsider(c.entry)
			r.end(r.send(engine.UserMessage{Text: "@outsider go\nact " + c.act + " .", Environ: []string{"PATH=/usr/bin:/bin"}}))
			pane := r.latestRun()
			assert.Equal(t, c.status, pane.Status)
			assert.Contains(t, pane.Problem.Message, c.message)
		})
	}
}

func TestABurstOfTextFromAnExternalAgentIsKeptWhole(t *testing.T) {
	assert.Len(t, externalRig(t).ask("@outsider go\nact flood").Answer, 5000)
}

func TestAnExternalAgentsCallOnASecretFileIsLoggedWithoutItsArguments(t *testing.T) {
	r := externalRig(t)
	message := r.start("@outsider go\nact ask read:path:.env")
	r.decide(r.approvals(1)[0], "once", "")
	r.end(message)

	at := slices.IndexFunc(r.latestRun().Items, func(item view.Item) bool { return item.Call != nil && item.Call.Subject == ".env" })
	require.GreaterOrEqual(t, at, 0)
	assert.Empty(t, r.latestRun().Items[at].Call.Arguments)
}
