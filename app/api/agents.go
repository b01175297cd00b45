package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

// Agents is what a workspace can delegate to.
type Agents struct {
	Agents   []Agent         `json:"agents" doc:"In order of precedence."`
	Problems []agent.Broken  `json:"problems"`
	Warnings []document.Flaw `json:"warnings" doc:"What was ignored in the settings."`
	Enabled  bool            `json:"enabled" doc:"False when subagents are turned off in the settings."`
	// The folders are where a new definition goes.
	ProjectFolder string `json:"project_folder" doc:"Empty without a workspace. It may not exist yet."`
	HomeFolder    string `json:"home_folder"`
}

// Agent is a subagent's definition, with what it inherits filled in from the settings.
type Agent struct {
	Name          string         `json:"name"`
	Description   string         `json:"description"`
	Color         string         `json:"color" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Model         string         `json:"model" doc:"Empty when it inherits and no default model is set."`
	ContextWindow config.Window  `json:"context_window" doc:"Tokens; 0 lets the engine pick, and -1 is max."`
	Effort        llm.Effort     `json:"effort" enum:"off,low,medium,high"`
	Temperature   *float64       `json:"temperature,omitempty"`
	Inherited     Inherited      `json:"inherited"`
	Tools         []string       `json:"tools"`
	MaxTurns      int            `json:"max_turns"`
	MCPServers    []string       `json:"mcp_servers"`
	Instructions  string         `json:"instructions"`
	Notes         []string       `json:"notes" doc:"What was ignored, or read differently than written."`
	Hides         []agent.Origin `json:"hides" doc:"Definitions of the same name that this one replaces."`
	agent.Origin
}

// Inherited marks the values that an agent takes from the lead.
type Inherited struct {
	Model         bool `json:"model"`
	ContextWindow bool `json:"context_window"`
	Effort        bool `json:"effort"`
	Temperature   bool `json:"temperature"`
}

func (s Services) registerAgents(api huma.API) {
	route(api, http.MethodGet, "/agents", "List a workspace's subagents and the definitions that did not load",
		func(_ context.Context, in *struct {
			Workspace string `query:"workspace" doc:"Without one, no project's agents are listed."`
		}) (Agents, error) {
			return listAgents(s.Home, in.Workspace), nil
		})
}

// listAgents reads every definition afresh. Broken settings are listed among the problems.
func listAgents(home, workspace string) Agents {
	settings, err := config.Load(home)
	registry := agent.Load(home, workspace, settings)
	listing := Agents{
		Agents:     []Agent{},
		Problems:   append([]agent.Broken{}, registry.Broken...),
		Warnings:   append([]document.Flaw{}, settings.Warnings...),
		Enabled:    settings.Delegation.Enabled || err != nil, // broken settings are reported as such, not as a choice
		HomeFolder: agent.HomeFolder(home),
	}
	if workspace != "" {
		listing.ProjectFolder = agent.ProjectFolder(home, workspace)
	}
	if err != nil {
		problem := document.In(config.SettingsPath(home), err)
		if !slices.ContainsFunc(listing.Problems, func(b agent.Broken) bool { return b.Flaw == problem }) {
			listing.Problems = append(listing.Problems, agent.Broken{Flaw: problem, Source: agent.FromSettings})
		}
	}
	for _, definition := range registry.Agents {
		listing.Agents = append(listing.Agents, describeAgent(definition, settings.Model))
	}
	return listing
}

func describeAgent(d agent.Definition, lead config.Model) Agent {
	return Agent{
		Name:          d.Name,
		Description:   d.Description,
		Color:         d.Color,
		Model:         cmp.Or(d.Model, lead.Name),
		ContextWindow: cmp.Or(d.ContextWindow, lead.ContextWindow),
		Effort:        cmp.Or(d.Effort, lead.Effort),
		Temperature:   cmp.Or(d.Temperature, lead.Sampling.Temperature),
		Inherited: Inherited{
			Model: d.Model == "", ContextWindow: d.ContextWindow == 0, Effort: d.Effort == "", Temperature: d.Temperature == nil,
		},
		Tools:        append([]string{}, d.Tools...),
		MaxTurns:     d.MaxTurns,
		MCPServers:   append([]string{}, d.MCPServers...),
		Instructions: d.Instructions,
		Notes:        append([]string{}, d.Notes...),
		Hides:        append([]agent.Origin{}, d.Hides...),
		Origin:       agent.Origin{Source: d.Source, Path: d.Path},
	}
}
