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
	Background  Background
	Permissions Permissions
	Web         Web
	Tracing     Tracing
	Hosts       []Host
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
	// MaxConcurrency is how many of one step's subagents are at work at once.
	MaxConcurrency int
	// OutputTruncate is how many characters of each report of a batch reach the lead.
	OutputTruncate int
}

// Background configures jobs.
type Background struct {
	// AutoResume has the lead brief the user as soon as a job ends, and not on the next turn.
	AutoResume     bool
	MaxConcurrency int
}

// SearchEngine is a service that web_search can use.
type SearchEngine string

// The search engines.
const (
	DuckDuckGo   SearchEngine = "duckduckgo"
	SearXNG      SearchEngine = "searxng"
	OllamaSearch SearchEngine = "ollama"
)

// Web configures web_search.
type Web struct {
	Search     SearchEngine
	SearXNGURL string
}

// Tracing configures OpenTelemetry traces.
type Tracing struct {
	// Endpoint is an OTLP/HTTP address. With none, nothing is sent.
	Endpoint string
	// Content adds tasks, answers, arguments and results to the names, times and counts.
	Content bool
}

// Permissions configures rights.
type Permissions struct {
	// Mode is the mode of a new chat.
	Mode policy.Mode
	// DeniedCommands holds patterns such as "rm *", from the project's ProxyAI settings.
	DeniedCommands []string
}

// Defaults is what an empty settings file means.
func Defaults() Settings {
	return Settings{
		Model:       Model{Effort: llm.EffortOff, EffortWord: string(llm.EffortOff), Guidance: GuidanceAuto},
		Delegation:  Delegation{Enabled: true, MaxConcurrency: 4, OutputTruncate: 6000},
		Background:  Background{AutoResume: true, MaxConcurrency: 3},
		Web:         Web{Search: DuckDuckGo},
		Permissions: Permissions{Mode: policy.Ask},
	}
}
