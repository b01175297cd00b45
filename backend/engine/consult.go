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
	// Model is the one that a new chat would use, if empty.
	Model   string
	Environ []string
}

// Consultant makes requests that belong to no run. They take their turn at the host's slot and carry a chat's load
// options, so they neither overlap a chat's requests nor reload its model. It is for one goroutine at a time.
type Consultant struct {
	engine  *Engine
	setup   setup
	ticket  *schedule.Ticket
	release func()
}

// Consult finds the model, and asks it nothing yet. Close the consultant after use.
func (e *Engine) Consult(ctx context.Context, wanted Consultation) (*Consultant, error) {
	settings, err := config.Load(e.options.Home)
	if err != nil {
		return nil, invalid("%v", err)
	}
	s := setup{settings: settings, host: e.options.Host(settings, wanted.Environ)}
	if err := s.useModel(ctx, cmp.Or(wanted.Model, settings.Model.Name), settings.Model.ContextWindow); err != nil {
		return nil, invalid("%v", err)
	}
	return &Consultant{e, s, e.queue.Ticket(wanted.Purpose), e.windows.Need(s.model.Name, s.window)}, nil
}

// Model describes the model that is asked.
func (c *Consultant) Model() llm.Info { return c.setup.model }

// Ask fills in the request's model and window, and makes it. It tells waiting of each wait for the slot or a load,
// and passes it an empty label when the model can start.
func (c *Consultant) Ask(ctx context.Context, request llm.Request, waiting func(label string)) (llm.Reply, error) {
	loaded, err := c.engine.takeSlot(ctx, c.setup, c.ticket, &request, waiting)
	if err != nil {
		return llm.Reply{}, err
	}
	defer c.ticket.Pause()
	if loaded == request.Window {
		waiting("")
	} else {
		waiting("Loading " + request.Model)
	}
	return c.setup.host.Chat(ctx, request, nil)
}

// Close gives up the slot.
func (c *Consultant) Close() {
	c.ticket.Leave()
	c.release()
}
