package api

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/config/document"
	"drover/backend/feed"
	"drover/backend/plugin"
	"drover/backend/skill"
)

// Plugins is the plugins that a workspace could use.
type Plugins struct {
	Plugins  []InstalledPlugin `json:"plugins" doc:"In order of precedence."`
	Problems []document.Flaw   `json:"problems"`
}

// InstalledPlugin is a plugin with a count of what it brings.
type InstalledPlugin struct {
	plugin.Plugin
	Agents    int  `json:"agents"`
	Skills    int  `json:"skills"`
	Workflows int  `json:"workflows"`
	MCP       bool `json:"mcp" doc:"Set if it brings MCP servers, which are programs."`
}

// PluginChange switches a plugin.
type PluginChange struct {
	Workspace string `json:"workspace,omitempty"`
	ID        string `json:"id"`
	Enabled   bool   `json:"enabled"`
}

// Skills is the skills that a workspace can use.
type Skills skill.Installed

func (s Services) registerPlugins(api huma.API) {
	route(api, http.MethodGet, "/plugins", "List the installed plugins", func(_ context.Context, in *inWorkspace) (Plugins, error) {
		installed := plugin.Find(s.Home, in.Workspace)
		listing := Plugins{[]InstalledPlugin{}, append([]document.Flaw{}, installed.Problems...)}
		for _, p := range installed.Plugins {
			listing.Plugins = append(listing.Plugins,
				InstalledPlugin{p, countIn(p.AgentPaths), countIn(p.SkillFolders), countIn(p.WorkflowFolders), len(p.MCPFiles) > 0})
		}
		return listing, nil
	})
	action(api, http.MethodPut, "/plugins", "Switch a plugin on or off", func(_ context.Context, in *struct{ Body PluginChange }) error {
		if !slices.ContainsFunc(plugin.Find(s.Home, in.Body.Workspace).Plugins, func(p plugin.Plugin) bool { return p.ID == in.Body.ID }) {
			return huma.Error404NotFound(fmt.Sprintf("There is no plugin %.200q. `drover agents plugins` lists the ones that are installed.", in.Body.ID))
		}
		defer s.Feed.Publish(feed.Agents, feed.Servers, feed.Workflows)
		return plugin.Switch(s.Home, in.Body.ID, in.Body.Enabled)
	})
	route(api, http.MethodGet, "/skills", "List a workspace's skills", func(_ context.Context, in *inWorkspace) (Skills, error) {
		return Skills(skill.Load(s.Home, in.Workspace)), nil
	})
}

// countIn counts what folders hold without reading any of it, since the plugin may be switched off. A file counts as one.
func countIn(paths []string) (count int) {
	for _, path := range paths {
		children, err := os.ReadDir(path)
		if err != nil || slices.ContainsFunc(children, func(child os.DirEntry) bool { return child.Name() == "SKILL.md" }) {
			count++
			continue
		}
		for _, child := range children {
			if !strings.HasPrefix(child.Name(), ".") && !strings.EqualFold(child.Name(), "README.md") {
				count++
			}
		}
	}
	return count
}
