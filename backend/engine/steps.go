package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"drover/backend/ground"
	"drover/backend/guide"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
)

// announce tells the user where the turn gets less than was asked for.
func (r *runner) announce(context.Context) error {
	var notices []run.Body
	notify := func(format string, args ...any) {
		notices = append(notices, run.Noted{Kind: run.Notice, ForUser: fmt.Sprintf(format, args...)})
	}
	turns := r.run.Turns
	if r.windowWanted > r.window && (len(turns) == 1 || turns[len(turns)-2].Window != r.window) {
		limit := "this machine's memory"
		if r.window == r.model.TrainedWindow {
			limit = r.model.Name
		}
		notify("The context window is %d tokens instead of %d, because that is the most that %s can hold.", r.window, r.windowWanted, limit)
	}
	if prompt.Tokens(r.turn().Attachment) > prompt.AttachmentLimit(r.window) {
		notify("The attached input is too long for a window of %d tokens, so only its start and end are read.", r.window)
	}
	if len(notices) == 0 {
		return nil
	}
	return r.append(notices...)
}

// ground opens a turn with the lookups that its task most likely needs.
func (r *runner) ground(ctx context.Context) (bool, error) {
	turn := r.turn()
	if turn.Briefing || slices.ContainsFunc(turn.Steps, func(s *run.Step) bool { return !loadsSkills(s) }) {
		return false, nil
	}
	task := ground.Task{
		Text: turn.Text, Background: turn.Background, Tools: turn.Tools,
		FileTokens: r.window / 4, SearchTokens: min(r.window/10, 1200),
		Thorough: !turn.Guided || !r.isSmall(),
		Orient:   turn.Guided && !r.isLead() && turn.Attachment == "" && turn.Background == "",
	}
	if turn.Guided && r.isSmall() {
		task.FileTokens, task.SearchTokens = min(task.FileTokens, 500), min(task.SearchTokens, 450)
	}
	lookups := ground.Lookups
	if r.isLead() && (r.delegates() || !r.concernsProject(ctx, turn.Text)) {
		lookups = ground.Marked // the work may be someone else's, or need no files
	}
	calls, err := lookups(ctx, r.folder, task)
	if err != nil || len(calls) == 0 {
		return false, err
	}
	return true, r.appendStep(run.Replied{Origin: run.ByGrounding, Calls: r.meant(calls)})
}

// concernsProject errs towards yes, since a needless lookup costs less than an invented answer.
func (r *runner) concernsProject(ctx context.Context, text string) bool {
	concerns, err := ground.Concerns(ctx, r.folder, text)
	return concerns || err != nil
}

// rein warns a run that goes round in circles, and has it wrap up when that does not help or its steps are used up.
func (r *runner) rein(context.Context) (bool, error) {
	const warnAt, stopAt = 3, 4
	turn := r.turn()
	if turn.Note(run.WrapUp) != nil {
		return false, nil
	}
	wrapUp := func(reason string) (bool, error) {
		return true, r.append(run.Noted{Kind: run.WrapUp, ForUser: reason,
			ForModel: "Stop here and call no more tools. Report what you found or did, and what is still left to do."})
	}
	switch repeats := turn.Repeats(); {
	case turn.Count(run.ByModel) >= turn.MaxSteps || turn.Count(run.ByDrover) >= max(turn.MaxSteps, leadMaxSteps):
		return wrapUp("It reached its limit of " + tool.Count(turn.MaxSteps, "turn", "turns") + " and was asked to wrap up.")
	case r.budget.steps.Load() >= maxTreeSteps:
		return wrapUp(fmt.Sprintf("This request and its subagents have used up their %d model steps, so it was asked to wrap up.", maxTreeSteps))
	case repeats >= stopAt || repeats >= 2 && turn.Guided:
		return wrapUp("It kept repeating a call and was asked to wrap up.")
	case repeats == warnAt:
		return true, r.append(run.Noted{Kind: run.Nudge, ForUser: "It repeated a call and was told to try something else.",
			ForModel: "You have made that call three times with the same result. Do something else, or answer."})
	}
	return false, nil
}

// consultModel has the model take a step, in the encoding that suits it.
func (r *runner) consultModel(ctx context.Context) error {
	if err := cmp.Or(r.modelMissing, r.checkSight(), r.compact(prompt.Room(r.window))); err != nil {
		return err
	}
	r.budget.steps.Add(1)
	take := r.nativeStep
	if r.turn().Guided {
		take = r.guide().Next
	} else if r.turn().JustSlipped() {
		take = r.repairedStep
	}
	step, err := take(ctx)
	isAnswer := err == nil && len(step.Calls) == 0
	if isAnswer && step.Text == "" && !r.mayStaySilent() {
		err = errEmptyReply
	} else if isAnswer && r.output != nil {
		step, err = r.conform(ctx, step)
	}
	switch {
	case errors.Is(err, llm.ErrOverflow):
		return r.compactAfterOverflow(err)
	case errors.Is(err, errEmptyReply), errors.Is(err, llm.ErrMalformedCall), errors.Is(err, guide.ErrOffSchema):
		return r.recoverFromSlip(err)
	case err != nil:
		return err
	}
	if note := r.turn().Note(run.WrapUp); note != nil {
		step.Shortfall = &run.Shortfall{Status: run.Partial, Reason: note.ForUser}
	}
	if note, isDue := r.sendBack(); isAnswer && isDue && step.Shortfall == nil {
		return r.appendStep(step, note)
	}
	if isAnswer && step.Shortfall == nil {
		return r.appendStep(step, r.advise(ctx, step)...)
	}
	return r.appendStep(step)
}

func (r *runner) guide() guide.Guide {
	return guide.Guide{Conversation: r.conversation(), Specs: r.specs(), Served: r.served(), Small: r.isSmall(), Files: r.folder.Files, Ask: r.ask}
}
