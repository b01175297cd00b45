package engine

import (
	"cmp"
	"context"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/schedule"
)

// Consultation asks for the use of a model outside any chat.
type Consultation struct {
	// Purpose is what waiting runs are told that they are queued behind.
	Purpose string
	// Model may begin with a host's name and a slash. It is the one that a new chat would use, if empty.
	Model   string
	Environ []string
}

// Consultant makes requests that belong to no run. They take their turn at the host as a chat's do and carry its load
// options, so they neither overlap a chat's requests nor reload its model. It is for one goroutine at a time.
type Consultant struct {
	purpose string
	setup   setup
	ticket  *schedule.Ticket
	leave   func()
}

// Consult finds the model, and asks it nothing yet. Close the consultant after use.
func (e *Engine) Consult(ctx context.Context, wanted Consultation) (*Consultant, error) {
	settings, err := config.Load(e.options.Home)
	if err != nil {
		return nil, invalid("%v", err)
	}
	c := &Consultant{purpose: wanted.Purpose, setup: setup{settings: settings, hosting: e.newHosting(settings, wanted.Environ)}}
	if err := c.setup.useModelOn(ctx, "", cmp.Or(wanted.Model, settings.Model.Name), settings.Model.ContextWindow); err != nil {
		return nil, invalid("%v", err)
	}
	c.ticket, c.leave = c.setup.join()
	return c, nil
}

// Model describes the model that is asked.
func (c *Consultant) Model() llm.Info { return c.setup.model }

// Small reports whether the model is one that needs short tasks.
func (c *Consultant) Small() bool { return c.setup.isSmall() }

// Ask fills in the request's model and window, and makes it. It tells waiting of each wait for the slot, the host or
// a load, and passes it an empty label when the model can start.
func (c *Consultant) Ask(ctx context.Context, request llm.Request, waiting func(label string)) (llm.Reply, error) {
	return c.Stream(ctx, request, waiting, nil)
}

// Stream is Ask that also passes on the reply as it arrives. A reply that breaks off is an error, and is not asked
// for again, so stream gets no text twice.
func (c *Consultant) Stream(ctx context.Context, request llm.Request, waiting func(label string), stream func(llm.Delta)) (llm.Reply, error) {
	defer c.ticket.Pause()
	c.setup.waiting = waiting
	loaded, err := c.setup.takeSlot(ctx, c.ticket, schedule.Claim{Name: c.purpose}, &request)
	if err != nil {
		return llm.Reply{}, err
	}
	if loaded == request.Window {
		waiting("")
	} else {
		waiting("Loading " + request.Model)
	}
	c.setup.lane().Note(c.purpose, request, loaded != request.Window)
	return c.setup.host.Chat(ctx, request, stream)
}

// Close gives up the slot.
func (c *Consultant) Close() { c.leave() }
