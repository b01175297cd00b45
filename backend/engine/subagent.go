package engine

import (
	"context"
	"errors"
	"fmt"

	"drover/backend/feed"
	"drover/backend/run"
)

// waiter is a parent's call that waits for a subagent's report.
type waiter struct {
	parent string
	call   *run.CallState
	limits reportLimits
	// unlink keeps the parent's end from ending the subagent.
	unlink   func() bool
	answered chan struct{}
}

// startFor starts a subagent whose parent waits for it, and with whose turn it ends. It needs the chat's lock.
func (r *runner) startFor(parent context.Context, call *run.CallState, d delegation) *waiter {
	r.start(d.places.join(false), fmt.Sprintf("Queued: at most %d subagents work at once", d.places.limit))
	stop := r.run.stop
	unlink := context.AfterFunc(parent, func() { stop(context.Cause(parent)) })
	r.run.waiter = &waiter{parent: r.head.Parent, call: call, limits: d.reportLimits, unlink: unlink, answered: make(chan struct{})}
	return r.run.waiter
}

// start works through a subagent's turn, once it has its place. It needs the chat's lock.
func (r *runner) start(at *place, whyQueued string) {
	e, t := r.engine, r.run
	ctx, stop := context.WithCancelCause(e.life)
	t.stop, t.done, t.place, t.listening, t.options = stop, make(chan struct{}), at, true, r.options
	t.retried = make(chan struct{}, 1)
	if t.live = newLive("queued", whyQueued); at.isReady() {
		t.live = newLive("preparing", "Getting ready")
	}
	e.working.Add(1)
	e.turns.Go(func() {
		defer e.working.Add(-1)
		defer stop(nil)
		select {
		case <-at.ready:
		case <-ctx.Done():
		}
		if ctx.Err() != nil && r.head.Kind != run.Reported {
			r.finish(cutShort(context.Cause(ctx)))
			return
		}
		if t.detached.Load() {
			e.options.Feed.Publish(feed.Jobs)
		}
		ended := r.work(ctx)
		for (t.detached.Load() || r.inJob()) && ended.Problem != nil && ended.Problem.Code == run.NotSaved && r.awaitDisk(ctx, ended) {
			ended = r.work(ctx)
		}
		r.finish(ended)
	})
}

// cutShort is the end of a turn whose context ended.
func cutShort(cause error) run.Ended {
	if errors.Is(cause, errStopped) {
		return run.Ended{Status: run.Stopped}
	}
	return failed(cause)
}

// finish logs a subagent's end in one commit with its parent's record of it.
func (r *runner) finish(ended run.Ended) {
	c, t := r.chat, r.run
	c.mu.Lock()
	defer c.mu.Unlock()
	defer close(t.done)
	t.place.leave()
	t.listening = false
	switch w := t.waiter; {
	case w != nil && ended.Problem == errInterrupted: // the parent's call stays open, for whoever resumes it
		c.force(ending(t, ended)...)
		t.release()
	case w != nil:
		c.force(append(ending(t, ended), entry{w.parent, reportOf(w.call, t.Turn(), ended, w.limits)})...)
		t.release()
	case ended.Problem != errInterrupted: // otherwise the log stays open, and the next engine goes on with it
		r.settle(ended)
	}
}

// release lets the parent go on without the run.
func (t *tracked) release() {
	t.waiter.unlink()
	close(t.waiter.answered)
	t.waiter = nil
}
