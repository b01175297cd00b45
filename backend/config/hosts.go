package config

import (
	"cmp"
	"slices"
	"strings"
)

// DefaultHost is the name of the Ollama at model.base_url.
const DefaultHost = "ollama"

// Host is a model server that the settings name.
type Host struct {
	Name     string
	Provider Provider
	// BaseURL is empty for the default host.
	BaseURL string
	// Slots is how many requests it is sent at once.
	Slots int
	// ContextWindow is what its models can hold, for a server that does not say. Zero asks the server.
	ContextWindow int
	// KeyVariable names the variable or keychain entry that holds its key, if it needs one.
	KeyVariable string
	// InputPrice and OutputPrice are for a million tokens, or 0.
	InputPrice, OutputPrice float64
}

// IsDefault reports whether it is the Ollama that the Models page manages.
func (h Host) IsDefault() bool { return h.Name == DefaultHost }

// usualHost has the values that a provider's host gets unless its entry says otherwise.
func usualHost(name string, provider Provider) Host {
	host := Host{Name: name, Provider: provider, BaseURL: provider.BaseURL, KeyVariable: provider.KeyVariable, Slots: 1}
	if provider.Cloud {
		host.Slots = 4
	}
	return host
}

// AllHosts lists the default host, and then the others as the settings do.
func (s Settings) AllHosts() []Host {
	all := []Host{usualHost(DefaultHost, Providers[0])}
	for _, host := range s.Hosts {
		if host.IsDefault() {
			all[0] = host
		} else {
			all = append(all, host)
		}
	}
	return all
}

// HostNames lists the names of AllHosts.
func (s Settings) HostNames() []string {
	var names []string
	for _, host := range s.AllHosts() {
		names = append(names, host.Name)
	}
	return names
}

// FindHost returns the host of a name, else the first of that provider, else the provider at its usual address. An
// empty word means the default host.
func (s Settings) FindHost(word string) (Host, bool) {
	word, all := cmp.Or(word, DefaultHost), s.AllHosts()
	provider, _ := findProvider(word)
	for _, matches := range []func(Host) bool{
		func(h Host) bool { return sameWord(h.Name, word) },
		func(h Host) bool { return h.Provider.ID == provider.ID },
	} {
		if at := slices.IndexFunc(all, matches); at >= 0 {
			return all[at], true
		}
	}
	return usualHost(provider.ID, provider), provider.BaseURL != ""
}

// HostFor is the name of what FindHost finds, which is empty for the default host.
func (s Settings) HostFor(word string) (name string, found bool) {
	host, found := s.FindHost(word)
	if host.IsDefault() {
		return "", true
	}
	return host.Name, found
}

// SplitModel reads "lab/qwen3:8b" as a model on the host lab. Only a host that the user has listed counts, since
// Ollama's own names hold slashes too, and a name must never send work elsewhere by chance.
func (s Settings) SplitModel(name string) (host, model string) {
	prefix, model, found := strings.Cut(name, "/")
	names := s.HostNames()
	if at := slices.IndexFunc(names, func(host string) bool { return strings.EqualFold(host, prefix) }); found && at >= 0 {
		return names[at], model
	}
	return "", name
}
