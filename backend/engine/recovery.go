package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/schedule"
	"drover/backend/tool"
	"drover/backend/workspace"
)

const (
	// maxAttempts keeps a job that crashes the engine from doing so at every start.
	maxAttempts = 12
	retryPause  = time.Second
)

// resumeJobs opens the chats that have unfinished jobs, which sets those going again.
func (e *Engine) resumeJobs() error {
	e.disk.AfterRescue(e.afterRescue)
	heads, err := e.disk.Heads()
	slices.SortFunc(heads, func(a, b run.Head) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	for _, head := range heads {
		if head.OpenJobs > 0 {
			if _, err := e.chat(head.ID); err != nil {
				slog.Error("a chat's jobs cannot go on", "chat", head.ID, "error", err)
			}
		}
	}
	return err
}

// restore folds stored logs. Jobs go on, and whatever else the last engine left open is closed as interrupted.
func (e *Engine) restore(c *chat, logs map[string][]run.Event) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.fold(logs) {
		return cmp.Or(e.disk.Check(), notFound("This chat was damaged and cannot be read. `drover doctor` says where the damaged file is kept."))
	}
	interrupted := run.Ended{Status: run.Failed, Problem: errInterrupted}
	var entries []entry
	for _, r := range c.runs {
		if job := c.lead().Job(r.ID); r.Working() && (job == nil || !job.Open) {
			entries = append(entries, ending(r, interrupted)...)
		}
	}
	for _, message := range c.lead().Queue {
		entries = append(entries, entry{c.id, message}, entry{c.id, interrupted})
	}
	c.force(entries...)
	for _, job := range c.lead().Jobs {
		if job.Open {
			e.runJob(c, run.Detached{Run: job.Run}, turnOptions{}) // nobody is watching it any more
		}
	}
	e.startBriefing(c)
	return nil
}

// awaitDisk holds a job whose log could not be saved, and reports whether it can go on.
func (r *runner) awaitDisk(ctx context.Context, ended run.Ended) bool {
	r.show("needs_you", "Waiting for room on the disk")
	for schedule.Sleep(ctx, retryPause) == nil {
		r.chat.mu.Lock()
		err := r.chat.commit(entry{r.head.ID, run.Noted{Kind: run.Notice, ForUser: "The disk was full, and the job waited for room."}})
		r.chat.mu.Unlock()
		if err == nil {
			r.spent = ended.Requests
			return true
		}
	}
	return false
}

// writes reports whether effects change anything, so that a call with them cannot simply be made again.
func writes(effects []policy.Effect) bool {
	return policy.Decide(policy.Rights{Mode: policy.ReadOnly}, effects).Verdict == policy.Deny
}

var recovering = []policy.Effect{{Kind: policy.Recover}}

// allowRepeat asks before a call is made again that may have had its effect already.
func (r *runner) allowRepeat(ctx context.Context, call *run.CallState) error {
	if !writes(call.Effects) {
		return nil
	}
	err := r.authorize(ctx, call, tool.Plan{Effects: recovering,
		Reason: "This was under way when the run was interrupted, and it may have taken effect. Allow it to do it again, or deny it to go on without."})
	if denied, ok := errors.AsType[*denial](err); ok {
		denied.reason = "This call was interrupted, may have taken effect, and was not made again. " + denied.reason
	}
	return err
}

// allowOnMovedBranch asks before a job writes to a checkout that is no longer where the job last saw it.
func (r *runner) allowOnMovedBranch(ctx context.Context, call *run.CallState, plan tool.Plan) error {
	before, now := r.turn().Branch, r.branch(plan.Effects)
	if before == "" || now == "" || now == before {
		return nil
	}
	return r.authorize(ctx, call, tool.Plan{Effects: recovering, Diff: plan.Diff,
		Reason: fmt.Sprintf("The checkout has moved from %s to %s since this job last worked on it.", before, now)})
}

// lastSeenBranch is where the checkout stood for a run that delegates. A lead's subagents go by where it stands now.
func (r *runner) lastSeenBranch() string {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	if r.isLead() {
		return ""
	}
	return r.turn().Branch
}

// branch is where the chat's checkout stands, if a job's call with these effects writes to it.
func (r *runner) branch(effects []policy.Effect) string {
	if !r.inJob() || !writes(effects) || r.folder == nil || r.folder.Root() != r.head.Workspace {
		return ""
	}
	return workspace.Branch(r.head.Workspace)
}

// saveTheRest stores the ends that a full disk refused, in chats that have had no commit since.
func (e *Engine) saveTheRest() {
	for _, c := range e.opened() {
		c.mu.Lock()
		if len(c.unsaved) > 0 && !c.deleted {
			if err := c.commit(); err != nil {
				slog.Error("the end of a turn could not be saved", "chat", c.id, "error", err)
			}
		}
		c.mu.Unlock()
	}
}
