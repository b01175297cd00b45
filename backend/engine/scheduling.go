package engine

import (
	"context"

	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/schedule"
	"drover/backend/warm"
)

// lane is what all users of one host share.
type lane struct {
	schedule.Queue
	schedule.Windows
	warm.History
}

func (s *setup) lane() *lane {
	shared, _ := s.lanes.LoadOrStore(s.host.URL(), new(lane))
	return shared.(*lane)
}

// join gives a place at the host, and a say in the size of the model's window, until leave is called.
func (s *setup) join() (ticket *schedule.Ticket, leave func()) {
	lane := s.lane()
	lane.Resize(s.place.Slots)
	ticket, release := lane.Ticket(), lane.Need(s.model.Name, s.window)
	return ticket, func() {
		release()
		ticket.Leave()
	}
}

// enlist gives the run its claim on its host and model until leave is called.
func (r *runner) enlist() (leave func()) {
	r.attend()
	r.ticket, leave = r.join()
	return leave
}

// stepAside gives up the slot before a wait of unknown length.
func (r *runner) stepAside() {
	if r.ticket != nil {
		r.ticket.Leave()
	}
}

// takeSlot waits for the host, and then gives the request its model and the window that all of that model's users share.
// It returns the window at which the model is loaded now. Pause the ticket after the request.
func (s *setup) takeSlot(ctx context.Context, ticket *schedule.Ticket, claim schedule.Claim, request *llm.Request) (loaded int, err error) {
	look := func() (err error) {
		loaded, err = s.host.LoadedWindow(ctx, s.model.Name)
		return err
	}
	claim.Model = s.model.Name
	claim.Resident = s.place.Slots > 1 && look() == nil && loaded > 0
	err = ticket.Acquire(ctx, claim, func(reason schedule.Reason) { s.waiting(inWords(reason)) })
	if err == nil {
		err = s.persist(ctx, look)
	}
	request.Model, request.Window = s.model.Name, s.lane().Size(s.model.Name, loaded)
	return loaded, err
}

func inWords(reason schedule.Reason) string {
	holder := reason.Behind
	switch {
	case reason.Outage != "":
		return reason.Outage
	case holder == "":
		return "Queued behind other work"
	case holder == run.Lead:
		holder = "a chat"
	}
	if reason.OtherModel {
		holder += ", on another model"
	}
	return "Queued behind " + holder
}
