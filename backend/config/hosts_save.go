package config

import (
	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

// HostEntry is a host as it is written. What is zero is left to the provider.
type HostEntry struct {
	Provider      string  `json:"provider" yaml:"provider,omitempty"`
	BaseURL       string  `json:"base_url,omitempty" yaml:"base_url,omitempty"`
	Slots         int     `json:"slots,omitempty" yaml:"slots,omitempty" doc:"How many requests it is sent at once."`
	ContextWindow int     `json:"context_window,omitempty" yaml:"context_window,omitempty"`
	KeyVariable   string  `json:"api_key_env,omitempty" yaml:"api_key_env,omitempty"`
	InputPrice    float64 `json:"input_price,omitempty" yaml:"input_price,omitempty" doc:"For a million tokens."`
	OutputPrice   float64 `json:"output_price,omitempty" yaml:"output_price,omitempty" doc:"For a million tokens."`
}

// SaveHost adds a host to the settings file, or replaces its values. A bad one is a document.Flaw.
func SaveHost(home, name string, entry HostEntry) error {
	var node yaml.Node
	if err := node.Encode(entry); err != nil {
		return err
	}
	if _, err := readHost(document.Field{Key: name, Node: &node}); err != nil {
		return err
	}
	var values map[string]any
	if err := node.Decode(&values); err != nil {
		return err
	}
	var entries []Entry
	for _, key := range []string{"provider", "base_url", "slots", "context_window", "api_key_env", "input_price", "output_price"} {
		entries = append(entries, Entry{Path: []string{hostsSection, name, key}, Value: values[key]})
	}
	return SaveAt(home, entries...)
}

// RemoveHost takes a host out of the settings file. The default one goes back to its usual values.
func RemoveHost(home, name string) error {
	return SaveAt(home, Entry{Path: []string{hostsSection, name}})
}
