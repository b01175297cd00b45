package engine

import (
	"slices"
	"sync"
)

// places lets a limited number of runs work at once, in the order in which they joined.
type places struct {
	mu      sync.Mutex
	limit   int
	taken   int
	waiting []*place
}

// place is one run's, or its turn for one.
type place struct {
	of *places
	// ready is closed when the run may work.
	ready chan struct{}
	taken bool
}

// join asks for a place. With now set it takes one even if none is free.
func (p *places) join(now bool) *place {
	p.mu.Lock()
	defer p.mu.Unlock()
	joined := &place{of: p, ready: make(chan struct{})}
	if now {
		joined.take()
	} else {
		p.waiting = append(p.waiting, joined)
		p.admit()
	}
	return joined
}

func (p *places) setLimit(limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = limit
	p.admit()
}

func (p *places) admit() {
	for len(p.waiting) > 0 && p.taken < p.limit {
		p.waiting[0].take()
		p.waiting = p.waiting[1:]
	}
}

func (p *place) take() {
	p.taken = true
	p.of.taken++
	close(p.ready)
}

// leave frees the place, or ends the wait for one. Call it once.
func (p *place) leave() {
	p.of.mu.Lock()
	defer p.of.mu.Unlock()
	if p.taken {
		p.of.taken--
	} else {
		p.of.waiting = slices.DeleteFunc(p.of.waiting, func(other *place) bool { return other == p })
		close(p.ready)
	}
	p.of.admit()
}

func (p *place) isReady() bool {
	select {
	case <-p.ready:
		return true
	default:
		return false
	}
}
