package engine

import (
	"maps"

	"drover/backend/run"
	"drover/backend/view"
	"drover/backend/workspace"
)

// tally sums up a chat's journal as its events arrive. Clients are told of it with every token, and deriving it takes a
// walk through the whole chat.
type tally struct {
	// events counts those that may have changed the list of changes, and bytes what is stored for undo.
	events, bytes int
	// states holds, by run, what became of its changes. It is nil when it and the offer have to be derived again.
	states map[string]string
	offer  *view.UndoOffer
	// worktrees holds the runs that have made one.
	worktrees []*tracked
}

func (t *tally) count(r *tracked, event run.Body) {
	switch event := event.(type) {
	case run.Asked, run.Ended:
	case run.CallFinished:
		t.bytes += workspace.Size(event.Changes...)
		switch {
		case len(event.Changes) > 0 && r.Journal.Place.Worktree != "":
		case len(event.Changes) > 0 && t.states != nil:
			t.states[r.ID] = view.Changed // whatever became of its earlier ones
		case len(event.Changes) > 0, event.Uncovered != "", event.Outcome == run.CallInterrupted:
			t.states = nil
		default:
			return
		}
	case run.Applied:
		t.bytes, t.states = t.bytes+workspace.Size(event.Changes...), nil
	case run.Entered:
		if r.Journal.HasWorktree {
			t.worktrees = append(t.worktrees, r)
		}
	case run.WorktreeRemoved, run.Undone, run.Rewound, run.UndoSettled, run.Resumed, run.Retried:
		t.states = nil
	default:
		return
	}
	t.events++
}

// showChanges says what became of each run's changes, and which of them wait to be undone or kept.
func (c *chat) showChanges() (view.ChangeStatus, *view.UndoOffer) {
	t := &c.tally
	if t.states == nil {
		t.states, t.offer = map[string]string{}, c.undoOffer()
		for _, d := range c.deeds() {
			if state := d.state(); state != "" {
				t.states[d.run.ID] = state
			}
		}
	}
	status := view.ChangeStatus{Revision: t.events, Runs: maps.Clone(t.states)}
	for _, r := range t.worktrees {
		if r.Journal.HasWorktree && !c.usesWorktree(r.ID, nil) {
			status.Runs[r.ID] = view.Waiting
		}
	}
	return status, t.offer
}
