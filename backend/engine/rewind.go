package engine

import (
	"context"
	"slices"
	"sync"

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
	c := r.chat
	c.mu.Lock()
	if !r.options.resent || r.options.unattended || c.undoOffer() == nil {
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
