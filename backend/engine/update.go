package engine

import (
	"cmp"
	"slices"

	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/view"
)

// Update returns what changed in a chat after a revision, or nil if nothing did. After zero, that is all of it.
func (e *Engine) Update(id string, since feed.Revision) (update *view.ChatUpdate, err error) {
	err = e.withChat(id, func(c *chat) error {
		if c.revision <= since {
			return nil
		}
		update = &view.ChatUpdate{Chat: e.show(c), Undo: c.undoOffer(), Commands: c.showCommands(), Changes: c.changeStatus()}
		for _, r := range append([]*tracked{c.lead()}, c.subagents()...) {
			update.RunIDs = append(update.RunIDs, r.ID)
			if r.revision > since {
				update.Runs = append(update.Runs, c.showRun(r, since))
			}
		}
		for _, waiting := range c.approvals {
			update.Approvals = append(update.Approvals, waiting.Approval)
		}
		for _, message := range c.lead().Queue {
			update.Queued = append(update.Queued, view.QueuedMessage{ID: message.ID, Text: message.Text})
		}
		return nil
	})
	return update, err
}

func (c *chat) showRun(r *tracked, since feed.Revision) view.Run {
	shown := view.OfRun(r.State)
	shown.Resumable, shown.Awaited = isResumable(r), r.waiter != nil && r.Parent == c.id
	if c.lead().Job(r.ID) != nil {
		shown.Job = run.JobPrefix + r.ID
	}
	if r.Working() && r.live != nil {
		shown.Live, shown.ContextUsed = new(*r.live), cmp.Or(shown.ContextUsed, r.reading)
	}
	for index, row := range r.Rows {
		unfinished := row.Call != nil && row.Call.Result == nil
		if !unfinished && r.revisions[row.Touched-1] <= since {
			continue
		}
		item := view.OfRow(r.State, index)
		if unfinished {
			item.Call.Output = r.outputs[row.Call.ID]
			if slices.ContainsFunc(c.approvals, func(a *approval) bool { return a.call == row.Call }) {
				item.Call.Status = "waiting"
			}
		}
		shown.Items = append(shown.Items, item)
	}
	return shown
}

// Requests returns the exact bodies that a step sent to its model.
func (e *Engine) Requests(id, runID string, step int) ([]string, error) {
	c, err := e.chat(id)
	if err != nil {
		return nil, err
	}
	logs, err := c.store.Load(id)
	if err != nil {
		return nil, err
	}
	bodies := run.Bodies(logs[runID], step)
	if len(bodies) == 0 {
		return nil, notFound("Step %d of that run made no request.", step)
	}
	return bodies, nil
}
