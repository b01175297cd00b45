package models

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ollama/ollama/api"

	"drover/backend/feed"
	"drover/backend/llm/ollama"
)

const (
	unloadPoll     = 100 * time.Millisecond
	unloadPatience = 5 * time.Second
)

// LoadedModel is how a model sits in memory.
type LoadedModel struct {
	Window  int   `json:"window" doc:"The context that it is loaded with."`
	Size    int64 `json:"size" doc:"Bytes of memory, with its context."`
	Spilled int   `json:"spilled" doc:"The percentage that did not fit on the GPU and runs on the CPU. It is 0 where there is no GPU."`
}

func findLoaded(loaded []api.ProcessModelResponse, name string, memory ollama.Memory) *LoadedModel {
	at := slices.IndexFunc(loaded, func(running api.ProcessModelResponse) bool { return running.Name == name })
	if at < 0 {
		return nil
	}
	running := loaded[at]
	model := &LoadedModel{Window: running.ContextLength, Size: running.Size}
	if hasGPU := memory.GPU > 0 || running.SizeVRAM > 0; hasGPU && running.SizeVRAM < running.Size {
		model.Spilled = int(math.Ceil(float64(running.Size-running.SizeVRAM) * 100 / float64(running.Size)))
	}
	return model
}

// Unload takes a model out of memory, and waits until it has left. One that is not loaded is out already.
func (m *Manager) Unload(ctx context.Context, name string, environ []string) error {
	host, _, err := m.host(environ)
	if err != nil {
		return err
	}
	m.awaitStart()
	model, err := host.Find(ctx, name)
	switch {
	case err != nil:
		return refuseFor(name, err)
	case model.Cloud:
		return refuse("%s runs at ollama.com, so it takes no memory here.", model.Name)
	}
	if err := host.Unload(ctx, model.Name); err != nil {
		return refusal{err}
	}
	defer m.feed.Publish(feed.Models)
	for deadline := time.Now().Add(unloadPatience); ; time.Sleep(unloadPoll) {
		switch window, err := host.LoadedWindow(ctx, model.Name); {
		case err != nil:
			return refusal{err}
		case window == 0:
			return nil
		case time.Now().After(deadline):
			return refuse("%s is answering a request, so it is still in memory. Stop that work or let it finish, then unload it again.", model.Name)
		}
	}
}
