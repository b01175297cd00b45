// Package agent finds and reads the definitions of subagents.
package agent

import (
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

// Definition is a subagent, ready to run.
type Definition struct {
	Name        string
	Description string
	// Instructions is the system prompt, with any template already rendered.
	Instructions string
	// Tools holds Drover's names for the tools that it may call. An absent list is already expanded to the default.
	Tools         []string
	Model         string // empty inherits the lead's
	ContextWindow config.Window
	MaxTurns      int        // always positive
	Temperature   *float64   // nil inherits
	Effort        llm.Effort // empty inherits
	Output        *Output    // nil for a report in prose
	// Color is one of blue, green, teal, purple, pink, orange, yellow and red.
	Color   string
	BuiltIn bool
	// MCPServers names the servers that the definition asks for.
	MCPServers []string

	Source Source
	Path   string // empty for a built-in
	// Notes says what in the definition was ignored or read differently than written.
	Notes []string
	// Hides lists where the same name is defined with lower precedence.
	Hides []Origin
}

// Source is a place that definitions come from.
type Source string

// The sources, in order of precedence.
const (
	FromProject     Source = "project"
	FromHome        Source = "home"
	FromSettings    Source = "settings"
	FromOllamaAgent Source = "ollama-agent"
	FromDrover      Source = "built-in"
)

// Origin is where a definition is written.
type Origin struct {
	Source Source `json:"source" enum:"project,home,settings,ollama-agent,built-in"`
	Path   string `json:"path" doc:"Empty for a built-in agent."`
}

// Broken is a definition that did not load.
type Broken struct {
	document.Flaw
	Source Source `json:"source" enum:"project,home,settings,ollama-agent,built-in"`
	Name   string `json:"name" doc:"The agent that it was meant to define, or empty."`
}
