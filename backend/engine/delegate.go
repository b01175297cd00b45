package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// What one message or job may use, with all the runs under it.
const (
	maxTreeRuns  = 100
	maxTreeSteps = 1000
)

// budget counts towards those limits.
type budget struct{ runs, steps atomic.Int32 }

// delegation is one step's subagents.
type delegation struct {
	registry agent.Registry
	places   *places
	reportLimits
	// compose, if set, writes the task for a subagent with this window.
	compose func(window int) run.Asked
}

// reportLimits say how much of a report its parent reads: what it has room for, in bytes, and no more than characters.
type reportLimits struct {
	room, characters int
	// strict fails a call whose subagent was denied or said nothing, where no model is there to judge the report.
	strict bool
}

func wholeReport(room int) reportLimits { return reportLimits{room: room, characters: math.MaxInt} }

// delegate runs a subagent for each call and waits for those that are not jobs. A problem that only the user can solve
// ends the parent's turn too, since its model could only talk around it.
func (r *runner) delegate(ctx context.Context, calls []*run.CallState, limit int) error {
	r.stepAside()
	d := delegation{registry: r.agentsNow(), places: &places{limit: r.settings.Delegation.MaxConcurrency}, reportLimits: wholeReport(limit)}
	var awaited []*waiter
	var names []string
	var err error
	for _, call := range calls {
		var w *waiter
		if w, err = r.open(ctx, call, d); err != nil {
			break
		}
		if w != nil {
			awaited, names = append(awaited, w), append(names, call.Subject)
		}
	}
	r.show("delegating", "Waiting for "+strings.Join(slices.Compact(names), ", "))
	for _, w := range awaited {
		<-w.answered
	}
	for _, call := range calls {
		if call.Result != nil && call.Result.Report != nil && call.Result.Report.Problem.NeedsUser() {
			return call.Result.Report.Problem
		}
	}
	return err
}

// open starts a call's subagent, or has the one that it had before an interruption go on. It returns no waiter if the
// call has its result already.
func (r *runner) open(ctx context.Context, call *run.CallState, d delegation) (*waiter, error) {
	given, definition, err := r.checkTask(call, d.registry)
	if err != nil {
		result := failure(err)
		result.Call = call.ID
		return nil, r.append(result)
	}
	childSetup, setupErr := r.forSubagent(ctx, d.registry, definition, given)
	if err = r.trust(ctx, call, definition, childSetup); err == nil && call.Run == "" {
		err = r.allowFolder(ctx, call, given)
	}
	if denied, ok := errors.AsType[*denial](err); ok {
		return nil, r.append(denied.result(call, ""))
	} else if err != nil {
		return nil, err
	}
	if call.Batched {
		d.characters = r.settings.Delegation.OutputTruncate
	}

	start := launching{id: cmp.Or(call.Run, newID()), inBackground: given.InBackground && r.isLead() && !definition.Blocking}
	if call.Run == "" {
		asked := r.taskIn(call, given, d, childSetup.window)
		asked.Branch = r.lastSeenBranch()
		start.opening = opening(start.id, r.head, definition, given, asked)
	}
	start.prepared = []entry{{start.id, childSetup.prepared(definition.MaxTurns)}}
	start.adopt = func(child *runner) {
		child.setup, child.prepare = childSetup, func(context.Context) error { return setupErr }
	}
	return r.launch(ctx, call, d, start)
}

// launching is a run that a call is about to start or resume.
type launching struct {
	id           string
	inBackground bool
	// opening holds its first events, unless it is resumed, and prepared follows either way.
	opening, prepared []entry
	// adopt readies the runner of one that is no job.
	adopt func(child *runner)
}

// launch records a run in its parent's log in the commit that creates it, and starts it.
func (r *runner) launch(ctx context.Context, call *run.CallState, d delegation, l launching) (*waiter, error) {
	c := r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	var entries []entry
	switch child := c.runs[l.id]; {
	case child == nil:
		entries = slices.Concat(l.opening, []entry{{r.head.ID, run.CallStarted{Call: call.ID, Run: l.id}}})
	case child.Working(): // the user resumed it by itself meanwhile
		return nil, c.commit(entry{r.head.ID, startedJob(call, l.id)})
	case r.run.Job(l.id) != nil && !isResumable(child):
		return nil, c.commit(entry{r.head.ID, reportOf(call, child.Turn(), *child.Turn().End, d.reportLimits)})
	default:
		entries = []entry{{l.id, run.Resumed{}}}
	}
	entries = append(entries, l.prepared...)
	if l.inBackground {
		detached := run.Detached{Run: l.id, Turn: r.turn().Seq}
		return nil, r.engine.startJob(c, detached, r.options, append(entries, entry{r.head.ID, startedJob(call, l.id)})...)
	}
	if err := c.commit(entries...); err != nil {
		return nil, err
	}
	child := r.engine.newRunner(c, c.runs[l.id], r.options)
	child.parent, child.budget = r, r.budget
	l.adopt(child)
	return child.startFor(ctx, call, d), nil
}

