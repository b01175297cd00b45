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
	"drover/backend/feed"
	"drover/backend/llm"
)

// Agents is what a workspace can delegate to.
type Agents struct {
	Agents   []Agent          `json:"agents" doc:"In order of precedence, with the disabled ones."`
	Problems []agent.Broken   `json:"problems"`
	Warnings []document.Flaw  `json:"warnings" doc:"What was ignored in the settings."`
	Enabled  bool             `json:"enabled" doc:"False when subagents are turned off in the settings."`
	Tools    []agent.ToolInfo `json:"tools" doc:"The built-in tools that an agent can list."`
	Offer    *agent.Offer     `json:"offer,omitempty" doc:"Claude Code agents in the workspace that are not imported yet."`
	// The folders are where a new definition goes.
	ProjectFolder string `json:"project_folder" doc:"Empty without a workspace. It may not exist yet."`
	HomeFolder    string `json:"home_folder"`
}

// Agent is a subagent's definition, with overrides applied and what it inherits filled in from the settings.
type Agent struct {
	Name          string         `json:"name"`
	Description   string         `json:"description"`
	Enabled       bool           `json:"enabled"`
	Color         string         `json:"color" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Model         string         `json:"model" doc:"Its first choice. Empty when it inherits and no default model is set."`
	Fallbacks     []string       `json:"fallbacks" doc:"The models that are tried next."`
	ContextWindow config.Window  `json:"context_window" doc:"Tokens; 0 lets the engine pick, and -1 is max."`
	Effort        llm.Effort     `json:"effort" enum:"off,low,medium,high"`
	Temperature   *float64       `json:"temperature,omitempty"`
	Inherited     Inherited      `json:"inherited"`
	Override      agent.Override `json:"override"`
	Tools         []string       `json:"tools" doc:"The built-in tools that it may call."`
	MCPTools      []string       `json:"mcp_tools" doc:"Patterns for the tools of global MCP servers that it may call."`
	Unmapped      []string       `json:"unmapped" doc:"The tools that it names and Drover does not have."`
	Spawns        []string       `json:"spawns" doc:"The agents that it may delegate to, or *."`
	MaxTurns      int            `json:"max_turns"`
	MCPServers    []string       `json:"mcp_servers"`
	Examples      []string       `json:"examples" doc:"Sample requests."`
	Instructions  string         `json:"instructions" doc:"With any template rendered."`
	Notes         []string       `json:"notes" doc:"What was ignored, or read differently than written."`
	Hides         []agent.Origin `json:"hides" doc:"Definitions of the same name that this one replaces."`
	Editable      bool           `json:"editable" doc:"Set if its file is one of Drover's own."`
	Plugin        string         `json:"plugin" doc:"The id of the plugin that it comes with, or empty."`
	agent.Origin
}

// Inherited marks the values that an agent takes from the lead.
type Inherited struct {
	Model         bool `json:"model"`
	ContextWindow bool `json:"context_window"`
	Effort        bool `json:"effort"`
	Temperature   bool `json:"temperature"`
}

// AgentDefinition is one agent, with what its file says.
type AgentDefinition struct {
	Agent    Agent      `json:"agent"`
	Written  agent.Keys `json:"written"`
	Markdown string     `json:"markdown" doc:"The written keys as one of Drover's own files."`
}

// OverrideChange changes an agent's override. An absent field stays as it is, and an empty one is removed.
type OverrideChange struct {
	Workspace string  `json:"workspace,omitempty"`
	Name      string  `json:"name"`
	Enabled   *bool   `json:"enabled,omitempty"`
	Model     *string `json:"model,omitempty"`
	Prewalk   *string `json:"prewalk,omitempty"`
	Advisor   *string `json:"advisor,omitempty"`
	MaxTurns  *int    `json:"max_turns,omitempty" doc:"0 removes it."`
	// An empty list of tools is an override too, so OwnTools removes it.
	Tools    *[]string `json:"tools,omitempty" doc:"Replaces the agent's own list. An empty one allows no tool."`
	OwnTools bool      `json:"own_tools,omitempty" doc:"Gives the agent its own list of tools again."`
}

type inWorkspace struct {
	Workspace string `query:"workspace" doc:"Without one, nothing of a project's is listed."`
}

func (s Services) registerAgents(api huma.API) {
	route(api, http.MethodGet, "/agents", "List a workspace's subagents and the definitions that did not load",
		func(_ context.Context, in *inWorkspace) (Agents, error) {
			s.Watcher.Watch(in.Workspace)
			return ListAgents(s.Home, in.Workspace), nil
		})
	route(api, http.MethodGet, "/agents/definition", "Show one subagent, even a disabled one",
		func(_ context.Context, in *struct {
			Workspace string `query:"workspace"`
			Name      string `query:"name" required:"true"`
		}) (AgentDefinition, error) {
			d, settings, err := s.definitionOf(in.Workspace, in.Name)
			return AgentDefinition{describeAgent(d, settings.Model), d.Written, d.Written.Markdown()}, err
		})
	action(api, http.MethodPatch, "/agents/override", "Switch a subagent on or off, or change its models, tools or turn limit, without touching its file",
		func(_ context.Context, in *struct{ Body OverrideChange }) error { return s.overrideAgent(in.Body) })
	route(api, http.MethodPost, "/agents/reload", "Read every definition, skill and plugin again, even if its file looks unchanged",
		func(_ context.Context, in *inWorkspace) (Agents, error) {
			agent.Forget()
			defer s.Feed.Publish(feed.Agents)
			return ListAgents(s.Home, in.Workspace), nil
		})
	s.registerImports(api)
	s.registerRoles(api)
	s.registerPlugins(api)
}

// registryOf reads every definition. Broken settings do not stop that, and GET /agents lists them.
func (s Services) registryOf(workspace string) (agent.Registry, config.Settings) {
	settings, _ := config.Load(s.Home)
	return agent.Load(s.Home, workspace, settings), settings
}

func (s Services) definitionOf(workspace, name string) (agent.Definition, config.Settings, error) {
	registry, settings := s.registryOf(workspace)
	definition, err := registry.Lookup(name)
	if err != nil {
		err = huma.Error404NotFound(err.Error())
	}
	return definition, settings, err
}

func (s Services) overrideAgent(change OverrideChange) error {
	definition, _, err := s.definitionOf(change.Workspace, change.Name)
	if err != nil {
		return err
	}
	values := map[string]any{}
	if change.Enabled != nil {
		values["enabled"] = *change.Enabled
	}
	for key, value := range map[string]*string{"model": change.Model, "prewalk": change.Prewalk, "advisor": change.Advisor} {
		if value != nil {
			values[key] = *value
		}
	}
	if turns := change.MaxTurns; turns != nil && *turns == 0 {
		values["max_turns"] = nil
	} else if turns != nil {
		values["max_turns"] = *turns
	}
	if change.OwnTools {
		values["tools"] = nil
	} else if change.Tools != nil {
		values["tools"] = *change.Tools
	}
	defer s.Feed.Publish(feed.Agents)
	return agent.SaveOverride(s.Home, definition.Name, values)
}

// ListAgents needs only files, so it works with no engine. Broken settings are among the problems.
func ListAgents(home, workspace string) Agents {
	settings, err := config.Load(home)
	registry := agent.Load(home, workspace, settings)
	listing := Agents{
		Agents:     []Agent{},
		Problems:   append([]agent.Broken{}, registry.Broken...),
		Warnings:   append(append([]document.Flaw{}, settings.Warnings...), registry.Warnings...),
		Enabled:    settings.Delegation.Enabled || err != nil, // broken settings are reported as such, not as a choice
		Tools:      agent.Catalogue,
		HomeFolder: agent.HomeFolder(home),
	}
	if workspace != "" {
		listing.ProjectFolder, listing.Offer = agent.ProjectFolder(home, workspace), registry.OfferIn(workspace)
	}
	if err != nil {
		problem := document.In(config.SettingsPath(home), err)
		if !slices.ContainsFunc(listing.Problems, func(b agent.Broken) bool { return b.Flaw == problem }) {
			listing.Problems = append(listing.Problems, agent.Broken{Flaw: problem, Source: agent.FromSettings})
		}
	}
	for _, definition := range registry.All() {
		listing.Agents = append(listing.Agents, describeAgent(definition, settings.Model))
	}
	return listing
}

func describeAgent(d agent.Definition, lead config.Model) Agent {
	models := []string{}
	for _, model := range d.Models.Models {
		models = append(models, cmp.Or(model.String(), lead.Name))
	}
	return Agent{
		Name:          d.Name,
		Description:   d.Description,
		Enabled:       !d.Disabled,
		Color:         d.Color,
		Model:         cmp.Or(d.Models.First().String(), lead.Name),
		Fallbacks:     models[min(1, len(models)):],
		ContextWindow: cmp.Or(d.ContextWindow, lead.ContextWindow),
		Effort:        cmp.Or(d.Effort, d.Models.First().Effort, lead.Effort),
		Temperature:   cmp.Or(d.Temperature, lead.Sampling.Temperature),
		Inherited: Inherited{
			Model: d.Models.First().Name == "", ContextWindow: d.ContextWindow == 0,
			Effort: d.Effort == "" && d.Models.First().Effort == "", Temperature: d.Temperature == nil,
		},
		Override:     d.Override,
		Tools:        append([]string{}, d.Tools...),
		MCPTools:     append([]string{}, d.MCP.Allowed...),
		Unmapped:     append([]string{}, d.Unmapped...),
		Spawns:       append([]string{}, d.Spawns...),
		MaxTurns:     d.MaxTurns,
		MCPServers:   d.ServerNames(),
		Examples:     append([]string{}, d.Written.Examples...),
		Instructions: d.Instructions,
		Notes:        append([]string{}, d.Notes...),
		Hides:        append([]agent.Origin{}, d.Hides...),
		Editable:     d.Source.Editable(),
		Plugin:       d.Plugin,
		Origin:       agent.Origin{Source: d.Source, Path: d.Path},
	}
}
