// Package openai is the llm.Host for servers that speak OpenAI's chat API: llama.cpp, vLLM, LM Studio and the clouds.
package openai

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"drover/backend/config"
	"drover/backend/llm"
)

const (
	// metadataTimeout bounds the calls that wait for no model. A chat has no limit.
	metadataTimeout = 10 * time.Second
	maxMetadata     = 16 << 20
)

// client follows no redirect, which would take the key and the conversation to an address that the user never gave.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect }}

var errRedirect = errors.New("the server redirects")

// Host is one server.
type Host struct {
	place config.Host
	key   func() (string, error)
	known sync.Map // a model for each name that has been described
}

var _ llm.Host = (*Host)(nil)

// New returns the host that the settings describe. key is called once, when a key is first needed, and never for a
// host that names none.
func New(place config.Host, key func(variable string) (string, error)) *Host {
	return &Host{place: place, key: sync.OnceValues(func() (string, error) {
		if place.KeyVariable == "" {
			return "", nil
		}
		value, err := key(place.KeyVariable)
		if err != nil {
			return "", llm.Fail(llm.ErrKey, "The host %s needs a key. %v", place.Name, err)
		}
		return value, nil
	})}
}

// Name implements llm.Host.
func (h *Host) Name() string { return h.place.Name }

// URL implements llm.Host.
func (h *Host) URL() string { return h.place.BaseURL }

// Local reports whether requests stay on this machine. A cloud's do not, even through a proxy here.
func (h *Host) Local() bool {
	address, err := url.Parse(h.place.BaseURL)
	return err == nil && llm.OnThisMachine(address) && !h.place.Provider.Cloud
}

// Ping implements llm.Host. A refusal is an answer too.
func (h *Host) Ping(ctx context.Context) error {
	err := h.get(ctx, h.URL()+"/models", new(json.RawMessage))
	if errors.Is(err, llm.ErrUnreachable) {
		return err
	}
	return ctx.Err()
}

// LoadedWindow implements llm.Host. The window is the server's affair, and no request changes it.
func (h *Host) LoadedWindow(ctx context.Context, name string) (int, error) {
	m, err := h.recall(ctx, name)
	return m.TrainedWindow, err
}

// send adds the key to a request and makes it.
func (h *Host) send(request *http.Request) (*http.Response, error) {
	key, err := h.key()
	if err != nil {
		return nil, err
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	if h.place.Provider.ID == config.Anthropic { // its list of models is not part of the compatible API
		request.Header.Set("X-Api-Key", key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	}
	// llama-server hangs up after a stream without saying so, and a request on that connection would be lost.
	request.Close = request.URL.Scheme == "http"
	return client.Do(request)
}

// get reads JSON that the library has no type for: each server adds its own facts about a model.
func (h *Host) get(ctx context.Context, address string, into any) error {
	limited, cancel := context.WithTimeout(ctx, metadataTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := h.send(request)
	if err != nil {
		return h.explain(ctx, "", err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMetadata))
	if err == nil && response.StatusCode != http.StatusOK {
		err = &sdk.RequestError{HTTPStatusCode: response.StatusCode, Body: body}
	}
	if err == nil && json.Unmarshal(body, into) != nil {
		return h.stranger()
	}
	return h.explain(ctx, "", err)
}

// Cache implements llm.Host. Such a server may load and evict models on demand, and does not say so.
func (h *Host) Cache(context.Context, string) (llm.Cache, error) { return llm.Cache{}, nil }
