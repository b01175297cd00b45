// Package agent finds and reads the definitions of subagents.
package agent

import (
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
)

// Definition is a subagent, ready to run. Its slices and pointers are shared, so they must not be changed.
type Definition struct {
	Name        string
	Description string
	// Instructions is the system prompt, with any template already rendered.
	Instructions string
	// Tools holds Drover's names for the built-in tools that it may call. An absent list is already expanded to the
	// default. For other tools see MCP and Spawns.
	Tools []string
	MCP   mcpconfig.Access
	// Servers and ServerTools name and describe what MCP gives it. The engine fills them in as a turn starts.
	Servers, ServerTools []string
	// Spawns names the agents that it may delegate to, or holds "*" for all.
	Spawns []string

	Models        Choice
	ContextWindow config.Window
	MaxTurns      int        // always positive
	Temperature   *float64   // nil inherits
	Effort        llm.Effort // empty inherits
	Output        *Output    // nil for a report in prose
	// Prewalk is the model to change to at the first edit, and Advisor the one that watches. Nil is off.
	Prewalk, Advisor *Choice
	External         *External
	// Blocking keeps it out of the background.
	Blocking bool
	// Skills names the skills that are loaded before its first request.
	Skills []string
	// Color is one of blue, green, teal, purple, pink, orange, yellow and red.
	Color   string
	BuiltIn bool
	// Unlisted keeps it out of a model's choice unless a request matches it. It still runs by name.
	Unlisted bool

	// Written is what its file says, before overrides, roles and templates.
	Written  Keys
	Override Override
	Disabled bool

	Source Source
	Path   string // empty for a built-in
	Line   int
	// Plugin is the id of the plugin that it comes with, or empty.
	Plugin string
	// InProject is set if the project's own files define it, so that what it starts or contacts needs the user's trust.
	InProject bool
	// Notes says what in the definition was ignored or read differently than written.
	Notes []string
	// Unmapped lists the tools that it names and Drover does not have.
	Unmapped []string
	// Hides lists where the same name is defined with lower precedence.
	Hides []Origin

	// rank is its place in the order of precedence.
	rank int
}

// IsUsers reports whether the user wrote or installed it as their own, and not a project or a plugin.
func (d Definition) IsUsers() bool { return !d.InProject && d.Source != FromPlugin }

// ServerNames names the agent's own MCP servers.
func (d Definition) ServerNames() []string {
	names := make([]string, len(d.MCP.Own))
	for i, server := range d.MCP.Own {
		names[i] = server.Name
	}
	return names
}

// External is another program that does an agent's work, such as codex.
type External struct {
	ID      string            `json:"id"`
	Options map[string]string `json:"options,omitempty"`
}

// Override is what the user's settings change about an agent. An empty field changes nothing.
type Override struct {
	Enabled *bool  `json:"enabled,omitempty"`
	Model   string `json:"model,omitempty" doc:"Models or roles with commas between them, or inherit."`
	Prewalk string `json:"prewalk,omitempty" doc:"on, off, or a model or role."`
	Advisor string `json:"advisor,omitempty" doc:"on, off, or a model or role."`
	// Tools is nil where the agent's own list holds.
	Tools    *[]string `json:"tools,omitempty" doc:"Replaces the agent's own list."`
	MaxTurns int       `json:"max_turns,omitempty"`
}

// Source is a place that definitions come from.
type Source string

// The sources, in order of precedence.
const (
	FromProject     Source = "project"
	FromProjectOmp  Source = "project-omp"
	FromProxyAI     Source = "proxyai"
	FromHome        Source = "home"
	FromSettings    Source = "settings"
	FromOmp         Source = "omp"
	FromOllamaAgent Source = "ollama-agent"
	FromPlugin      Source = "plugin"
	FromDrover      Source = "built-in"
)

// Editable reports whether the source's definitions are Markdown files that Drover may write.
func (s Source) Editable() bool { return s == FromProject || s == FromHome }

// Origin is where a definition is written.
type Origin struct {
	Source Source `json:"source" enum:"project,project-omp,proxyai,home,settings,omp,ollama-agent,plugin,built-in"`
	Path   string `json:"path" doc:"Empty for a built-in agent."`
}

// Broken is a definition that did not load.
type Broken struct {
	document.Flaw
	Source Source `json:"source" enum:"project,project-omp,proxyai,home,settings,omp,ollama-agent,plugin,built-in"`
	Name   string `json:"name" doc:"The agent that it was meant to define, or empty."`
}

// KeyFlaw is something wrong in the text of a definition.
type KeyFlaw struct {
	Line   int    `json:"line"`
	Key    string `json:"key" doc:"The field of Keys that it concerns, by its JSON name, or empty for the text as a whole."`
	Reason string `json:"reason"`
}
