package schedule

import (
	"cmp"
	"slices"
	"time"
)

const (
	// grace is how long a slot waits for the run that just used it. A quick tool call fits in it, so the run takes its
	// next step while the server still has its prompt cached.
	grace = 500 * time.Millisecond

	// How long others wait before a run, a model, and the foreground lose their favour. Each is counted anew once the
	// favour has changed hands, or a line in which all have waited long would be served by turns, with a cold cache or a
	// load for every request.
	runFavour        = 2 * time.Minute
	modelFavour      = 5 * time.Minute
	foregroundFavour = 10 * time.Minute
)

// history is what the order of service depends on, besides the line itself.
type history struct {
	// model is the one that was served last, since modelSince.
	model      string
	modelSince time.Time
	jobServed  time.Time
	// left is the claim that last gave up a slot.
	left   Claim
	leftAt time.Time
}

// next is the waiter whose turn it is: the foreground's before a job's, the loaded model's before another's, and else
// the oldest. The line is not empty.
func (q *Queue) next(now time.Time) *Ticket {
	job := q.first(func(c Claim) bool { return c.Background })
	if job != nil && q.jobIsOverdue(job, now) {
		return job
	}
	oldest := cmp.Or(q.first(func(c Claim) bool { return !c.Background }), job)
	if q.modelIsOverdue(oldest, now) {
		return oldest
	}
	return cmp.Or(q.first(func(c Claim) bool { return c.Model == q.model && c.Background == oldest.claim.Background }), oldest)
}

func (q *Queue) first(suits func(Claim) bool) *Ticket {
	if at := slices.IndexFunc(q.waiting, func(t *Ticket) bool { return suits(t.claim) }); at >= 0 {
		return q.waiting[at]
	}
	return nil
}

// hasRoomFor keeps a model that may have to be loaded from starting beside another, which the server would evict in
// the middle of that one's run. Nothing starts beside a borrower, since it would miss the prompt that is being cached.
func (q *Queue) hasRoomFor(t *Ticket) bool {
	clashes := func(holder *Ticket) bool {
		return holder.giveUp != nil || holder.claim.Model != t.claim.Model && !t.claim.Resident
	}
	return len(q.holders) < max(q.slots, 1) && !slices.ContainsFunc(q.holders, clashes)
}

// yields reports whether a holder has to give way to a waiter. None does during a request.
func (q *Queue) yields(holder, waiter *Ticket, now time.Time) bool {
	switch {
	case holder.paused.IsZero():
		return false
	case now.Sub(holder.paused) >= grace:
		return true
	case holder.claim.Background != waiter.claim.Background:
		return holder.claim.Background || q.jobIsOverdue(waiter, now)
	case holder.claim.Model != waiter.claim.Model:
		return q.modelIsOverdue(waiter, now)
	default:
		return waiter.waited(holder.since, now) >= runFavour
	}
}

// hopesForBetter keeps a slot that was just given up from a waiter that would cost a load or hold up the user. A run
// that leaves is mostly followed at once by its subagent, its parent or the next task of its batch.
func (q *Queue) hopesForBetter(waiter *Ticket, now time.Time) bool {
	switch {
	case now.Sub(q.leftAt) >= grace || !waiter.since.Before(q.leftAt):
		return false
	case waiter.claim.Background != q.left.Background:
		return waiter.claim.Background && !q.jobIsOverdue(waiter, now)
	default:
		return waiter.claim.Model != q.model && !waiter.claim.Resident && !q.modelIsOverdue(waiter, now)
	}
}

func (q *Queue) jobIsOverdue(job *Ticket, now time.Time) bool {
	return job.waited(q.jobServed, now) >= foregroundFavour
}

func (q *Queue) modelIsOverdue(waiter *Ticket, now time.Time) bool {
	return waiter.claim.Model != q.model && waiter.waited(q.modelSince, now) >= modelFavour
}

// waited is how much of the ticket's wait came after a moment.
func (t *Ticket) waited(after, now time.Time) time.Duration {
	return min(now.Sub(t.since), now.Sub(after))
}
