package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

// maxLiveOutput is how much of a running call's output a pane shows, from the end.
const maxLiveOutput = 16 << 10

// smallServedLimit is the most bytes of an MCP result that a small model gets. It reads more slowly and no better.
const smallServedLimit = 2400

// performCalls makes the next call of the latest step, or the next delegations or reading calls, which run side by side.
func (r *runner) performCalls(ctx context.Context) error {
	calls := r.turn().Unfinished()
	limit := r.conversation().OutputLimit(len(r.turn().LastStep().Calls))
	if r.delegates() && calls[0].Tool == run.TaskTool {
		if end := slices.IndexFunc(calls, func(c *run.CallState) bool { return c.Tool != run.TaskTool }); end >= 0 {
			calls = calls[:end]
		}
		return r.delegate(ctx, calls, limit)
	}
	if r.isLead() && r.delegates() && calls[0].Tool == run.WorkflowTool {
		return r.callWorkflow(ctx, calls[0], limit)
	}
	if reads := r.planReads(ctx, calls, limit); len(reads) > 1 {
		return r.performReads(ctx, reads, limit)
	}
	return r.performCall(ctx, calls[0], limit)
}

// envOf is the world of a call whose result may have so many bytes.
func (r *runner) envOf(call *run.CallState, limit int) tool.Env {
	if r.turn().Guided && r.isSmall() && strings.HasPrefix(call.Tool, mcpconfig.Prefix) {
		limit = min(limit, smallServedLimit)
	}
	env := r.env()
	env.OutputLimit, env.Keeper = limit, r.keeper(call)
	return env
}

var errDetached = errors.New("the call has become a job")

// performCall makes a call and logs its result.
func (r *runner) performCall(ctx context.Context, call *run.CallState, limit int) error {
	wasInterrupted := call.Tool == "bash" && writes(call.Effects)
	result, err := r.perform(ctx, call, limit)
	if wasInterrupted {
		result.Uncovered = "It was interrupted, and undo does not cover what it had changed by then."
	}
	return r.logResult(ctx, call, result, err)
}

func (r *runner) logResult(ctx context.Context, call *run.CallState, result run.CallFinished, err error) error {
	if denied, ok := errors.AsType[*denial](err); ok {
		refusal := denied.result(call, result.Text)
		result.Outcome, result.Summary, result.Text, result.Needs, result.Ran, err = refusal.Outcome, refusal.Summary, refusal.Text, refusal.Needs, refusal.Ran, nil
	}
	switch {
	case errors.Is(err, errDetached):
		return nil
	case err != nil:
		return err
	case result.Outcome == run.CallInterrupted && errors.Is(context.Cause(ctx), errInterrupted):
		return errInterrupted // the call stays open, for whoever resumes the run
	}
	result.Call, result.Branch = call.ID, r.branch(call.Effects)
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	delete(r.run.outputs, result.Call)
	r.chat.force(entry{r.head.ID, result})
	return nil
}

// perform plans a call, gets it allowed and runs it. An error ends the turn, unless it is a *denial.
func (r *runner) perform(ctx context.Context, call *run.CallState, limit int) (run.CallFinished, error) {
	called := r.tool(call.Tool)
	if called == nil && call.Tool == run.BatchTool && r.delegates() {
		_, err := unbatch(call.Args) // a sound one was logged as its tasks
		return failure(err), nil
	}
	if called == nil {
		return r.refuse(call.Tool), nil
	}
	if err := r.allowRepeat(ctx, call); err != nil {
		return run.CallFinished{}, err
	}
	first, err := called.Plan(ctx, r.envOf(call, limit), call.Args)
	if err != nil {
		return failure(err), ctx.Err()
	}
	if first.Job != "" && r.isLead() && !r.turn().Briefing {
		return run.CallFinished{}, cmp.Or(r.detachCall(call, first.Job), errDetached)
	}
	if err := r.begin(ctx, call, first); err != nil {
		return run.CallFinished{}, err
	}
	return r.carryOut(ctx, call, first, limit)
}

