package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"drover/backend/intent"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workflow"
)

// runGraph starts each step of a workflow when those that it depends on have succeeded, and answers with the output.
func (r *runner) runGraph(ctx context.Context) error {
	plan := r.turn().Plan
	if r.turn().Answered() {
		return nil
	}
	limit := cmp.Or(plan.MaxConcurrency, r.settings.Delegation.MaxConcurrency)
	type outcome struct {
		step string
		err  error
	}
	running, ended := map[string]bool{}, make(chan outcome)
	var fault error
	for {
		for _, step := range r.readySteps(len(running) == 0) {
			if !running[step.ID] && len(running) < limit && fault == nil && ctx.Err() == nil {
				running[step.ID] = true
				go func() { ended <- outcome{step.ID, r.runStep(ctx, step)} }()
			}
		}
		if len(running) == 0 {
			break
		}
		r.showSteps(plan, running)
		select {
		case done := <-ended:
			delete(running, done.step)
			fault = cmp.Or(fault, done.err)
		case <-r.run.retried:
		}
	}
	if err := cmp.Or(ctx.Err(), fault, r.heldUp()); err != nil {
		return err
	}
	return r.appendStep(run.Replied{Text: workflow.Render(plan.Output, plan.Inputs, r.outputOf)})
}

// readySteps lists those that have no result and wait for no other. With none, and none running, no retry is taken any more.
func (r *runner) readySteps(idle bool) (ready []run.PlannedStep) {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	turn := r.turn()
	for _, step := range turn.Plan.Steps {
		waits := slices.ContainsFunc(step.DependsOn, func(id string) bool { return !turn.StepCall(id).Succeeded() })
		if turn.StepCall(step.ID).Result == nil && !waits {
			ready = append(ready, step)
		}
	}
	if idle && len(ready) == 0 {
		r.run.listening = false
	}
	return ready
}

func (r *runner) showSteps(plan *run.Planned, running map[string]bool) {
	var ids []string
	for _, step := range plan.Steps {
		if running[step.ID] {
			ids = append(ids, step.ID)
		}
	}
	r.show("delegating", "Running "+strings.Join(ids, ", "))
}

// heldUp says which step keeps the workflow from its end, if one does.
func (r *runner) heldUp() error {
	for _, call := range r.turn().Calls() {
		if call.Result == nil || call.Succeeded() {
			continue
		}
		reason := call.Result.Text
		if report := call.Result.Report; report != nil {
			reason = report.Reason()
		}
		return &run.Problem{Code: run.Other, Message: fmt.Sprintf("The step %s did not finish. %s Retry it to go on.", call.ID, reason)}
	}
	return nil
}

func (r *runner) outputOf(step string) string {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	return r.turn().StepCall(step).Result.Report.Answer
}

// runStep gives a step's call its result.
func (r *runner) runStep(ctx context.Context, step run.PlannedStep) error {
	r.chat.mu.Lock()
	call := r.turn().StepCall(step.ID)
	r.chat.mu.Unlock()
	if step.Gate && call.Run == "" {
		whole := workflow.Render(step.Prompt, r.turn().Plan.Inputs, r.outputOf)
		err := r.authorize(ctx, call, tool.Plan{Effects: []policy.Effect{{Kind: policy.Gate}}, Reason: "The step " + step.ID + " would be asked:\n\n" + whole})
		if denied, ok := errors.AsType[*denial](err); ok {
			return r.append(denied.result(call, ""))
		} else if err != nil {
			return err
		}
	}
	if step.Timeout > 0 {
		limit, cancel := time.Duration(step.Timeout*float64(time.Second)), context.CancelFunc(nil)
		ctx, cancel = context.WithTimeoutCause(ctx, limit, &run.Problem{Code: run.HitLimit, Message: fmt.Sprintf("It ran past its timeout of %s.", limit)})
		defer cancel()
	}
	d := delegation{registry: r.agents(), places: &places{limit: 1}, reportLimits: wholeReport(math.MaxInt32)}
	d.strict = true
	d.compose = func(window int) run.Asked { return r.compose(step, window) }
	w, err := r.open(ctx, call, d)
	if w != nil {
		<-w.answered
	}
	return err
}

// compose is a step's task. Long outputs come before it, fitted to half its window, and the prompt points to them:
// pasted in, their words would be taken for orders.
func (r *runner) compose(step run.PlannedStep, window int) run.Asked {
	const inlineLimit = 120
	var long []string
	text := workflow.Render(step.Prompt, r.turn().Plan.Inputs, func(id string) string {
		if output := r.outputOf(id); len(output) <= inlineLimit && !strings.Contains(output, "\n") {
			return output
		}
		if !slices.Contains(long, id) {
			long = append(long, id)
		}
		return "the notes from " + id
	})
	// The shortest go first, and leave the room that they do not need to the rest.
	sections, room := map[string]string{}, window/2
	bySize := slices.SortedStableFunc(slices.Values(long), func(a, b string) int { return len(r.outputOf(a)) - len(r.outputOf(b)) })
	for i, id := range bySize {
		sections[id] = "Notes from " + id + ":\n" + prompt.Fenced(prompt.Clip(r.outputOf(id), room/(len(bySize)-i)))
		room -= prompt.Tokens(sections[id])
	}
	asked := run.Asked{Text: text}
	for _, id := range long {
		asked.Background = prompt.Paragraphs(asked.Background, sections[id])
	}
	if len(long) == 0 {
		asked.Attachment = r.turn().Attachment
	}
	return asked
}

// unfetchedCitations flags the pages that a workflow's output cites and that none of its steps read.
func (r *runner) unfetchedCitations() []string {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	fetched := map[string]bool{}
	for _, child := range r.chat.children(r.run.Turns) {
		for _, call := range child.Turn().Calls() {
			for _, page := range call.Result.Fetched {
				fetched[pageOf(page)] = true
			}
		}
	}
	cited := slices.DeleteFunc(intent.Addresses(r.turn().Answer()), func(address string) bool { return fetched[pageOf(address)] })
	if len(cited) == 0 {
		return nil
	}
	return []string{"It cites " + strings.Join(cited[:min(len(cited), 5)], ", ") + ", which no step fetched."}
}

func pageOf(address string) string {
	page, _, _ := strings.Cut(address, "#")
	return strings.TrimSuffix(page, "/")
}

// RetryStep has one step of a workflow that did not finish go on, and after it the steps that it held.
func (e *Engine) RetryStep(id, runID, step string) error {
	return e.withRun(id, runID, func(c *chat, r *tracked) error {
		var call *run.CallState
		if r.Kind == run.Workflow {
			call = r.Turn().StepCall(step)
		}
		switch {
		case call == nil || call.Result == nil || call.Succeeded():
			return invalid("That workflow has no step %.70q that failed.", step)
		case !r.Working():
			job := c.lead().Job(r.ID)
			return e.reopen(c, r, job == nil || job.Attended, run.Retried{Step: step})
		case !r.listening:
			return invalid("The workflow is just ending. Retry again.")
		}
		select {
		case r.retried <- struct{}{}:
		default: // it is about to look anyway
		}
		return c.commit(entry{r.ID, run.Retried{Step: step}})
	})
}
