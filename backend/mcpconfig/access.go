package mcpconfig

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config/document"
)

// Prefix starts the name of every MCP tool.
const Prefix = "mcp__"

// Trust and a server's name after it are what --allow takes to approve a project's entry for one run.
const Trust = "trust:"

// Everything is the pattern that matches every MCP tool.
const Everything = Prefix + "*"

// Access says which MCP tools an agent may call. The zero value allows none.
type Access struct {
	// Own is the agent's mcp_servers. They replace the global ones and count as granted.
	Own []Server
	// Allowed and Denied hold patterns. A denial always wins.
	Allowed, Denied []string
}

// Global is the access of an agent with no list of tools and no servers of its own.
func Global() Access { return Access{Allowed: []string{Everything}} }

// readyNames gives the pattern for each folded name that other products have for a ready entry's tools.
var readyNames = map[string]string{
	"mcp":              Everything,
	"github":           Prefix + "github",
	"browser":          Prefix + "browser",
	"resolvelibraryid": Prefix + "context7__resolve*",
	"getlibrarydocs":   Prefix + "context7__*docs",
}

// Pattern reads a name in a list of tools. It is empty for one that has nothing to do with MCP.
func Pattern(name string) string {
	if len(name) > len(Prefix) && strings.EqualFold(name[:len(Prefix)], Prefix) {
		return Prefix + name[len(Prefix):]
	}
	return readyNames[document.Fold(name)]
}

var unfit = regexp.MustCompile(`[^\w-]`)

// ToolName is what a model calls a server's tool.
func ToolName(server, tool string) string {
	return Prefix + unfit.ReplaceAllString(server+"__"+tool, "_")
}

// Matches reports whether a pattern covers a tool, given by its ToolName. A server's name alone covers all its tools.
func Matches(pattern, name string) bool {
	pattern, name = plain(pattern), plain(name)
	server, tool, _ := strings.Cut(strings.TrimPrefix(name, Prefix), "__")
	return strings.HasPrefix(name, Prefix) && slices.ContainsFunc([]string{name, Prefix + server, Prefix + server + "_" + tool}, func(spelling string) bool {
		matches, _ := path.Match(pattern, spelling) // plain leaves no malformed pattern
		return matches
	})
}

var notPlain = regexp.MustCompile(`[^\w*]`)

func plain(name string) string { return notPlain.ReplaceAllString(strings.ToLower(name), "_") }

// Names reports whether a pattern is about this server in particular.
func Names(pattern, server string) bool {
	if strings.Contains(server, "*") {
		return false
	}
	rest, found := strings.CutPrefix(plain(pattern), Prefix+plain(server))
	return found && (rest == "" || rest[0] == '_')
}

// ServerOf is the server's name in a pattern or in a tool's name.
func ServerOf(pattern string) string {
	server, _, _ := strings.Cut(strings.TrimPrefix(pattern, Prefix), "__")
	return server
}

// Reaches reports whether any tool of a server could be allowed, which is known without starting it.
func (a Access) Reaches(server string) bool {
	whole := func(pattern string) bool { return Matches(pattern, ToolName(server, "")) }
	part := func(pattern string) bool {
		return Names(pattern, server) || Matches(Prefix+ServerOf(pattern), ToolName(server, ""))
	}
	return !slices.ContainsFunc(a.Denied, whole) && (len(a.Own) > 0 || slices.ContainsFunc(a.Allowed, part))
}

// Permits reports whether a tool may be called. A list that names tools of the agent's own server narrows it to those.
func (a Access) Permits(server, tool string) bool {
	covers := func(pattern string) bool { return Matches(pattern, ToolName(server, tool)) }
	narrowed := len(a.Own) == 0 || slices.ContainsFunc(a.Allowed, func(pattern string) bool { return Names(pattern, server) })
	return !slices.ContainsFunc(a.Denied, covers) && (!narrowed || slices.ContainsFunc(a.Allowed, covers))
}

// Dedicates reports whether the agent was given this server in particular, and not as one of all.
func (a Access) Dedicates(server string) bool {
	return len(a.Own) > 0 || slices.ContainsFunc(a.Allowed, func(pattern string) bool { return Names(pattern, server) })
}
