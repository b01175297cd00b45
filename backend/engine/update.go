package engine

import (
	"cmp"
	"slices"
	"sort"

	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/view"
)

// Stretch is the part of a chat that a client follows, up to its end. The zero value is all of it.
type Stretch struct {
	// From is an index among the lead's items. A negative one counts from the end.
	From int
	// Message, if the chat has it, is included too.
	Message string
}

// Update returns what changed in a chat after a revision, or nil if nothing did. After zero, that is all of it.
func (e *Engine) Update(id string, since feed.Revision) (*view.ChatUpdate, error) {
	return e.Follow(id, since, Stretch{})
}

// Follow is Update for a stretch, which it widens to whole turns. If that then starts before From, the client has not
// seen it, and gets all of it.
func (e *Engine) Follow(id string, since feed.Revision, stretch Stretch) (update *view.ChatUpdate, err error) {
	err = e.withChat(id, func(c *chat) error {
		if c.revision <= since {
			return nil
		}
		update = &view.ChatUpdate{Chat: e.show(c), Commands: c.showCommands()}
		update.Changes, update.Undo = c.showChanges()
		turns := stretch.of(c.lead().State)
		if len(turns) > 0 {
			update.From = turns[0].FirstRow
		}
		if update.From < stretch.From || stretch.From < 0 {
			since = 0
		}
		c.showRuns(update, turns, since)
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

// of lists the lead's turns that the stretch touches. The latest is always among them.
func (s Stretch) of(lead *run.State) []*run.Turn {
	if s.From < 0 {
		s.From += len(lead.Rows)
	}
	first := max(0, sort.Search(len(lead.Turns), func(i int) bool { return lead.Turns[i].FirstRow > s.From })-1)
	if s.Message != "" {
		if at := slices.IndexFunc(lead.Turns[:first], func(turn *run.Turn) bool { return turn.ID == s.Message }); at >= 0 {
			first = at
		}
	}
	return lead.Turns[first:]
}

// showRuns adds the lead, the runs under some of its turns, and the other jobs that those turns need.
func (c *chat) showRuns(update *view.ChatUpdate, turns []*run.Turn, since feed.Revision) {
	add := func(since feed.Revision, from int, runs ...*tracked) {
		update.RunIDs = slices.Grow(update.RunIDs, len(runs))
		for _, r := range runs {
			if update.RunIDs = append(update.RunIDs, r.ID); r.revision > since {
				update.Runs = append(update.Runs, c.showRun(r, since, from))
			}
		}
	}
	add(since, update.From, c.lead())
	add(since, 0, c.children(turns)...)
	for _, job := range c.otherJobs(turns) {
		known := since
		if job.detachedAt > since { // it was taken up again, and so may be new to the client
			known = 0
		}
		add(known, 0, append([]*tracked{job}, c.children(job.Turns)...)...)
	}
}

// otherJobs lists those that were started from outside, and so belong to no turn, and those of earlier turns whose
// result is yet to come, or came with one of these.
func (c *chat) otherJobs(turns []*run.Turn) (jobs []*tracked) {
	lead, due := c.lead(), map[string]bool{}
	if len(lead.Jobs) == 0 {
		return nil
	}
	first := 0
	if len(turns) < len(lead.Turns) {
		first = turns[0].Seq
		results := slices.Clone(lead.Undelivered)
		for _, turn := range turns {
			results = append(results, turn.Results...)
		}
		for _, result := range results {
			due[result.Run] = true
		}
	}
	for _, job := range lead.Jobs {
		if job.Turn == 0 || job.Turn < first && (job.Open || due[job.Run]) {
			jobs = append(jobs, c.runs[job.Run])
		}
	}
	return jobs
}

func (c *chat) showRun(r *tracked, since feed.Revision, from int) view.Run {
	if r.shownAt != r.Seq {
		r.shown, r.shownAt = view.OfRun(r.State), r.Seq
	}
	shown := r.shown
	shown.Resumable, shown.Awaited = isResumable(r), r.waiter != nil && r.Parent == c.id
	if c.lead().Job(r.ID) != nil {
		shown.Job = run.JobPrefix + r.ID
	}
	if r.Working() && r.live != nil {
		shown.Live, shown.ContextUsed = new(*r.live), cmp.Or(shown.ContextUsed, r.reading)
	}
	for index := max(from, r.settledRows(since)); index < len(r.Rows); index++ {
		row := r.Rows[index]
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

// settledRows counts the rows that cannot have changed after a revision, since a later turn had begun by then.
func (t *tracked) settledRows(since feed.Revision) int {
	for _, turn := range slices.Backward(t.Turns) {
		if t.revisions[turn.Seq-1] <= since {
			return turn.FirstRow
		}
	}
	return 0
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
