package engine

import (
	"slices"

	"drover/backend/run"
	"drover/backend/workspace"
)

// Stop ends a run's turn, and those of the runs that it waits for. Jobs go on. Stopping a run that has ended does nothing.
func (e *Engine) Stop(id, runID string) error {
	return e.withRun(id, runID, func(_ *chat, r *tracked) error {
		if r.Working() {
			r.stop(errStopped)
		}
		return nil
	})
}

// Steer gives a subagent a message. One that is at work sees it at its next step, and one that has ended takes it as
// a new task, with all that it knew.
func (e *Engine) Steer(id, runID, text string) error {
	return e.withRun(id, runID, func(c *chat, r *tracked) error {
		switch {
		case r.Parent == "" || r.Kind != "":
			return invalid("%s takes no messages here. Send the message in the chat instead.", r.Agent)
		case !r.Working():
			return e.reopen(c, r, true, run.Asked{ID: newID(), Text: text, Branch: workspace.Branch(r.Workspace)})
		case !r.listening:
			return invalid("%s is just finishing. Send the message again.", r.Agent)
		}
		return c.commit(entry{r.ID, run.Queued{Message: run.Asked{ID: newID(), Text: text}}})
	})
}

// Resume has a run that was stopped, or that failed, go on from its last finished step.
func (e *Engine) Resume(id, runID string) error {
	return e.withRun(id, runID, func(c *chat, r *tracked) error {
		switch {
		case !isResumable(r):
			return invalid("Only work that was stopped or that failed can be resumed.")
		case r.Parent != "":
			job := c.lead().Job(r.ID)
			return e.reopen(c, r, job == nil || job.Attended, run.Resumed{})
		case c.held:
			return errHeld
		case slices.ContainsFunc(r.Turn().Calls(), c.goesOnAlone):
			return invalid("A subagent of this turn was resumed by itself. Resume the turn when that has ended.")
		default:
			return e.startTurn(c, turnOptions{}, entry{c.id, run.Resumed{}})
		}
	})
}

// goesOnAlone reports whether the user resumed a call's subagent without its lead, and it is at work.
func (c *chat) goesOnAlone(call *run.CallState) bool {
	return call.Run != "" && !call.Succeeded() && c.runs[call.Run].Working()
}

func isResumable(r *tracked) bool {
	return r.Turn() != nil && !r.Working() && r.Turn().End.Status.IsResumable() && r.Kind != run.Reported
}

// reopen sets a subagent that has ended to work again, as a job, since nothing waits for it any more.
func (e *Engine) reopen(c *chat, r *tracked, attended bool, event run.Body) error {
	turn, err := c.turnOf(r)
	if err != nil {
		return err
	}
	return e.startJob(c, run.Detached{Run: r.ID, Turn: turn, Attended: attended}, r.options, entry{r.ID, event})
}

// Detach moves a subagent that the lead waits for to the background.
func (e *Engine) Detach(id, runID string) error {
	return e.withRun(id, runID, func(c *chat, r *tracked) error {
		if r.waiter == nil {
			return invalid("The lead is not waiting for %s.", r.Agent)
		}
		turn, err := c.turnOf(r)
		if err == nil {
			err = c.commit(entry{c.id, startedJob(r.waiter.call, r.ID)}, entry{c.id, run.Detached{Run: r.ID, Turn: turn}})
		}
		if err != nil {
			return err
		}
		r.release()
		r.detached.Store(true)
		r.unwatched.Store(true)
		r.place.leave()
		r.place = e.jobs.join(true)
		return nil
	})
}

// turnOf numbers the lead's turn that a subagent of its own belongs to.
func (c *chat) turnOf(r *tracked) (int, error) {
	if r.Parent != c.id {
		return 0, invalid("%s works for another subagent. Use that one's pane instead.", r.Agent)
	}
	if at := slices.IndexFunc(c.lead().Jobs, func(job *run.Job) bool { return job.Run == r.ID }); at >= 0 {
		return c.lead().Jobs[at].Turn, nil
	}
	for _, turn := range c.lead().Turns {
		if slices.ContainsFunc(turn.Calls(), func(call *run.CallState) bool { return call.Run == r.ID }) {
			return turn.Seq, nil
		}
	}
	return 0, notFound("The message that %s worked on was replaced.", r.Agent)
}

func (e *Engine) withRun(id, runID string, change func(*chat, *tracked) error) error {
	return e.withChat(id, func(c *chat) error {
		if c.runs[runID] == nil {
			return notFound("This chat has no run %q.", runID)
		}
		return change(c, c.runs[runID])
	})
}