// begin gets a plan allowed, and logs its call as started.
func (r *runner) begin(ctx context.Context, call *run.CallState, plan tool.Plan) error {
	if err := r.authorize(ctx, call, plan); err != nil {
		return err
	}
	if err := r.allowOnMovedBranch(ctx, call, plan); err != nil {
		return err
	}
	return r.append(run.CallStarted{Call: call.ID, Effects: plan.Effects})
}

// carryOut runs a plan that has begun, and then any rerun that it offers and that is allowed.
func (r *runner) carryOut(ctx context.Context, call *run.CallState, first tool.Plan, limit int) (finished run.CallFinished, err error) {
	var result tool.Result
	defer func() { r.journal(&finished, first, result) }() // a call that was stopped may have changed files too
	for plan := &first; plan != nil; plan = result.Rerun {
		if plan != &first {
			if err := r.begin(ctx, call, *plan); err != nil {
				return run.CallFinished{Text: result.Text}, err
			}
		}
		r.show("tool", strings.TrimSpace(view.Doing(call.Tool)+" "+prompt.Headline(call.Subject, 40)))
		result, err = plan.Run(ctx, r.showOutput(call.ID))
		if ctx.Err() != nil && (err != nil || result.Failed) {
			r.chat.mu.Lock()
			defer r.chat.mu.Unlock()
			text := strings.TrimSpace(tool.Clip(r.run.outputs[call.ID], limit) + "\nThe call was stopped before it finished.")
			return run.CallFinished{Outcome: run.CallInterrupted, Summary: "stopped", Text: text, Ran: true}, nil
		}
		if err != nil {
			return failure(err), nil
		}
	}
	finished = run.CallFinished{Outcome: run.CallOK, Text: result.Text, Summary: result.Summary, Seen: result.Seen, Page: result.Page}
	finished.Fetched, finished.Links = result.Fetched, result.Links
	if result.Failed {
		finished.Outcome, finished.Ran = run.CallFailed, true
	}
	return finished, nil
}

func failure(err error) run.CallFinished {
	return run.CallFinished{Outcome: run.CallFailed, Text: err.Error(), Summary: "failed"}
}

// refuse answers a call to a tool that this run does not have. A tool list is a boundary, whatever the model was offered.
func (r *runner) refuse(name string) run.CallFinished {
	own := "You have no tools."
	if names := r.turn().Tools; len(names) > 0 {
		own = "Your tools are " + strings.Join(names, ", ") + "."
	}
	if slices.Contains([]string{run.TaskTool, run.BatchTool, run.WorkflowTool}, name) || r.knownTool(name) != nil {
		text := fmt.Sprintf("The %s tool is not allowed in this run. %s", name, own)
		return run.CallFinished{Outcome: run.CallDenied, Text: text, Summary: "not allowed"}
	}
	return failure(fmt.Errorf("There is no tool called %q. %s", name, own))
}

func (r *runner) knownTool(name string) tool.Tool {
	return setup{tools: r.engine.options.Tools(policy.Auto)}.tool(name)
}

func (r *runner) subjectOf(call run.Call) string {
	if call.Tool == run.TaskTool {
		return taskArguments.Peek(call.Args).Agent
	}
	if call.Tool == run.WorkflowTool {
		ordered, _ := readOrder(call.Args) // the call reports it
		return ordered.Name
	}
	if known := cmp.Or(r.tool(call.Tool), r.knownTool(call.Tool)); known != nil {
		return known.Subject(call.Args)
	}
	return ""
}

func (r *runner) showOutput(call string) func(string) {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	delete(r.run.outputs, call) // that of an earlier attempt
	return func(text string) {
		r.chat.mu.Lock()
		defer r.chat.mu.Unlock()
		output := r.run.outputs[call] + text
		r.run.outputs[call] = strings.ToValidUTF8(output[max(0, len(output)-maxLiveOutput):], "")
		r.chat.touchRun(r.run)
	}
}
