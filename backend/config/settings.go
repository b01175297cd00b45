// Package config reads and writes Drover's home, its settings and the lead's persona, and finds a project's own files.
package config

import (
	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/policy"
)

// Window is a context size in tokens. Zero inherits, and MaxWindow asks for all that the model and memory allow.
type Window int

// MaxWindow is written "max".
const MaxWindow Window = -1

// Guidance says whether a model picks its steps under a schema instead of calling tools freely.
type Guidance string

// The choices of guidance.
const (
	GuidanceAuto Guidance = "auto"
	GuidanceOn   Guidance = "on"
	GuidanceOff  Guidance = "off"
)

// Settings is settings.yaml with its defaults filled in.
type Settings struct {
	Model       Model
	Delegation  Delegation
	Permissions Permissions
	// Warnings lists what was ignored.
	Warnings []document.Flaw
}

// Model configures the lead's model, which subagents inherit.
type Model struct {
	Name          string // empty picks an installed one
	BaseURL       string // empty means OLLAMA_HOST, else Ollama's default
	ContextWindow Window
	Effort        llm.Effort
	// EffortWord is the effort as it was written, such as "max", which prompt templates compare against.
	EffortWord string
	Guidance   Guidance
	Sampling   llm.Sampling
	// InheritedFrom is the path of ollama-agent's settings when these values are theirs.
	InheritedFrom string
}

// Delegation configures subagents.
type Delegation struct {
	Enabled bool
}

// Permissions configures rights.
type Permissions struct {
	// Mode is the mode of a new chat.
	Mode policy.Mode
}

// Defaults is what an empty settings file means.
func Defaults() Settings {
	return Settings{
		Model:       Model{Effort: llm.EffortOff, EffortWord: string(llm.EffortOff), Guidance: GuidanceAuto},
		Delegation:  Delegation{Enabled: true},
		Permissions: Permissions{Mode: policy.Ask},
	}
}
