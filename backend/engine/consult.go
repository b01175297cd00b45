package engine

import (
	"cmp"
	"context"
	"encoding/json"

	"drover/backend/agent"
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
	if err := c.ticket.Acquire(ctx, func(string) { waiting("Queued behind other work") }); err != nil {
		return llm.Reply{}, err
	}
	defer c.ticket.Pause()
	host, model := c.setup.host, c.setup.model.Name
	loaded, err := host.LoadedWindow(ctx, model)
	if err != nil {
		return llm.Reply{}, err
	}
	request.Model, request.Window = model, c.engine.windows.Size(model, loaded)
	if loaded == request.Window {
		waiting("")
	} else {
		waiting("Loading " + model)
	}
	return host.Chat(ctx, request, nil)
}

// Close gives up the slot.
func (c *Consultant) Close() {
	c.ticket.Leave()
	c.release()
}

// TaskSpec is the tool with which a lead hands work to one of the agents.
func TaskSpec(agents []agent.Definition) llm.ToolSpec { return taskSpec(agents) }

// TaskAgent is the agent that a call to that tool names. The error says what is wrong with the call.
func TaskAgent(args json.RawMessage) (string, error) {
	task, err := taskArguments.Decode(args)
	return task.Agent, err
}
