package engine

import (
	"context"

	"drover/backend/schedule"
)

// scheduling is the engine's share-out of models.
type scheduling struct {
	queue   schedule.Queue
	windows schedule.Windows
}

// enlist gives the run its claim on its host and model until leave is called.
func (r *runner) enlist(context.Context) (leave func()) {
	r.ticket = r.engine.queue.Ticket(r.head.Agent)
	release := r.engine.windows.Need(r.model.Name, r.window)
	return func() {
		release()
		r.ticket.Leave()
	}
}

// stepAside gives up the slot before a wait of unknown length.
func (r *runner) stepAside() {
	if r.ticket != nil {
		r.ticket.Leave()
	}
}
