// Package hosts opens the model servers that the settings name, whichever kind they are.
package hosts

import (
	"context"
	"errors"
	"strings"

	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/openai"
	"drover/backend/secret"
)

// Server is a host that can also say where it is and what it has.
type Server interface {
	llm.Host
	// Local reports whether the server is on this machine.
	Local() bool
	// Models lists those that can chat.
	Models(ctx context.Context) ([]llm.Info, error)
}

// Open returns a host without contacting it. environ is the client's, in which a key is looked for before the keychain.
func Open(place config.Host, environ []string) Server {
	if place.Provider.ID == config.Ollama {
		return namedOllama{ollama.New(place.BaseURL), place}
	}
	return openai.New(place, func(variable string) (string, error) {
		key, err := secret.Lookup(environ, variable)
		return strings.TrimSpace(key), err
	})
}

// Named is Open as the engine wants it.
func Named(place config.Host, environ []string) llm.Host { return Open(place, environ) }

// namedOllama is an Ollama under the user's name for it.
type namedOllama struct {
	*ollama.Host
	place config.Host
}

func (o namedOllama) Name() string { return o.place.Name }

func (o namedOllama) Describe(ctx context.Context, model string) (llm.Info, error) {
	info, err := o.Host.Describe(ctx, model)
	return info, o.advise(err)
}

func (o namedOllama) Models(ctx context.Context) ([]llm.Info, error) {
	installed, err := o.Host.Models(ctx)
	var models []llm.Info
	for _, model := range installed {
		if model.Chat {
			models = append(models, model.Info)
		}
	}
	return models, o.advise(err)
}

// advise replaces advice that is meant for the Ollama of the Models page.
func (o namedOllama) advise(err error) error {
	if errors.Is(err, llm.ErrUnreachable) && !o.place.IsDefault() {
		return llm.Fail(llm.ErrUnreachable, "The host %s is not answering at %s. Check that Ollama runs there, and the address under Hosts in Settings.", o.Name(), o.URL())
	}
	return err
}
