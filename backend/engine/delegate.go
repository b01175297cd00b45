package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
)

// delegate runs a subagent for each call and waits for them all. A problem that only the user can solve ends the
// lead's turn too, since its model could only talk around it.
func (r *runner) delegate(ctx context.Context, calls []*run.CallState, limit int) error {
	r.stepAside()
	registry := agent.Load(r.engine.options.Home, r.folder.Root(), r.settings)
	var children sync.WaitGroup
	var names []string
	var err error
	for _, call := range calls {
		var work func()
		if work, err = r.open(ctx, call, registry, limit); err != nil {
			break
		}
		if work != nil {
			children.Go(work)
			names = append(names, call.Subject)
		}
	}
	r.show("delegating", "Waiting for "+strings.Join(slices.Compact(names), ", "))
	children.Wait()
	for _, call := range calls {
		if call.Result != nil && call.Result.Report != nil && call.Result.Report.Problem.NeedsUser() {
			return call.Result.Report.Problem
		}
	}
	return err
}

// open creates a subagent's run and records it in the parent's log in one commit, and returns its work. A call that
// names no usable agent gets its result instead.
func (r *runner) open(ctx context.Context, call *run.CallState, registry agent.Registry, limit int) (work func(), err error) {
	var definition agent.Definition
	arguments, err := taskArguments.Decode(call.Args)
	if err == nil {
		definition, err = registry.Find(arguments.Agent)
	}
	if err != nil {
		result := failure(err)
		result.Call = call.ID
		return nil, r.append(result)
	}
	childSetup, setupErr := r.forSubagent(ctx, registry, definition, arguments)
	if err := cmp.Or(r.trust(ctx, call, definition, childSetup.model), r.allowFolder(ctx, call, arguments)); err != nil {
		if denied, ok := errors.AsType[*denial](err); ok {
			return nil, r.append(denied.result(call, ""))
		}
		return nil, err
	}
	asked := run.Asked{ID: newID(), Text: arguments.Prompt, Background: call.Background}
	if strings.Contains(r.turn().Text, arguments.Prompt) || r.turn().Guided || intent.MentionsInput(arguments.Prompt) {
		asked.Attachment, asked.Images = r.turn().Attachment, r.turn().Images
	}
	id, c := newID(), r.chat
	title := titleOf(cmp.Or(arguments.Description, arguments.Prompt))

	c.mu.Lock()
	defer c.mu.Unlock()
	err = c.commit(
		entry{id, run.Opened{Agent: definition.Name, Color: definition.Color, Title: title, Parent: r.head.ID, Workspace: r.folder.Root()}},
		entry{id, asked},
		entry{id, childSetup.prepared(definition.MaxTurns)},
		entry{r.head.ID, run.CallStarted{Call: call.ID, Run: id}})
	if err != nil {
		return nil, err
	}
	child := &runner{engine: r.engine, chat: c, run: c.runs[id], head: c.runs[id].Head, options: r.options, setup: childSetup}
	ctx, child.run.stop = context.WithCancelCause(ctx)
	child.run.inbox = []string{}
	return func() {
		var ended run.Ended
		if setupErr != nil {
			ended = failed(setupErr)
		} else {
			ended = child.work(ctx)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		child.run.stop(nil)
		c.force(append(ending(child.run, ended), entry{r.head.ID, reportOf(call, child.turn(), ended, limit)})...)
	}, nil
}

// trust asks before a project's own agent file sends its work off this machine. The user chose every other model.
func (r *runner) trust(ctx context.Context, call *run.CallState, definition agent.Definition, model llm.Info) error {
	if definition.Source != agent.FromProject || !model.Remote || model.Name == r.model.Name {
		return nil
	}
	return r.authorize(ctx, call, tool.Plan{
		Effects: []policy.Effect{{Kind: policy.RemoteModel, Target: definition.Name + " on " + model.Name}},
		Reason:  fmt.Sprintf("This project sets %s to run on %s, so what it reads would leave this machine.", definition.Name, model.Name),
	})
}

// reportOf is all that a parent learns of a subagent's run: its answer, and a receipt that the subagent did not write.
func reportOf(call *run.CallState, turn *run.Turn, ended run.Ended, limit int) run.CallFinished {
	receipt := turn.Receipt()
	header := fmt.Sprintf("[%s %s. %s.]", call.Subject, ended.Status, receipt)
	result := run.CallFinished{Call: call.ID, Outcome: run.CallOK, Summary: receipt.String(), Receipt: &receipt, Needs: turn.Needs()}
	if ended.Status != run.Completed {
		header = fmt.Sprintf("[%s %s: %s %s.]", call.Subject, ended.Status, ended.Reason(), receipt)
	}
	switch ended.Status {
	case run.Failed:
		result.Outcome = run.CallFailed
	case run.Stopped:
		result.Outcome = run.CallInterrupted
	}
	result.Text = prompt.Paragraphs(header, strings.Join(ended.Flags, " "), prompt.Clip(ended.Answer, limit/prompt.BytesPerToken))
	result.Report = &run.Ended{Status: ended.Status, Answer: ended.Answer, Problem: ended.Problem}
	return result
}
