// Package config reads and writes Drover's home: its settings and the lead's persona.
package config

import (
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
}

// Model configures the lead's model, which subagents inherit.
type Model struct {
	Name          string // empty picks an installed one
	BaseURL       string // empty means OLLAMA_HOST, else Ollama's default
	ContextWindow Window
	Effort        llm.Effort
	Guidance      Guidance
	Sampling      llm.Sampling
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

// Home is DROVER_HOME, else ~/.drover.
func Home() (string, error) { return "", nil }

// Load reads the settings afresh. An error names the file, the line and the fix.
func Load(home string) (Settings, error) { return Settings{}, nil }

// Soul is the lead's persona from SOUL.md, or empty.
func Soul(home string) (string, error) { return "", nil }

// ProjectInstructions is the AGENTS.md, else the CLAUDE.md, that applies to a workspace, or empty.
func ProjectInstructions(workspace string) (string, error) { return "", nil }
