package engine

import (
	"context"
	"fmt"
	"strings"

	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
)

// compactOnRequest asks the model for the summary, and does without one if it gives none.
func (r *runner) compactOnRequest(ctx context.Context) (bool, error) {
	if !r.isLead() || r.turn().Text != run.CompactCommand {
		return false, nil
	}
	if r.previousTurn() == nil {
		return true, r.append(run.Noted{Kind: run.Notice, ForUser: "There is nothing to compact yet."}, run.Replied{Origin: run.ByDrover})
	}
	summary := ""
	conversation := r.conversation()
	var err error
	if conversation.Keep, err = conversation.Fit(prompt.Room(r.window)); err == nil {
		reply, _ := r.ask(ctx, llm.Request{Messages: conversation.ForSummary(), MaxTokens: prompt.SummaryLimit(r.window)})
		summary = strings.TrimSpace(reply.Content)
	}
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	notice := "Compacted. The model now sees this summary in place of the messages above: " + summary
	if summary == "" {
		notice = "Compacted. The model wrote no summary, so it now sees only a list of your earlier requests."
	}
	if err := r.append(run.Compacted{Keep: r.turn().Seq, Summary: summary}, run.Noted{Kind: run.Notice, ForUser: notice}); err != nil {
		return false, err
	}
	return true, r.appendStep(run.Replied{})
}

// compact drops the oldest part of the conversation if it takes more than limit tokens. It needs no model.
func (r *runner) compact(limit int) error {
	keep, err := r.conversation().Fit(limit)
	if err != nil || keep == r.turn().Keep {
		return err
	}
	notice := fmt.Sprintf("To fit its window of %d tokens, the model now sees only an outline of the oldest messages and results.", r.window)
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
