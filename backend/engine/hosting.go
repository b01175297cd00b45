package engine

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/schedule"
)

// hosting is a run's way to its model server.
type hosting struct {
	// place is what the settings say of setup.host.
	place config.Host

	open  func(config.Host) llm.Host
	lanes *sync.Map
	// reached holds the URLs of the hosts that have answered this turn or any run under it.
	reached *sync.Map
	// waiting says what is waited for, and unwatched whether nobody is there to act on an error.
	waiting   func(label string)
	unwatched func() bool
}

func (e *Engine) newHosting(settings config.Settings, environ []string) hosting {
	h := hosting{lanes: &e.lanes, reached: new(sync.Map), waiting: func(string) {}, unwatched: func() bool { return false }}
	h.open = func(place config.Host) llm.Host {
		if place.IsDefault() {
			return e.options.Host(settings, environ)
		}
		return e.options.NamedHost(place, environ)
	}
	return h
}

// connect gives a run whose settings are read its way to hosts. Its subagents inherit it.
func (r *runner) connect() {
	r.hosting = r.engine.newHosting(r.settings, r.options.environ)
	r.attend()
}

// attend makes waits for a host this run's own, and not its parent's.
func (r *runner) attend() {
	r.waiting, r.unwatched = func(label string) { r.show("queued", label) }, r.inJob
}

// useHost moves to the host that a name or a provider stands for. No other ever stands in for it.
func (s *setup) useHost(name string) error {
	place, found := s.settings.FindHost(name)
	if !found {
		return &run.Problem{Code: run.BadSettings, Message: fmt.Sprintf("No host is called %.60q. Add it under Hosts in Settings, or use one of these: %s.",
			name, strings.Join(s.settings.HostNames(), ", "))}
	}
	s.place, s.host = place, s.open(place)
	return nil
}

// useModelOn is useHost and useModel. With no provider, the model's name may begin with a host's.
func (s *setup) useModelOn(ctx context.Context, provider, model string, window config.Window) error {
	if provider == "" {
		provider, model = s.settings.SplitModel(model)
	}
	if err := s.useHost(provider); err != nil {
		return err
	}
	return s.useModel(ctx, model, window)
}

func (s *setup) describe(ctx context.Context, model string) (info llm.Info, err error) {
	err = s.persist(ctx, func() (err error) {
		info, err = s.host.Describe(ctx, model)
		return err
	})
	if err == nil && !s.place.Provider.Cloud { // describing a cloud's model asks it nothing
		s.reached.Store(s.host.URL(), true)
	}
	return info, s.explain(err, model)
}

// isPatient reports whether a host that does not answer is waited for. Someone who has only just asked is better
// served by an error, since the host is probably off.
func (s *setup) isPatient() bool {
	_, reached := s.reached.Load(s.host.URL())
	return reached || s.unwatched()
}

// persist makes a call to the host. A patient run repeats it until the host answers, and has all who wait told so.
func (s *setup) persist(ctx context.Context, call func() error) error {
	if !s.isPatient() {
		return call()
	}
	over := func() {}
	defer func() { over() }()
	return schedule.Await(ctx, call, func() {
		s.waiting(s.outage())
		s.lane().Report(s.outage())
		over = func() { s.lane().Report("") }
	})
}

func (s *setup) outage() string { return "Waiting for " + s.host.Name() + " to answer again" }

// explain marks the failures that only the user can mend. A download is offered only where Drover could make it.
func (s *setup) explain(err error, model string) error {
	switch {
	case errors.Is(err, llm.ErrKey), errors.Is(err, llm.ErrNoModel) && !s.place.IsDefault():
		return &run.Problem{Code: run.BadSettings, Message: err.Error()}
	case errors.Is(err, llm.ErrModelMissing) && !s.place.IsDefault():
		return &run.Problem{Code: run.ModelMissing, Message: fmt.Sprintf(
			"The host %s has no model called %s. Install it there, or choose one that `drover hosts` lists.", s.place.Name, model)}
	case errors.Is(err, llm.ErrModelMissing):
		return &run.Problem{Code: run.ModelMissing, Message: err.Error(), Model: model}
	default:
		return err
	}
}

// leavesMachineUnlike reports whether requests go off this machine, to another model or host than another run's do.
func (s *setup) leavesMachineUnlike(other setup) bool {
	// A host that is down cannot describe its model, and a job would wait for it and then go on.
	address, err := url.Parse(s.host.URL())
	elsewhere := !s.place.IsDefault() && (s.place.Provider.Cloud || err != nil || !llm.OnThisMachine(address))
	return (s.model.Remote || elsewhere) && s.destination() != other.destination()
}

func (s *setup) destination() string {
	if s.place.IsDefault() {
		return s.model.Name
	}
	return s.model.Name + " at " + s.host.URL()
}
