// Package schedule decides who gets a model next.
package schedule

import (
	"context"
	"slices"
	"sync"
	"time"
)

// wellInformed is how many waiters, from the front, hear of each new holder. Telling them all would make a long line
// cost the square of its length.
const wellInformed = 16

// Claim is what one request asks of a host.
type Claim struct {
	// Name is what waiting runs are told that they are behind.
	Name  string
	Model string
	// Background is set when nobody waits for the reply at the keyboard.
	Background bool
	// Resident is set when the model is known to be in memory, so that it can answer beside another.
	Resident bool
}

// Reason is why a ticket waits. It is zero far back in the line.
type Reason struct {
	// Behind names a holder, and OtherModel is set if that one's model is not the waiter's.
	Behind     string
	OtherModel bool
	// Outage is what was last reported of the host.
	Outage string
}

// Queue shares out a host's slots. Its zero value has one.
type Queue struct {
	mu      sync.Mutex
	slots   int
	holders []*Ticket
	waiting []*Ticket // oldest first
	alarm   *time.Timer
	outage  string
	history
}

// Ticket is one run's place at a host. It is used by one goroutine at a time.
type Ticket struct {
	queue *Queue
	claim Claim
	// since is when it joined the line, or got its slot.
	since time.Time
	// paused is when its last request ended, and zero during one.
	paused  time.Time
	granted chan struct{}
	reasons chan Reason // holds the latest only
	told    Reason
	// giveUp is set on a ticket that only borrows an idle host.
	giveUp func()
}

// Ticket returns a ticket that holds nothing yet.
func (q *Queue) Ticket() *Ticket { return &Ticket{queue: q} }

// Resize sets the number of slots. Requests under way finish.
func (q *Queue) Resize(slots int) {
	q.change(func() { q.slots = slots })
}

// Acquire waits for a slot, and calls waiting whenever the reason changes. After it succeeds, call Pause or Leave.
func (t *Ticket) Acquire(ctx context.Context, claim Claim, waiting func(Reason)) error {
	if t.enter(claim) {
		return nil
	}
	for {
		select {
		case reason := <-t.reasons:
			waiting(reason)
		case <-t.granted:
			return nil
		case <-ctx.Done():
			t.Leave()
			return ctx.Err()
		}
	}
}

// Borrow takes the whole host for one short request, but only if nobody has it or waits for it. Whoever comes meanwhile
// waits for Leave, and has giveUp called if they need another model. It returns nil if the host is in use.
func (q *Queue) Borrow(claim Claim, giveUp func()) (borrowed *Ticket) {
	q.change(func() {
		if len(q.holders)+len(q.waiting) == 0 {
			borrowed = &Ticket{queue: q, claim: claim, giveUp: giveUp}
			q.holders = append(q.holders, borrowed)
		}
	})
	return borrowed
}

// Pause ends a request and keeps the slot for a moment, in case the next follows at once.
func (t *Ticket) Pause() {
	t.queue.change(func() { t.paused = time.Now() })
}

// Leave gives up the slot, or the place in line, if the ticket has either.
func (t *Ticket) Leave() {
	q := t.queue
	q.change(func() {
		if slices.Contains(q.holders, t) && t.giveUp == nil {
			q.left, q.leftAt = t.claim, time.Now()
		}
		q.holders, q.waiting = without(q.holders, t), without(q.waiting, t)
	})
}

// Report tells those who wait that the host is out of order, or with an empty text that it is back.
func (q *Queue) Report(outage string) {
	q.change(func() {
		q.outage = outage
		q.tell(q.waiting)
	})
}

// enter reports whether the ticket has a slot now. If not, it is in line.
func (t *Ticket) enter(claim Claim) (holds bool) {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	t.claim = claim
	q.settle()
	if slices.Contains(q.holders, t) {
		t.paused = time.Time{}
		return true
	}
	t.since, t.granted, t.reasons = time.Now(), make(chan struct{}), make(chan Reason, 1)
	t.told = Reason{Outage: q.outage}
	t.reasons <- t.told
	q.waiting = append(q.waiting, t)
	for _, holder := range q.holders {
		if holder.giveUp != nil && holder.claim.Model != claim.Model {
			holder.giveUp()
		}
	}
	q.settle()
	return slices.Contains(q.holders, t)
}

func (q *Queue) change(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.settle()
}

// settle hands out every slot that can be, and sets the alarm for when time alone could free another.
func (q *Queue) settle() {
	now := time.Now()
	for len(q.waiting) > 0 {
		next := q.next(now)
		if !q.hasRoomFor(next) {
			q.holders = slices.DeleteFunc(q.holders, func(holder *Ticket) bool { return q.yields(holder, next, now) })
		}
		if !q.hasRoomFor(next) || q.hopesForBetter(next, now) {
			break
		}
		q.grant(next, now)
	}
	q.tell(q.waiting[:min(len(q.waiting), wellInformed)])
	q.setAlarm(now)
}

func (q *Queue) grant(t *Ticket, now time.Time) {
	q.holders, q.waiting = append(q.holders, t), without(q.waiting, t)
	t.since, t.paused = now, time.Time{}
	if t.claim.Background {
		q.jobServed = now
	}
	if t.claim.Model != q.model {
		q.model, q.modelSince = t.claim.Model, now
		for _, waiter := range q.waiting {
			waiter.claim.Resident = waiter.claim.Resident && t.claim.Resident // a load may evict any model
		}
	}
	close(t.granted)
}

func (q *Queue) tell(waiters []*Ticket) {
	for place, t := range waiters {
		reason := Reason{Outage: q.outage}
		if place < wellInformed && len(q.holders) > 0 {
			holder := q.holders[0].claim
			reason.Behind, reason.OtherModel = holder.Name, holder.Model != t.claim.Model
		}
		if reason != t.told {
			select {
			case <-t.reasons:
			default:
			}
			t.told = reason
			t.reasons <- reason
		}
	}
}

func (q *Queue) setAlarm(now time.Time) {
	if q.alarm != nil {
		q.alarm.Stop()
	}
	if len(q.waiting) == 0 {
		return
	}
	waits := []time.Duration{q.leftAt.Add(grace).Sub(now)}
	for _, holder := range q.holders {
		waits = append(waits, holder.paused.Add(grace).Sub(now))
	}
	if waits = slices.DeleteFunc(waits, func(wait time.Duration) bool { return wait <= 0 }); len(waits) > 0 {
		q.alarm = time.AfterFunc(slices.Min(waits), func() { q.change(func() {}) })
	}
}

func without(tickets []*Ticket, t *Ticket) []*Ticket {
	if at := slices.Index(tickets, t); at >= 0 {
		return slices.Delete(tickets, at, at+1)
	}
	return tickets
}
