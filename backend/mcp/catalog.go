package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcpconfig"
	"drover/backend/plugin"
)

const fileName = "mcp.json"

// Source is a place that entries come from.
type Source string

// The sources of global servers, in order of precedence, and that of an agent's own.
const (
	FromProject     Source = "project"
	FromHome        Source = "home"
	FromOllamaAgent Source = "ollama-agent"
	FromPlugin      Source = "plugin"
	FromAgent       Source = "agent"
)

// catalog is the global servers of a workspace. Of two with one name, the first counts.
type catalog struct {
	entries []Found
	flaws   []document.Flaw
}

// Found is an entry with where it was found.
type Found struct {
	mcpconfig.Server
	Source Source
	agents []string
	hidden bool
}

// catalog reads every file afresh.
func (m *Manager) catalog(workspace string) catalog {
	var c catalog
	if project, found := config.FindProject(m.options.Home, workspace); found {
		if path := filepath.Join(project.Folder, fileName); config.IsProjectFile(project.Root, path) {
			c.read(FromProject, mcpconfig.Server{Path: path, FromProject: true})
		} else if _, err := os.Lstat(path); err == nil {
			c.flaws = append(c.flaws, document.In(path, document.Flawf(0, "This is a link, which Drover does not follow in a project. Put the file itself here.")))
		}
	}
	c.read(FromHome, mcpconfig.Server{Path: filepath.Join(m.options.Home, fileName)})
	if settings := config.OllamaAgentPath(); settings != "" {
		c.read(FromOllamaAgent, mcpconfig.Server{Path: filepath.Join(filepath.Dir(settings), fileName)})
	}
	for _, p := range plugin.Enabled(m.options.Home, workspace) {
		for _, path := range p.MCPFiles {
			c.read(FromPlugin, mcpconfig.Server{Path: path, FromProject: p.InProject, PluginRoot: p.Root})
		}
	}
	return c
}

func (c *catalog) read(source Source, place mcpconfig.Server) {
	text, err := document.ReadOptional(place.Path)
	servers, flaws := mcpconfig.ParseFile(text)
	if err != nil {
		flaws = []error{err}
	}
	for _, flaw := range flaws {
		c.flaws = append(c.flaws, document.In(place.Path, flaw))
	}
	for _, server := range servers {
		server.Path, server.FromProject, server.PluginRoot = place.Path, place.FromProject, place.PluginRoot
		hidden := slices.ContainsFunc(c.entries, func(earlier Found) bool { return earlier.SameName(server) })
		c.entries = append(c.entries, Found{Server: server, Source: source, hidden: hidden})
	}
}

// resolve lists the entries that an agent's access is about.
func (c catalog) resolve(access mcpconfig.Access) (entries []mcpconfig.Server, problems []string) {
	include := func(server mcpconfig.Server) {
		named, found := c.named(server)
		if !found {
			problems = append(problems, fmt.Sprintf("There is no MCP server called %s. Add it on the Tools page.", server.Name))
		} else if !slices.ContainsFunc(entries, named.SameName) {
			entries = append(entries, named)
		}
	}
	for _, own := range access.Own {
		include(own)
	}
	if len(access.Own) == 0 {
		for _, flaw := range c.flaws {
			problems = append(problems, flaw.Error())
		}
		for _, global := range c.entries {
			include(global.Server)
		}
	}
	for _, pattern := range access.Allowed {
		wanted := mcpconfig.Server{Name: mcpconfig.ServerOf(pattern)}
		switch isNamed := func(s mcpconfig.Server) bool { return mcpconfig.Names(pattern, s.Name) }; {
		case !mcpconfig.Names(pattern, wanted.Name) || slices.ContainsFunc(entries, isNamed) || slices.ContainsFunc(access.Own, isNamed):
		case len(access.Own) > 0:
			problems = append(problems, fmt.Sprintf("This agent has only its own MCP servers. To give it %s too, add that to its mcp_servers.", wanted.Name))
		default:
			include(wanted)
		}
	}
	return entries, slices.Compact(problems)
}

// named finds what a reference stands for. A ready entry that the user has not added needs approval, as a project's does.
func (c catalog) named(server mcpconfig.Server) (mcpconfig.Server, bool) {
	if !server.IsReference() {
		return server, true
	}
	if at := slices.IndexFunc(c.entries, func(global Found) bool { return global.SameName(server) }); at >= 0 {
		return c.entries[at].Server, true
	}
	for _, ready := range readyEntries {
		if entry := (mcpconfig.Server{Name: ready.Name, Entry: ready.Entry, FromProject: true}); entry.SameName(server) {
			return entry, true
		}
	}
	return server, false
}
