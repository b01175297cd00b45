package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"drover/backend/config"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workspace"
)

const (
	// deskID is the unlisted chat that holds the jobs of no chat.
	deskID = "desk"
	// reportLease is how long a program may say nothing of its work before it is taken to have died.
	reportLease       = 10 * time.Minute
	errandOutputLimit = 16 << 10
)

// Errand is a slow tool call that runs as a job, with no model.
type Errand struct {
	// Chat gets the result. It may be empty.
	Chat, Label, Title, Tool string
	Args                     json.RawMessage
	Environ                  []string
}

// Work is another program's, shown as a job.
type Work struct {
	Chat   string `json:"chat,omitempty" doc:"The chat that gets the result."`
	Kind   string `json:"kind" minLength:"1" maxLength:"40" doc:"A short label, such as import."`
	Title  string `json:"title" minLength:"1" maxLength:"200"`
	Detail string `json:"detail,omitempty" maxLength:"8000"`
}

// WorkReport is what a program says of its work. It must say something every ten minutes.
type WorkReport struct {
	Status string `json:"status" enum:"running,completed,failed"`
	Text   string `json:"text,omitempty" maxLength:"1000000" doc:"The progress in a few words, the result, or the error."`
}

// StartErrand starts a job for something that the user has just asked for, so it waits for no other.
func (e *Engine) StartErrand(errand Errand) (string, error) {
	id := newID()
	return run.JobPrefix + id, e.withChatOrDesk(errand.Chat, func(c *chat) error {
		entries := errandOpening(id, c.lead().Head, errand.Label, errand.Title, run.Call{Tool: errand.Tool, Args: errand.Args, Subject: errand.Title})
		return e.startJob(c, run.Detached{Run: id, Attended: true}, turnOptions{environ: errand.Environ}, entries...)
	})
}

// detachCall has a lead's slow call made by a job, and gives the call its result.
func (r *runner) detachCall(call *run.CallState, title string) error {
	id, c := newID(), r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	entries := append(errandOpening(id, r.head, "ingest", title, call.Call),
		entry{c.id, run.CallStarted{Call: call.ID, Run: id}}, entry{c.id, startedJob(call, id)})
	return r.engine.startJob(c, run.Detached{Run: id, Turn: r.turn().Seq}, r.options, entries...)
}

func errandOpening(id string, lead run.Head, label, title string, call run.Call) []entry {
	call.ID = newCallID()
	return []entry{
		{id, run.Opened{Kind: run.Errand, Agent: label, Title: titleOf(title), Parent: lead.ID, Workspace: lead.Workspace}},
		{id, run.Asked{ID: newID(), Text: title}},
		{id, run.Replied{Origin: run.ByDrover, Calls: []run.Call{call}}},
	}
}

// OpenWork starts a job that another program does. The program should begin when the job is no longer queued.
func (e *Engine) OpenWork(work Work) (string, error) {
	id := newID()
	return run.JobPrefix + id, e.withChatOrDesk(work.Chat, func(c *chat) error {
		return e.startJob(c, run.Detached{Run: id}, turnOptions{},
			entry{id, run.Opened{Kind: run.Reported, Agent: work.Kind, Title: titleOf(work.Title), Parent: c.id, Workspace: c.lead().Workspace}},
			entry{id, run.Asked{ID: newID(), Text: cmp.Or(work.Detail, work.Title)}})
	})
}

// ReportWork passes on what a program says of its job. When it returns, a result is saved.
func (e *Engine) ReportWork(job string, report WorkReport) error {
	var done chan struct{}
	err := e.withJob(job, func(c *chat, r *tracked) error {
		switch {
		case r.Kind != run.Reported:
			return invalid("Job %s is Drover's own work, so it takes no reports.", job)
		case !r.Working() || r.Turn().Answered():
			return invalid("Job %s has ended, so stop working on it.", job)
		case report.Status == "running":
			r.reportedAt = time.Now()
			if r.place.isReady() {
				r.live.Label = cmp.Or(titleOf(report.Text), r.live.Label)
				c.touchRun(r)
			}
			return nil
		}
		step := run.Replied{Origin: run.ByDrover, Text: report.Text}
		if report.Status == "failed" {
			step = run.Replied{Origin: run.ByDrover, Shortfall: &run.Shortfall{Status: run.Failed, Reason: cmp.Or(report.Text, "The program gave no reason.")}}
		}
		if err := c.commit(entry{r.ID, step}); err != nil {
			return err
		}
		r.stop(errReported)
		done = r.done
		return nil
	})
	if done != nil {
		<-done
	}
	return err
}

var errReported = errors.New("the program reported its result")

// awaitReport returns when a program has reported its result, or has been silent for too long.
func (r *runner) awaitReport(ctx context.Context) error {
	r.show("tool", "Working")
	for began := time.Now(); ; {
		r.chat.mu.Lock()
		answered, heard := r.turn().Answered(), slices.MaxFunc([]time.Time{began, r.run.reportedAt}, time.Time.Compare)
		r.chat.mu.Unlock()
		left := reportLease - time.Since(heard)
		switch {
		case answered:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case left <= 0:
			return fmt.Errorf("The program that does this work has said nothing for %d minutes.", int(reportLease.Minutes()))
		}
		select {
		case <-ctx.Done():
		case <-time.After(left):
		}
	}
}

func (r *runner) prepareErrand(ctx context.Context, lead run.Head) (err error) {
	home := r.engine.options.Home
	r.tools = slices.Concat(r.engine.options.Tools(lead.Mode), r.engine.options.Errands)
	if r.settings, err = config.Load(home); err != nil || lead.Workspace == "" {
		return err
	}
	if r.folder, err = workspace.Open(lead.Workspace); err != nil {
		return err
	}
	r.folder = r.folder.Guarding(home)
	return r.applyLimits(ctx)
}

// runErrand makes the errand's call, and answers with what came of it.
func (r *runner) runErrand(ctx context.Context) error {
	if r.turn().Answered() {
		return nil
	}
	call := r.turn().LastStep().Calls[0]
	if call.Result == nil {
		if err := cmp.Or(r.append(run.Prepared{}), r.performCall(ctx, call, errandOutputLimit), ctx.Err()); err != nil {
			return err
		}
	}
	if call.Result.Outcome == run.CallFailed {
		return errors.New(tool.Clip(call.Result.Text, 1000))
	}
	return r.appendStep(run.Replied{Text: call.Result.Text})
}

func (e *Engine) withChatOrDesk(id string, change func(*chat) error) error {
	if id != "" {
		return e.withChat(id, change)
	}
	e.deskOpening.Lock()
	_, err := e.chat(deskID)
	if errors.Is(err, ErrNotFound) {
		_, err = e.openChat(e.newChat(deskID, e.disk), run.Opened{Agent: run.Lead, Unlisted: true}, run.Configured{})
	}
	e.deskOpening.Unlock()
	if err != nil {
		return err
	}
	return e.withChat(deskID, change)
}
