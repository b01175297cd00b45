package daemon

import (
	"context"
	"errors"

	"drover/backend/llm"
	"drover/backend/models"
)

// startedHost makes a run's first call wait for an Ollama that is starting, and starts one that has stopped.
type startedHost struct {
	llm.Host
	manager *models.Manager
	environ []string
}

func (h startedHost) Describe(ctx context.Context, model string) (llm.Info, error) {
	info, err := h.Host.Describe(ctx, model)
	if !errors.Is(err, llm.ErrUnreachable) {
		return info, err
	}
	if err := h.manager.EnsureRunning(ctx, h.environ...); err != nil {
		return info, unreachable{err}
	}
	return h.Host.Describe(ctx, model)
}

// unreachable is the manager's advice, which knows whether Ollama is installed, as the failure that the engine acts on.
type unreachable struct{ error }

func (u unreachable) Unwrap() []error { return []error{u.error, llm.ErrUnreachable} }
