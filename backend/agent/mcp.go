package agent

import (
	"path"
	"slices"
	"strings"

	"drover/backend/config/document"
)

// UsesServer reports whether the agent may call any tool of a server, so that no other server need be started.
func (d Definition) UsesServer(server string) bool {
	if len(d.MCPServers) > 0 {
		return slices.ContainsFunc(d.MCPServers, func(own Server) bool { return own.Name == server }) && !matchesMCP(d.DeniedMCP, server, "")
	}
	return !matchesMCP(d.DeniedMCP, server, "") && slices.ContainsFunc(d.MCPTools, func(pattern string) bool {
		start, _, hasWildcard := strings.Cut(mcpKey(pattern), "*")
		name := mcpKey(mcpPrefix+server) + "_"
		return strings.HasPrefix(start+"_", name) || hasWildcard && strings.HasPrefix(name, start)
	})
}

// AllowsMCP reports whether the agent may call a tool of a server. Its own servers count as granted.
func (d Definition) AllowsMCP(server, tool string) bool {
	return d.UsesServer(server) && !matchesMCP(d.DeniedMCP, server, tool) && (len(d.MCPServers) > 0 || matchesMCP(d.MCPTools, server, tool))
}

// matchesMCP accepts mcp__SERVER, mcp__SERVER__TOOL and omp's mcp__SERVER_TOOL, with * for any text.
func matchesMCP(patterns []string, server, tool string) bool {
	whole := mcpKey(mcpPrefix + server)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = mcpKey(pattern)
		matches, _ := path.Match(pattern, whole+"__"+mcpKey(tool)) // mcpKey leaves no syntax but *
		return matches || pattern == whole || tool != "" && pattern == whole+"_"+mcpKey(tool)
	})
}

var mcpSpelling = strings.NewReplacer("/", "-", "?", "-", "[", "-", `\`, "-", " ", "-")

func mcpKey(name string) string { return mcpSpelling.Replace(strings.ToLower(name)) }

// ServerNames names the agent's own MCP servers.
func (d Definition) ServerNames() []string {
	names := make([]string, len(d.MCPServers))
	for i, server := range d.MCPServers {
		names[i] = server.Name
	}
	return names
}

// readServers takes a list of servers, a list of names, or a map by name.
func (d *draft) readServers(f document.Field) error {
	servers := &d.Written.MCPServers
	for _, item := range f.Items() {
		if !item.IsMap() {
			names, err := words(item)
			if err != nil {
				return err
			}
			for _, name := range names {
				*servers = append(*servers, Server{Name: name})
			}
			continue
		}
		entries, err := item.Fields()
		if err != nil {
			return err
		}
		if name, found := document.Find(entries, "name"); found && !name.IsEmpty() && !name.IsMap() {
			item.Key = name.Node.Value
			entries = []document.Field{item}
		}
		for _, entry := range entries {
			if !entry.IsMap() {
				return document.Flawf(item.Line, "This MCP server has no name. Add one.")
			}
			if err := d.readServer(entry); err != nil {
				return err
			}
		}
	}
	if len(*servers) > maxServers || slices.ContainsFunc(*servers, func(s Server) bool { return len(s.Name) > maxNameBytes }) {
		return f.Expected("at most 20 servers with short names")
	}
	for i, server := range *servers {
		if slices.ContainsFunc((*servers)[:i], func(earlier Server) bool { return earlier.Name == server.Name }) {
			return document.Flawf(f.Line, "Two MCP servers are named %s. Rename one of them.", server.Name)
		}
	}
	return nil
}

func (d *draft) readServer(entry document.Field) error {
	server := Server{Name: strings.TrimSpace(entry.Key)}
	fields, err := entry.Fields()
	for _, field := range fields {
		switch document.Fold(field.Key) {
		case "name":
		case "command":
			server.Command, err = field.Text()
		case "args":
			server.Args, err = texts(field)
		case "env":
			server.Env, err = textMap(field)
		case "cwd":
			server.Cwd, err = field.Text()
		case "url":
			server.URL, err = field.Text()
		case "type", "transport":
			server.Transport, err = field.Text()
		case "headers":
			server.Headers, err = textMap(field)
		case "tools":
			err = d.limitServer(server.Name, field)
		default:
			d.notef("Drover does not use the key %s of the MCP server %s.", field.Key, server.Name)
		}
		if err != nil {
			return err
		}
	}
	if isEmpty := server.Command == "" && server.URL == ""; isEmpty && len(server.Args)+len(server.Env)+len(server.Headers) > 0 {
		return document.Flawf(entry.Line, "The MCP server %s has no command or url. Add one.", server.Name)
	}
	d.Written.MCPServers = append(d.Written.MCPServers, server)
	return err
}

// limitServer withholds a server that Copilot's format limits to some tools, since a server of one's own is granted whole.
func (d *draft) limitServer(server string, f document.Field) error {
	tools, err := texts(f)
	if !slices.Contains(tools, "*") {
		d.rights.denied = append(d.rights.denied, mcpPrefix+server)
		d.notef("The MCP server %s is withheld, because it lists only some of its tools. Name the others in disallowed_tools instead.", server)
	}
	return err
}
