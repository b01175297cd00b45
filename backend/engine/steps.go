package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drover/backend/ground"
	"drover/backend/guide"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/prompt"
	"drover/backend/run"
)

// errEmptyReply is also what a call looks like that the server swallowed.
var errEmptyReply = errors.New("the model's reply was empty")

// ground opens a turn with the lookups that its task most likely needs.
func (r *runner) ground(ctx context.Context) (bool, error) {
	turn := r.turn()
	if len(turn.Steps) > 0 {
		return false, nil
	}
	if limit := prompt.AttachmentLimit(r.window); prompt.Tokens(turn.Attachment) > limit {
		notice := fmt.Sprintf("The attached input is too long for a window of %d tokens, so only its start and end were read.", r.window)
		if err := r.append(run.Noted{Kind: run.Notice, ForUser: notice}); err != nil {
			return false, err
		}
	}
	task := ground.Task{
		Text: turn.Text, Background: turn.Background, Tools: turn.Tools,
		FileTokens: r.window / 4, SearchTokens: min(r.window/10, 1200),
		Orient: turn.Guided && !r.isLead() && turn.Attachment == "" && turn.Background == "",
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
	return true, r.appendStep(run.Replied{Origin: run.ByGrounding, Calls: callsOf(calls)})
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
	if turn.WrappingUp() != nil {
		return false, nil
	}
	wrapUp := func(reason string) (bool, error) {
		return true, r.append(run.Noted{Kind: run.WrapUp, ForUser: reason,
			ForModel: "Stop here and call no more tools. Report what you found or did, and what is still left to do."})
	}
	switch repeats := turn.Repeats(); {
	case turn.Count(run.ByModel) >= turn.MaxSteps:
		return wrapUp(fmt.Sprintf("It reached its limit of %d turns and was asked to wrap up.", turn.MaxSteps))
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
	if err := r.compact(prompt.Room(r.window)); err != nil {
		return err
	}
	take := r.nativeStep
	if r.turn().Guided {
		take = r.guide().Next
	}
	step, err := take(ctx)
	if err == nil && step.Text == "" && len(step.Calls) == 0 && !r.mayStaySilent() {
		err = errEmptyReply
	}
	switch {
	case errors.Is(err, llm.ErrOverflow):
		return r.compactAfterOverflow(err)
	case errors.Is(err, errEmptyReply), errors.Is(err, llm.ErrMalformedCall), errors.Is(err, guide.ErrOffSchema):
		return r.recoverFromSlip(err)
	case err != nil:
		return err
	}
	if note := r.turn().WrappingUp(); note != nil {
		step.Shortfall = &run.Shortfall{Status: run.Partial, Reason: note.ForUser}
	}
	return r.appendStep(step)
}

func (r *runner) guide() guide.Guide {
	return guide.Guide{Conversation: r.conversation(), Tools: r.turn().Tools, Small: r.isSmall(), Files: r.folder.Files, Ask: r.ask}
}

func (r *runner) nativeStep(ctx context.Context) (run.Replied, error) {
	conversation := r.conversation()
	reply, err := r.ask(ctx, llm.Request{Messages: conversation.Messages(), Tools: conversation.Tools})
	step := run.Replied{Text: strings.TrimSpace(reply.Content), Thinking: reply.Thinking}
	switch {
	case len(conversation.Tools) > 0 && len(reply.Calls) > 0:
		step.Calls = callsOf(reply.Calls)
	case reply.CutOff:
		step.Shortfall = run.CutOff()
	case len(conversation.Tools) > 0:
		text, calls := toolcall.Recover(reply.Content, r.turn().Tools)
		step.Text, step.Calls = text, callsOf(calls)
	}
	return step, err
}

// mayStaySilent lets a lead add nothing to a report, unless it spent tokens on a call that the server swallowed.
func (r *runner) mayStaySilent() bool {
	const endOfTurnTokens = 3
	reported := slices.ContainsFunc(r.turn().LastStep().Calls, func(c *run.CallState) bool { return c.Result.Report != nil })
	return reported && len(r.spent) > 0 && r.spent[len(r.spent)-1].OutputTokens <= endOfTurnTokens
}

// recoverFromSlip asks again once. If the model slips again it is guided from there on, and if it was, the turn fails.
func (r *runner) recoverFromSlip(slip error) error {
	turn := r.turn()
	switch slipped := turn.LastStep().Note != nil && turn.LastStep().Note.Kind == run.Nudge; {
	case !slipped:
		return r.append(run.Noted{Kind: run.Nudge, ForUser: "The model's reply was empty or unusable, so it was asked again.",
			ForModel: "Your last reply was empty or could not be read. Make one valid tool call, or answer in plain text."})
	case !turn.Guided:
		guided := turn.Prepared
		guided.Guided = true
		return r.append(guided, run.Noted{Kind: run.Notice, ForUser: "The model slipped again, so Drover guides it through the rest of this turn."})
	default:
		return fmt.Errorf("%s gave no usable reply (%w). Retry, or pick another model.", r.model.Name, slip)
	}
}

// compact drops the oldest part of the conversation if it takes more than limit tokens.
func (r *runner) compact(limit int) error {
	keep, err := r.conversation().Fit(limit)
	if err != nil || keep == r.turn().Keep {
		return err
	}
	notice := fmt.Sprintf("To fit its window of %d tokens, the model no longer sees the oldest messages and results.", r.window)
	return r.append(run.Compacted{Keep: keep}, run.Noted{Kind: run.Notice, ForUser: notice})
}

// compactAfterOverflow corrects an estimate that was too low. The same request is never sent twice.
func (r *runner) compactAfterOverflow(overflow error) error {
	before := r.turn().Keep
	if err := r.compact(r.conversation().Size() - 1); err != nil || r.turn().Keep != before {
		return err
	}
	return overflow
}

func callsOf(calls []llm.Call) []run.Call {
	var logged []run.Call
	for _, call := range calls {
		logged = append(logged, run.Call{Tool: call.Name, Args: call.Args})
	}
	return logged
}
