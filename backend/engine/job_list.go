package engine

import (
	"cmp"
	"slices"
	"strings"

	"drover/backend/run"
	"drover/backend/view"
)

// keptEnded is how many jobs that have ended a listing shows.
const keptEnded = 200

// Jobs lists the jobs that have not ended, oldest first, and unless onlyOpen is set the latest that have, newest first.
func (e *Engine) Jobs(onlyOpen bool) ([]view.Job, error) {
	var heads []run.Head
	var err error
	if onlyOpen {
		heads = e.openedHeads()
	} else {
		heads, err = e.headsWithJobs()
	}
	var open, ended []view.Job
	for _, head := range heads {
		if head.OpenJobs == 0 && (onlyOpen || len(ended) >= keptEnded) {
			continue
		}
		_ = e.withChat(head.ID, func(c *chat) error { // the list of chats says why one cannot be read
			for _, job := range c.lead().Jobs {
				if job.Open {
					open = append(open, c.showJob(c.runs[job.Run]))
				} else if !onlyOpen {
					ended = append(ended, c.showJob(c.runs[job.Run]))
				}
			}
			return nil
		})
	}
	slices.SortStableFunc(open, func(a, b view.Job) int { return a.StartedAt.Compare(b.StartedAt) })
	slices.SortStableFunc(ended, func(a, b view.Job) int { return b.EndedAt.Compare(*a.EndedAt) })
	return append(append([]view.Job{}, open...), ended[:min(len(ended), keptEnded)]...), err
}

// Job describes one job, with its report.
func (e *Engine) Job(id string) (shown view.Job, err error) {
	err = e.withJob(id, func(c *chat, r *tracked) error {
		whole := view.OfRun(r.State)
		shown = c.showJob(r)
		if shown.Task, shown.Report = r.Turn().Text, whole.Report; r.Kind.UsesAgents() {
			shown.Receipt = &whole.Receipt
		}
		return nil
	})
	return shown, err
}

func (c *chat) showJob(r *tracked) view.Job {
	shown := view.OfJob(r.State)
	shown.Incognito, shown.Resumable = c.isIncognito(), isResumable(r)
	if !c.lead().Unlisted {
		shown.ChatTitle = cmp.Or(c.lead().Title, r.Title)
	}
	if !r.Working() {
		return shown
	}
	if shown.Label = r.live.Label; !r.place.isReady() {
		shown.Status = "queued"
	}
	for _, waiting := range c.approvals {
		if c.jobAbove(c.runs[waiting.Run]) == r {
			shown.Approvals = append(shown.Approvals, waiting.Approval)
		}
	}
	if len(shown.Approvals) > 0 || r.live.Phase == "needs_you" {
		shown.Status = "needs_you"
	}
	return shown
}

// jobAbove is the job that a run is, or works for, or else nil.
func (c *chat) jobAbove(r *tracked) *tracked {
	for r != nil && !r.detached.Load() {
		r = c.runs[r.Parent]
	}
	return r
}

// headsWithJobs lists the chats that have had a job, the latest to change first.
func (e *Engine) headsWithJobs() ([]run.Head, error) {
	heads, err := e.heads()
	return slices.DeleteFunc(heads, func(head run.Head) bool { return !head.HasJobs }), err
}

func (e *Engine) withJob(id string, change func(*chat, *tracked) error) error {
	runID := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), run.JobPrefix)
	missing := notFound("There is no job %.40q. `drover jobs list` shows the ones that exist.", id)
	chatID, err := e.chatWithRun(runID)
	if err != nil || chatID == "" {
		return cmp.Or(err, missing)
	}
	return e.withChat(chatID, func(c *chat) error {
		if !slices.ContainsFunc(c.lead().Jobs, func(job *run.Job) bool { return job.Run == runID }) {
			return missing
		}
		return change(c, c.runs[runID])
	})
}

// chatWithRun finds the chat of a job's run, or none, and opens no chat to do so.
func (e *Engine) chatWithRun(runID string) (string, error) {
	for id, c := range e.opened() {
		c.mu.Lock()
		holds := c.runs[runID] != nil
		c.mu.Unlock()
		if holds {
			return id, nil
		}
	}
	heads, err := e.headsWithJobs()
	for _, head := range heads {
		if holds, err := e.disk.Holds(head.ID, runID); holds || err != nil {
			return head.ID, err
		}
	}
	return "", err
}