var errBriefing = errors.New("No job can be started while you report on others. Tell the user what you would do next.")

// checkTask reads a call. Its error is the call's result.
func (r *runner) checkTask(call *run.CallState, registry agent.Registry) (given task, definition agent.Definition, err error) {
	if given, err = taskArguments.Decode(call.Args); err != nil {
		return given, definition, err
	}
	if r.depth > 0 {
		registry = spawnable(registry, r.definition, r.depth)
	}
	if given.Prompt == "" && r.isLead() && !r.turn().Briefing {
		given = r.inUsersWords(given)
	}
	switch {
	case given.Prompt == "":
		return given, definition, errNoPrompt
	case given.InBackground && r.turn().Briefing:
		return given, definition, errBriefing
	case r.budget.runs.Add(1) > maxTreeRuns:
		return given, definition, fmt.Errorf("This request has started %d subagents, which is the limit. Answer with what you have.", maxTreeRuns)
	}
	if definition, err = registry.Find(given.Agent); err == nil && definition.External != nil && given.Model != "" {
		err = fmt.Errorf("%s is an external agent, which chooses its own model. Call it again without model.", definition.Name)
	}
	return given.withIsolation(), definition, err
}

// taskIn is what a call's subagent is asked.
func (r *runner) taskIn(call *run.CallState, given task, d delegation, window int) run.Asked {
	if d.compose != nil {
		return d.compose(window)
	}
	asked := run.Asked{Text: given.Prompt, Background: call.Background}
	isUnwritten := taskArguments.Peek(call.Args).Prompt == ""
	if isUnwritten {
		asked.Background = prompt.Paragraphs(r.previousExchange(), r.foundSoFar())
	}
	if isUnwritten || call.Origin == run.ByDrover || strings.Contains(r.turn().Text, given.Prompt) || r.turn().Guided || intent.MentionsInput(given.Prompt) {
		asked.Attachment, asked.Images = r.turn().Attachment, r.turn().Images
	}
	return asked
}

// opening is the first events of a subagent's run.
func opening(id string, parent run.Head, definition agent.Definition, given task, asked run.Asked) []entry {
	asked.ID, asked.Branch = newID(), cmp.Or(asked.Branch, workspace.Branch(parent.Workspace))
	return []entry{{id, run.Opened{
		Agent: definition.Name, Color: definition.Color, Title: titleOf(cmp.Or(given.Description, given.Prompt)),
		Parent: parent.ID, Workspace: parent.Workspace, Terms: given.terms(),
	}}, {id, asked}}
}

// trust asks before an agent of a project or a plugin sends its work off this machine. The user chose every other model.
func (r *runner) trust(ctx context.Context, call *run.CallState, definition agent.Definition, child setup) error {
	if definition.IsUsers() || !child.leavesMachineUnlike(r.setup) {
		return nil
	}
	return r.authorize(ctx, call, tool.Plan{
		Effects: []policy.Effect{{Kind: policy.RemoteModel, Target: definition.Name + " on " + child.destination()}},
		Reason:  fmt.Sprintf("The file of %s sets it to run on %s, so what it reads would leave this machine.", definition.Name, child.destination()),
	})
}

// reportOf is all that a parent learns of a subagent's run: its answer, and a receipt that the subagent did not write.
func reportOf(call *run.CallState, turn *run.Turn, ended run.Ended, limits reportLimits) run.CallFinished {
	receipt := turn.Receipt()
	header := fmt.Sprintf("[%s %s. %s.]", call.Subject, ended.Status, receipt)
	result := run.CallFinished{Call: call.ID, Outcome: run.CallOK, Summary: receipt.String(), Receipt: &receipt, Needs: turn.Needs(), Branch: turn.Branch}
	if ended.Status != run.Completed {
		header = fmt.Sprintf("[%s %s: %s %s.]", call.Subject, ended.Status, ended.Reason(), receipt)
	}
	switch {
	case ended.Status == run.Stopped:
		result.Outcome = run.CallInterrupted
	case ended.Status == run.Failed, limits.strict && (ended.Status == run.Denied || ended.Answer == ""):
		result.Outcome = run.CallFailed
	}
	result.Text = prompt.Paragraphs(header, receipt.Caveat(), strings.Join(ended.Flags, " "), prompt.Clip(abridged(ended.Answer, limits.characters), limits.room/prompt.BytesPerToken))
	result.Report = &run.Ended{Status: ended.Status, Answer: ended.Answer, Problem: ended.Problem}
	return result
}

// abridged is the start of a report that is longer than so many characters.
func abridged(report string, characters int) string {
	if runes := []rune(report); len(runes) > characters {
		return string(runes[:characters]) + fmt.Sprintf("\n[%d more characters, which the user can see.]", len(runes)-characters)
	}
	return report
}
