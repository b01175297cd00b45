// Package ollama is the llm.Host for an Ollama server, old (0.24) or current (0.30 and later).
package ollama

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
	"golang.org/x/mod/semver"

	"drover/backend/llm"
)

// metadataTimeout bounds the calls that load no model. A chat has no limit: the server is silent while it queues,
// loads, reads the prompt and writes a tool call.
const metadataTimeout = 10 * time.Second

// Host is one Ollama server.
type Host struct {
	address *url.URL
	client  *api.Client
	memory  func() Memory

	mu    sync.Mutex
	shown map[string]*description // by digest
	known map[string]Model        // by canonical name, as last described
}

var _ llm.Host = (*Host)(nil)

var hosts sync.Map

// New returns the host at a URL. Callers that name the same URL share what is known of its models.
func New(baseURL string) *Host {
	address := parseAddress(baseURL)
	host, _ := hosts.LoadOrStore(address.String(), &Host{
		address: address,
		client:  api.NewClient(address, http.DefaultClient),
		memory:  localMemory,
		shown:   map[string]*description{},
		known:   map[string]Model{},
	})
	return host.(*Host)
}

// Name implements llm.Host.
func (h *Host) Name() string { return "Ollama" }

// URL is the host's address without its password, fit to be shown.
func (h *Host) URL() string {
	shown := *h.address
	shown.User = nil // a user name alone may be a token
	return shown.String()
}

// Local reports whether the host is on this machine.
func (h *Host) Local() bool { return llm.OnThisMachine(h.address) }

// Vacant reports whether an Ollama could be started at the host's address: a plain one on this machine, where
// nothing listens.
func (h *Host) Vacant(ctx context.Context) bool {
	if !h.Local() || h.address.Scheme != "http" || h.address.Path != "" {
		return false
	}
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", h.address.Host)
	if err == nil {
		connection.Close()
	}
	return err != nil && ctx.Err() == nil
}

// Memory is what the host has for models. It is zero for another machine, since Ollama does not tell.
func (h *Host) Memory() Memory {
	if !h.Local() {
		return Memory{}
	}
	return h.memory()
}

// Client gives access to the rest of Ollama's API. Pass its errors through Explain.
func (h *Host) Client() *api.Client { return h.client }

// Version is the server's version, and so the way to see whether it answers.
func (h *Host) Version(ctx context.Context) (string, error) {
	return ask(ctx, h, "", h.client.Version)
}

// Ping implements llm.Host.
func (h *Host) Ping(ctx context.Context) error {
	_, err := h.Version(ctx)
	return err
}

// LoadedWindow implements llm.Host.
func (h *Host) LoadedWindow(ctx context.Context, model string) (int, error) {
	loaded, err := h.Loaded(ctx)
	return h.windowAmong(ctx, loaded, model), err
}

// firstKeepingPrompts is the first release that parks a displaced prompt in memory.
const firstKeepingPrompts = "v0.30.0"

// Cache implements llm.Host.
func (h *Host) Cache(ctx context.Context, model string) (llm.Cache, error) {
	loaded, loadedErr := h.Loaded(ctx)
	version, versionErr := h.Version(ctx)
	known, err := h.recall(ctx, model)
	return llm.Cache{
		Window: h.windowAmong(ctx, loaded, model), Vacant: len(loaded) == 0,
		KeepsDisplaced: semver.Compare("v"+version, firstKeepingPrompts) >= 0,
		ToolsFirst:     known.quirks.toolsFirst && !known.quirks.garblesTools,
	}, cmp.Or(loadedErr, versionErr, err)
}

// windowAmong allows for models made from the same weights, which are loaded as one under the first one's name.
func (h *Host) windowAmong(ctx context.Context, loaded []api.ProcessModelResponse, model string) int {
	for _, running := range loaded {
		if SameName(running.Name, model) || h.shareWeights(ctx, running.Name, model) {
			return running.ContextLength
		}
	}
	return 0
}

// shareWeights is false where either model cannot be described.
func (h *Host) shareWeights(ctx context.Context, a, b string) bool {
	first, _ := h.recall(ctx, a)
	second, _ := h.recall(ctx, b)
	return first.weights != "" && first.weights == second.weights
}

// Loaded lists the models that are in memory.
func (h *Host) Loaded(ctx context.Context) ([]api.ProcessModelResponse, error) {
	running, err := ask(ctx, h, "", h.client.ListRunning)
	if err != nil {
		return nil, err
	}
	return running.Models, nil
}

// Unload asks for a model to leave memory. That happens a moment later, or once its current request has ended.
func (h *Host) Unload(ctx context.Context, model string) error {
	_, err := ask(ctx, h, model, func(ctx context.Context) (struct{}, error) {
		request := &api.ChatRequest{Model: model, KeepAlive: &api.Duration{}}
		return struct{}{}, h.client.Chat(ctx, request, func(api.ChatResponse) error { return nil })
	})
	return err
}

// ask makes a metadata call, about a model or about none.
func ask[T any](ctx context.Context, h *Host, model string, call func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, metadataTimeout)
	defer cancel()
	answer, err := call(limited)
	return answer, h.Explain(ctx, model, err)
}
