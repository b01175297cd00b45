package ollama

import (
	"cmp"
	"context"
	"slices"

	"github.com/ollama/ollama/api"
	"golang.org/x/sync/errgroup"

	"drover/backend/llm"
)

// Describe implements llm.Host. It costs one listing once a model's digest has been seen.
func (h *Host) Describe(ctx context.Context, name string) (llm.Info, error) {
	if name == "" {
		installed, err := h.Models(ctx)
		if err != nil {
			return llm.Info{}, err
		}
		best, err := h.Best(installed)
		return best.Info, err
	}
	found, err := h.Find(ctx, name)
	if err == nil && !found.Chat {
		return llm.Info{}, llm.Fail(llm.ErrNoModel, "The model %s cannot chat. Choose another on the Models page.", found.Name)
	}
	return found.Info, err
}

// Find describes the installed model of a name.
func (h *Host) Find(ctx context.Context, name string) (Model, error) {
	listing, err := ask(ctx, h, "", h.client.List)
	if err != nil {
		return Model{}, err
	}
	for _, listed := range listing.Models {
		if SameName(listed.Name, name) {
			return h.describe(ctx, listed)
		}
	}
	return Model{}, missing(name)
}

// Models lists what is installed, newest first. A model that the server cannot describe is listed with no abilities.
func (h *Host) Models(ctx context.Context) ([]Model, error) {
	listing, err := ask(ctx, h, "", h.client.List)
	if err != nil {
		return nil, err
	}
	installed := make([]Model, len(listing.Models))
	var group errgroup.Group
	group.SetLimit(4)
	for i, listed := range listing.Models {
		group.Go(func() error {
			installed[i] = h.newModel(listed, &description{ShowResponse: &api.ShowResponse{Capabilities: listed.Capabilities}})
			if installed[i].Cloud {
				installed[i].Chat = true // describing it would contact ollama.com
			} else if described, err := h.describe(ctx, listed); err == nil {
				installed[i] = described
			}
			return ctx.Err()
		})
	}
	return installed, group.Wait()
}

// Best picks the model for a chat that names none. It is never a cloud model. Those that fit in memory come first,
// then those that call tools, then those that run at full speed; of these it takes the largest, and of slower ones
// the smallest. On another machine, whose memory is unknown, the newest wins a tie.
func (h *Host) Best(installed []Model) (Model, error) {
	candidates := slices.DeleteFunc(slices.Clone(installed), func(m Model) bool { return !m.Chat || m.Cloud })
	if len(candidates) == 0 {
		return Model{}, llm.Fail(llm.ErrNoModel, "Ollama has no local chat model yet. Add one on the Models page, or run `drover models` to see which suits this machine.")
	}
	memory := h.Memory()
	return slices.MaxFunc(candidates, func(a, b Model) int {
		if memory == (Memory{}) {
			return compareBools(a.Tools, b.Tools)
		}
		bySize := cmp.Compare(b.Size, a.Size)
		if memory.Suits(a.Size) {
			bySize = cmp.Compare(a.Parameters, b.Parameters)
		}
		return cmp.Or(
			compareBools(memory.Holds(a.Size), memory.Holds(b.Size)),
			compareBools(a.Tools, b.Tools),
			compareBools(memory.Suits(a.Size), memory.Suits(b.Size)),
			bySize,
		)
	}), nil
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

func (h *Host) describe(ctx context.Context, listed api.ListModelResponse) (Model, error) {
	h.mu.Lock()
	shown := h.shown[listed.Digest]
	h.mu.Unlock()
	if shown == nil {
		var err error
		if shown, err = h.show(ctx, listed.Name); err != nil {
			return Model{}, err
		}
	}
	described := h.newModel(listed, shown)

	h.mu.Lock()
	defer h.mu.Unlock()
	h.shown[listed.Digest] = shown
	h.known[canonical(listed.Name)] = described
	return described, nil
}

// description is what holds for a model as long as its digest does.
type description struct {
	*api.ShowResponse
	quirks quirks
}

func (h *Host) show(ctx context.Context, name string) (*description, error) {
	shown, err := ask(ctx, h, name, func(ctx context.Context) (*api.ShowResponse, error) {
		return h.client.Show(ctx, &api.ShowRequest{Model: name})
	})
	if err != nil {
		return nil, err
	}
	template := goTemplate(shown)
	if template == nil {
		return &description{ShowResponse: shown}, nil
	}
	version, err := h.Version(ctx)
	return &description{shown, findQuirks(template, version)}, err
}

// recall is Find without a call to the server for a model that has been described.
func (h *Host) recall(ctx context.Context, name string) (Model, error) {
	h.mu.Lock()
	known, ok := h.known[canonical(name)]
	h.mu.Unlock()
	if ok {
		return known, nil
	}
	return h.Find(ctx, name)
}
