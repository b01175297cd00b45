// Package schedule decides who gets a model next.
package schedule

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// grace is how long the slot waits for the run that just used it. A quick tool call fits in it, so the run takes
	// its next step while the server still has its prompt cached.
	grace = 500 * time.Millisecond
	// patience is how long others wait before that run loses the favour.
	patience = 2 * time.Minute
)

// Queue is a host's one slot. Its zero value is ready for use.
type Queue struct {
	mu      sync.Mutex
	holder  *Ticket
	expiry  *time.Timer // set while the holder is between requests
	waiting []*waiter
}

// Ticket is one run's claim on the slot. It is used by one goroutine at a time.
type Ticket struct {
	queue *Queue
	name  string
}

type waiter struct {
	ticket  *Ticket
	since   time.Time
	granted chan struct{}
	behind  chan string // the latest holder's name
}

// Ticket returns a claim under the name that waiting runs are told.
func (q *Queue) Ticket(name string) *Ticket { return &Ticket{queue: q, name: name} }

// Acquire waits for the slot, first come first served, and calls behind with the name of each holder meanwhile.
// After it succeeds, call Pause or Leave.
func (t *Ticket) Acquire(ctx context.Context, behind func(holder string)) error {
	w := t.queue.enter(t)
	if w == nil {
		return nil
	}
	for {
		select {
		case holder := <-w.behind:
			behind(holder)
		case <-w.granted:
			return nil
		case <-ctx.Done():
			t.Leave()
			return ctx.Err()
		}
	}
}

// Pause ends a request and keeps the slot for a moment, in case the next follows at once.
func (t *Ticket) Pause() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) > 0 && time.Since(q.waiting[0].since) > patience {
		q.passOn()
		return
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(grace, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.expiry == expiry {
			q.passOn()
		}
	})
	q.expiry = expiry
}

// Leave gives up the slot, or the place in line, if the ticket has either.
func (t *Ticket) Leave() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(w *waiter) bool { return w.ticket == t })
	if q.holder == t {
		q.passOn()
	}
}

// enter takes the slot and returns nil, or else joins the line.
func (q *Queue) enter(t *Ticket) *waiter {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.holder == nil || q.holder == t {
		q.holder, q.expiry = t, nil
		return nil
	}
	w := &waiter{ticket: t, since: time.Now(), granted: make(chan struct{}), behind: make(chan string, 1)}
	w.behind <- q.holder.name
	q.waiting = append(q.waiting, w)
	return w
}

func (q *Queue) passOn() {
	q.holder, q.expiry = nil, nil
	if len(q.waiting) == 0 {
		return
	}
	next := q.waiting[0]
	q.holder, q.waiting = next.ticket, q.waiting[1:]
	close(next.granted)
	for _, w := range q.waiting {
		select {
		case <-w.behind:
		default:
		}
		w.behind <- q.holder.name
	}
}
