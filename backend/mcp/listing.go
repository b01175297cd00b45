package mcp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"drover/backend/agent"
	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/secret"
)

// ServerListing is the MCP servers of a workspace. It holds no secret.
type ServerListing struct {
	Servers []ListedServer  `json:"servers"`
	Ready   []ReadyServer   `json:"ready" doc:"The ready entries that have not been added."`
	Flaws   []document.Flaw `json:"flaws"`
}

// ListedServer is a server with all that is known of it.
type ListedServer struct {
	ID        string           `json:"id"`
	Name      string           `json:"name"`
	Source    Source           `json:"source" enum:"project,home,ollama-agent,plugin,agent"`
	Path      string           `json:"path" doc:"Empty for a ready entry that an agent names."`
	Agents    []string         `json:"agents,omitempty" doc:"For an agent's own server, whose it is."`
	Entry     mcpconfig.Entry  `json:"entry"`
	Summary   string           `json:"summary" doc:"The whole entry in a few lines."`
	Enabled   bool             `json:"enabled"`
	State     string           `json:"state" enum:"idle,starting,running,failed,unapproved,hidden"`
	Problem   string           `json:"problem,omitempty"`
	Variables []ServerVariable `json:"variables,omitempty"`
	Marked    bool             `json:"marked" doc:"Until then, reading is only a suggestion."`
	Tools     []ServerTool     `json:"tools" doc:"Empty until it has run once."`
	Tokens    int              `json:"tokens" doc:"An estimate of what its enabled tools add to a request."`
	Log       []string         `json:"log,omitempty"`
}

// ServerVariable is a variable that an entry refers to.
type ServerVariable struct {
	Name   string        `json:"name"`
	Source secret.Source `json:"source" enum:"unset,environment,keychain"`
}

// ServerTool is one tool of a server.
type ServerTool struct {
	Name        string `json:"name"`
	FullName    string `json:"full_name" doc:"As a list of tools takes it."`
	Description string `json:"description"`
	Tokens      int    `json:"tokens"`
	Enabled     bool   `json:"enabled"`
	Reading     bool   `json:"reading"`
}

// Scope is a workspace, which may be empty, with its agents and its standing approvals.
type Scope struct {
	Workspace string
	Agents    []agent.Definition
	Approved  func(policy.Effect) bool
}

// ID tells an entry from all others, and changes with it.
func (f Found) ID() string { return mcpconfig.Digest(f.Path, f.Fingerprint()) }

// survey is the catalog with the agents' own servers after it.
func (m *Manager) survey(scope Scope) catalog {
	global := m.catalog(scope.Workspace)
	all := catalog{slices.Clone(global.entries), global.flaws}
	for _, definition := range scope.Agents {
		entries, _ := global.resolve(definition.MCP)
		for _, entry := range entries {
			own := Found{Server: entry, Source: FromAgent, agents: []string{definition.Name}}
			if at := slices.IndexFunc(all.entries, func(f Found) bool { return f.ID() == own.ID() }); at < 0 {
				all.entries = append(all.entries, own)
			} else if all.entries[at].Source == FromAgent {
				all.entries[at].agents = append(all.entries[at].agents, definition.Name)
			}
		}
	}
	return all
}

// Find returns the entry that a listing gave this id.
func (m *Manager) Find(scope Scope, id string) (Found, bool) {
	for _, entry := range m.survey(scope).entries {
		if entry.ID() == id {
			return entry, true
		}
	}
	return Found{}, false
}

// List reads every entry afresh, and starts nothing.
func (m *Manager) List(scope Scope) ServerListing {
	all := m.survey(scope)
	listing := ServerListing{Servers: []ListedServer{}, Flaws: append([]document.Flaw{}, all.flaws...)}
	if err := m.book.problem(); err != nil {
		listing.Flaws = append(listing.Flaws, document.Flaw{Path: filepath.Join(m.options.Home, choicesFile), Reason: err.Error()})
	}
	for _, entry := range all.entries {
		listing.Servers = append(listing.Servers, m.show(entry, scope))
	}
	listing.Ready = slices.DeleteFunc(slices.Clone(readyEntries), func(ready ReadyServer) bool {
		return slices.ContainsFunc(all.entries, func(f Found) bool { return f.Source != FromAgent && f.SameName(mcpconfig.Server{Name: ready.Name}) })
	})
	return listing
}

func (m *Manager) show(entry Found, scope Scope) ListedServer {
	shown := ListedServer{
		ID: entry.ID(), Name: entry.Name, Source: entry.Source, Path: entry.Path, Agents: entry.agents, Entry: entry.Masked(),
		Summary: entry.Describe(), Enabled: m.book.enabled(entry.Server), State: "idle", Variables: variablesOf(entry.Server), Tools: []ServerTool{},
	}
	for _, running := range m.instancesOf(entry.Server) {
		shown.State, shown.Problem = running.state()
		shown.Log = running.log.all()
	}
	switch _, err := prepare(entry.Server, scope.Workspace, nil); {
	case entry.hidden:
		shown.State = "hidden"
	case entry.FromProject && !scope.Approved(Approval(entry.Server)):
		shown.State = "unapproved"
	case err != nil && shown.State != "running":
		shown.State, shown.Problem = "failed", err.Error()
	}
	fingerprint := entry.Fingerprint()
	for _, t := range m.book.remembered(fingerprint) {
		if !entry.Offers(t.Name) {
			continue
		}
		spec := t.spec(entry.Server)
		listed := ServerTool{Name: t.Name, FullName: spec.Name, Description: t.summary(), Enabled: m.book.toolEnabled(entry.Server, t.Name)}
		listed.Tokens = prompt.Size(nil, []llm.ToolSpec{spec, spec}) - prompt.Size(nil, []llm.ToolSpec{spec}) // without what all tools share
		listed.Reading, shown.Marked = m.book.reads(fingerprint, t.definition)
		if shown.Tools = append(shown.Tools, listed); listed.Enabled {
			shown.Tokens += listed.Tokens
		}
	}
	return shown
}

func variablesOf(entry mcpconfig.Server) []ServerVariable {
	var variables []ServerVariable
	entry.Map(func(text string) string {
		for _, name := range secret.Names(text) {
			if _, isSupplied := supplied(name, entry, ""); !isSupplied && !slices.ContainsFunc(variables, func(v ServerVariable) bool { return v.Name == name }) {
				variables = append(variables, ServerVariable{name, secret.Where(nil, name)})
			}
		}
		return text
	})
	return variables
}

func (i *instance) state() (state, problem string) {
	switch c := i.latest(); {
	case c == nil || errors.Is(context.Cause(c.life), errStopped):
		return "idle", ""
	case c.life.Err() != nil:
		return "failed", c.explain().Error()
	case isClosed(c.ready):
		return "running", ""
	}
	return "starting", ""
}
