package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/view"
)

// resend abandons a message's turn and all later ones, and starts another in their place. Their runs have ended before
// the rewind is logged, so no result of theirs can arrive after it.
func (e *Engine) resend(c *chat, replaces string, asked run.Asked) error {
	at := slices.IndexFunc(c.lead().Turns, func(turn *run.Turn) bool { return turn.ID == replaces })
	if at < 0 {
		return notFound("The message to replace is not in this chat any more.")
	}
	replaced := c.lead().Turns[at]
	if asked.Images == nil {
		asked.Images = replaced.Images
	}
	c.halt()
	return e.start(c, asked, entry{c.id, run.Rewound{To: replaced.Seq}})
}

// awaitUndo holds a resent message until the user has undone or kept what its predecessor changed. Otherwise it would
// work on top of those edits, and they could no longer be undone.
func (r *runner) awaitUndo(ctx context.Context) error {
	if !r.options.resent {
		return nil
	}
	c := r.chat
	c.mu.Lock()
	c.warnOfUncovered()
	if r.options.unattended || c.undoOffer() == nil {
		c.mu.Unlock()
		return nil
	}
	settled := make(chan struct{})
	c.onUndoSettled = sync.OnceFunc(func() { close(settled) })
	c.mu.Unlock()
	r.show("needs_you", "Undo or keep the earlier edits to go on")
	select {
	case <-settled:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// warnOfUncovered keeps a rewind from passing for complete when the changes of a command stay.
func (c *chat) warnOfUncovered() {
	var calls []string
	reason := ""
	for _, d := range c.abandoned() {
		for _, call := range d.uncovered {
			calls, reason = append(calls, call.Call), call.Reason
		}
	}
	if len(calls) == 0 {
		return
	}
	what := "`" + prompt.Headline(calls[len(calls)-1], 60) + "`"
	if len(calls) > 1 {
		what += fmt.Sprintf(" and %d more", len(calls)-1)
	}
	c.force(entry{c.id, run.Noted{Kind: run.Notice, ForUser: "The turn that you replaced ran " + what + ", whose changes may remain. " + reason}})
}

// SettleUndo undoes or keeps the edits of abandoned turns. It returns the files that it left alone, such as those that
// were edited since.
func (e *Engine) SettleUndo(id string, undo bool) (kept []string, err error) {
	err = e.withChat(id, func(c *chat) error {
		if undo {
			outcome, err := c.undo(c.abandoned(), Choice{})
			if err != nil {
				return err
			}
			for _, file := range outcome.Files {
				if file.Verdict != view.Done {
					kept = append(kept, file.Path)
				}
			}
		}
		c.force(entry{id, run.UndoSettled{Undone: undo}})
		if c.onUndoSettled != nil {
			c.onUndoSettled()
		}
		return nil
	})
	return kept, err
}

func (c *chat) undoOffer() *view.UndoOffer {
	var files []string
	for _, record := range standing(c.abandoned()) {
		if !slices.Contains(files, record.name()) {
			files = append(files, record.name())
		}
	}
	if len(files) == 0 {
		return nil
	}
	return &view.UndoOffer{Files: files}
}

// abandoned is what rewound turns and their subagents did.
func (c *chat) abandoned() []deed {
	turns := c.lead().Abandoned
	if len(turns) == 0 {
		return nil
	}
	return slices.DeleteFunc(c.deeds(), func(d deed) bool { return !slices.Contains(turns, d.turn) })
}
