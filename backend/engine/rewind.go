package engine

import (
	"context"
	"slices"
	"sync"

	"drover/backend/run"
	"drover/backend/view"
	"drover/backend/workspace"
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

// SettleUndo undoes or keeps the edits of abandoned turns. It returns the files that it left alone because they were
// edited since.
func (e *Engine) SettleUndo(id string, undo bool) (kept []string, err error) {
	err = e.withChat(id, func(c *chat) error {
		if undo {
			folder, err := workspace.Open(c.lead().Workspace)
			if err != nil {
				return err
			}
			if kept, err = folder.Undo(c.abandonedChanges()); err != nil {
				return err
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
	for _, change := range c.abandonedChanges() {
		if !slices.Contains(files, change.Path) {
			files = append(files, change.Path)
		}
	}
	if len(files) == 0 {
		return nil
	}
	return &view.UndoOffer{Files: files}
}

// abandonedChanges lists the edits of rewound turns and of their subagents, oldest first.
func (c *chat) abandonedChanges() []workspace.Change {
	turns := slices.Clone(c.lead().Abandoned)
	for _, child := range c.children(turns) {
		turns = append(turns, child.Turns...)
	}
	var calls []*run.CallState
	for _, turn := range turns {
		calls = append(calls, turn.Calls()...)
	}
	slices.SortStableFunc(calls, func(a, b *run.CallState) int { return a.EndedAt.Compare(b.EndedAt) })
	var changes []workspace.Change
	for _, call := range calls {
		changes = append(changes, call.Result.Changes...)
	}
	return changes
}
