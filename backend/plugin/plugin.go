// Package plugin finds the folders that bring agents, skills, workflows and MCP servers: Drover's own, and those that
// Claude Code and omp have installed. It runs none of a plugin's code.
package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Source says who installed a plugin.
type Source string

// The sources. Only Drover's own plugins are on until the user says otherwise.
const (
	FromDrover       Source = "drover"
	FromOmpExtension Source = "omp-extension"
	FromOmpProfile   Source = "omp-profile"
	FromOmp          Source = "omp"
	FromClaude       Source = "claude"
)

// Plugin is a plugin's folder. Each of its paths exists and lies inside it.
type Plugin struct {
	// ID names it in the settings. That of a project's plugin holds the project, so that a cloned repository cannot
	// pass for a plugin that the user has switched on.
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Version     string `json:"version"`
	Source      Source `json:"source" enum:"drover,claude,omp,omp-extension,omp-profile"`
	Root        string `json:"root"`
	Enabled     bool   `json:"enabled"`
	InProject   bool   `json:"in_project" doc:"Set if the project's own files name it."`
	// AgentPaths holds folders and single files.
	AgentPaths      []string `json:"-"`
	SkillFolders    []string `json:"-"`
	WorkflowFolders []string `json:"-"`
	// MCPFiles are JSON files with an mcpServers map, or with the servers at their top.
	MCPFiles []string `json:"-"`
}

// Installed is the plugins that a workspace could use.
type Installed struct {
	// Plugins are in order of precedence.
	Plugins  []Plugin
	Problems []document.Flaw
	// Consulted lists the files and folders whose change could change the list. They need not exist.
	Consulted []string
}

// Find lists every plugin, switched on or not. One with nothing that Drover can use is left out.
func Find(home, workspace string) Installed { return find(home, workspace, false) }

// Enabled lists the plugins that are switched on. It opens no other.
func Enabled(home, workspace string) []Plugin { return find(home, workspace, true).Plugins }

// Switch turns a plugin on or off in the user's settings.
func Switch(home, id string, enabled bool) error {
	return config.SaveAt(home, config.Entry{Path: []string{config.PluginsKey, id}, Value: enabled})
}

func find(home, workspace string, onlyEnabled bool) Installed {
	var s search
	switches := s.read(config.SettingsPath(home)).At(config.PluginsKey)
	s.Problems = nil // broken settings are reported as such
	fields, err := switches.Fields()
	s.report(config.SettingsPath(home), err)

	s.addOwn(filepath.Join(home, "plugins"))
	if len(fields) > 0 || !onlyEnabled {
		s.addOthers(workspace)
	}
	for _, p := range s.found {
		p.Enabled = p.Source == FromDrover && err == nil
		if field, isSet := document.Find(fields, p.ID); isSet && !field.IsEmpty() {
			var err error
			p.Enabled, err = field.Bool()
			s.report(config.SettingsPath(home), err)
		}
		isNew := !slices.ContainsFunc(s.Plugins, func(earlier Plugin) bool { return earlier.ID == p.ID })
		if isNew && (p.Enabled || !onlyEnabled) && s.open(&p) {
			s.Plugins = append(s.Plugins, p)
		}
	}
	return s.Installed
}

var manifests = []string{"plugin.json", ".omp-plugin/plugin.json", ".claude-plugin/plugin.json", "package.json"}

// open fills a plugin in from its folder, and reports whether it has anything to offer.
func (s *search) open(p *Plugin) bool {
	root, err := filepath.EvalSymlinks(p.Root)
	if err != nil {
		s.report(p.Root, document.Flawf(0, "The folder of the plugin %s is missing. Install the plugin again.", p.Name))
		return false
	}
	p.Root, s.Consulted = root, append(s.Consulted, root)
	manifest, manifestPath := document.Text("", 0, ""), ""
	if paths := p.paths(manifests...); len(paths) > 0 {
		manifestPath = paths[0]
		if manifest, err = document.ReadTree(manifestPath); err != nil {
			s.report(manifestPath, err)
			return false
		}
	}
	p.Name = cmp.Or(text(manifest.At("name")), p.Name)
	p.Description, p.Version = text(manifest.At("description")), cmp.Or(text(manifest.At("version")), p.Version)
	named := func(key string, usual ...string) []string {
		for _, item := range manifest.At(key).Items() {
			if name := text(item); name != "" && len(p.paths(name)) == 0 {
				s.report(manifestPath, document.Flawf(item.Line, "%.200s is not inside the plugin's folder. Correct the path.", name))
			} else if name != "" {
				usual = append(usual, name)
			}
		}
		return p.paths(usual...)
	}
	p.AgentPaths, p.SkillFolders, p.WorkflowFolders = named("agents", "agents"), named("skills", "skills"), named("workflows", "workflows")
	p.MCPFiles = named("mcpServers", "mcp.json", ".mcp.json")
	if manifest.At("mcpServers").IsMap() {
		p.MCPFiles = append(p.MCPFiles, manifestPath)
	}
	if len(p.AgentPaths)+len(p.SkillFolders)+len(p.WorkflowFolders)+len(p.MCPFiles) > 0 {
		return true
	}
	if p.Source == FromDrover {
		s.report(root, document.Flawf(0, "This plugin is empty. Give it an agents, skills or workflows folder, or an mcp.json."))
	}
	return false
}

// paths keeps the names that exist inside the plugin, but for those within an earlier one.
func (p *Plugin) paths(names ...string) []string {
	var paths []string
	for _, name := range names {
		path := p.Expand(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Root, path)
		}
		path = filepath.Clean(path)
		isCovered := slices.ContainsFunc(paths, func(earlier string) bool {
			return strings.HasPrefix(path+string(os.PathSeparator), earlier+string(os.PathSeparator))
		})
		if !isCovered && (config.Project{Root: p.Root}).Holds(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Expand replaces the variables by which a plugin names its own folder.
func (p *Plugin) Expand(text string) string {
	if !strings.Contains(text, "PLUGIN_ROOT}") {
		return text
	}
	return strings.NewReplacer("${CLAUDE_PLUGIN_ROOT}", p.Root, "${OMP_PLUGIN_ROOT}", p.Root, "${PLUGIN_ROOT}", p.Root).Replace(text)
}

// text is empty for a value of another shape.
func text(f document.Field) string {
	value, _ := f.Text()
	return value
}
