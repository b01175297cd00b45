package mcpconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

const maxServers = 100

var validName = regexp.MustCompile(`^[A-Za-z0-9@][\w .@/-]{0,63}$`)

// Parse reads an agent's mcp_servers: names, entries that have a name, or entries under their names.
func Parse(f document.Field) ([]Server, error) {
	servers, flaws := parseAll(f)
	if len(flaws) > 0 {
		return nil, flaws[0]
	}
	return servers, nil
}

// parseAll keeps the entries that are sound, so that a flaw fails only its own server.
func parseAll(f document.Field) (servers []Server, flaws []error) {
	entries, err := entriesOf(f)
	if err != nil {
		return nil, []error{err}
	}
	if len(entries) > maxServers {
		return nil, []error{document.Flawf(f.Line, "There are more than %d MCP servers here. Remove some.", maxServers)}
	}
	for _, entry := range entries {
		server, err := parseServer(entry)
		if err == nil && slices.ContainsFunc(servers, server.SameName) {
			err = document.Flawf(entry.Line, "There are two MCP servers called %s. Rename one.", server.Name)
		}
		if err != nil {
			flaws = append(flaws, err)
		} else {
			servers = append(servers, server)
		}
	}
	return servers, flaws
}

// SameName reports whether the tools of two servers would have the same names.
func (s Server) SameName(other Server) bool { return plain(s.Name) == plain(other.Name) }

// entriesOf lists the servers as fields whose keys are their names.
func entriesOf(f document.Field) ([]document.Field, error) {
	var entries []document.Field
	for _, item := range f.Items() {
		if !item.IsMap() {
			names, err := item.Text()
			if err != nil {
				return nil, item.Expected("the name of an MCP server, or its entry")
			}
			for name := range strings.SplitSeq(names, ",") {
				entries = append(entries, document.Field{Key: strings.TrimSpace(name), Line: item.Line, Node: &yaml.Node{Kind: yaml.ScalarNode}})
			}
			continue
		}
		fields, err := item.Fields()
		if err != nil {
			return nil, err
		}
		isText := func(key string) bool {
			field, found := document.Find(fields, key)
			return found && !field.IsMap()
		}
		if name, _ := document.Find(fields, "name"); isText("name") && !name.IsEmpty() {
			fields = []document.Field{{Key: strings.TrimSpace(name.Node.Value), Line: item.Line, Node: item.Node}}
		} else if isText("name") || isText("command") || isText("url") {
			return nil, document.Flawf(item.Line, "This MCP server has no name. Add one.")
		}
		entries = append(entries, fields...)
	}
	return entries, nil
}

var transports = map[string]string{"stdio": Stdio, "local": Stdio, "http": HTTP, "streamablehttp": HTTP, "remote": HTTP, "sse": SSE}

func parseServer(f document.Field) (Server, error) {
	s := Server{Name: f.Key}
	if !validName.MatchString(s.Name) || strings.Contains(plain(s.Name)+"_", "__") {
		return s, document.Flawf(f.Line, "%.70q cannot name an MCP server. Use up to 64 letters, digits and single dashes.", s.Name)
	}
	if !f.IsMap() && !f.IsEmpty() {
		return s, document.Flawf(f.Line, "The MCP server %s must be an entry with a command or a url.", s.Name)
	}
	fields, err := f.Fields()
	for _, field := range fields {
		if err == nil && !field.IsEmpty() {
			err = s.read(field)
		}
	}
	switch {
	case err != nil:
		return s, err
	case s.Command != "":
		s.Type, s.URL, s.Headers = Stdio, "", nil
	case s.URL != "" && !address.MatchString(s.URL):
		return s, document.Flawf(f.Line, "The url of %s must start with http:// or https://.", s.Name)
	case s.URL != "":
		if s.Type == "" && strings.HasSuffix(s.URL, "/sse") {
			s.Type = SSE
		}
		s.Type, s.Args, s.Env, s.Cwd = cmp.Or(strings.TrimPrefix(s.Type, Stdio), HTTP), nil, nil, ""
	case slices.ContainsFunc(fields, func(field document.Field) bool { return !field.Is("name") }):
		return s, document.Flawf(f.Line, "The MCP server %s has neither a command nor a url. Add one of them.", s.Name)
	}
	return s, nil
}

var address = regexp.MustCompile(`^(?i:https?://\S|\$\{)`)

// read takes one key. Those that only other products know are passed over, since none of them grants anything.
func (s *Server) read(f document.Field) (err error) {
	switch document.Fold(f.Key) {
	case "command":
		var words []string
		if words, err = texts(f); len(words) > 0 {
			s.Command, s.Args = strings.TrimSpace(words[0]), slices.Concat(words[1:], s.Args)
		}
	case "args", "arguments":
		var words []string
		words, err = texts(f)
		s.Args = append(s.Args, words...)
	case "env", "environment":
		s.Env, err = pairs(f)
	case "headers":
		s.Headers, err = pairs(f)
	case "cwd":
		s.Cwd, err = f.Text()
	case "url", "serverurl", "httpurl":
		s.URL, err = f.Text()
	case "type", "transport":
		s.Type, err = document.Choice(f, transports, "stdio, http or sse")
	case "timeout":
		const longest = 3600
		var seconds float64
		if seconds, err = f.Number(0, longest*1000); seconds > longest {
			seconds /= 1000 // some products count in milliseconds
		}
		s.Timeout = int(seconds + 0.999)
	case "tools", "includetools", "enabledtools":
		s.Tools, err = texts(f)
	case "disabledtools", "excludetools":
		s.DisabledTools, err = texts(f)
	case "disabled":
		s.Disabled, err = f.Bool()
	case "enabled":
		var enabled bool
		enabled, err = f.Bool()
		s.Disabled = !enabled
	}
	return err
}

func texts(f document.Field) ([]string, error) {
	values := []string{}
	for _, item := range f.Items() {
		if item.Node.Kind != yaml.ScalarNode {
			return nil, item.Expected("text. If it is, put quotes around it")
		}
		values = append(values, item.Node.Value)
	}
	return values, nil
}

// pairs tells http_proxy from HTTP_PROXY, and never quotes a value in an error, since it may be a secret.
func pairs(f document.Field) (map[string]string, error) {
	if !f.IsMap() {
		return nil, document.Flawf(f.Line, `%s must hold names with their values, as in {"NAME": "value"}.`, f.Key)
	}
	values := map[string]string{}
	for pair := range slices.Chunk(f.Node.Content, 2) {
		name, value := pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		if value.Kind != yaml.ScalarNode || name == "" || strings.ContainsAny(name, "= \t\n") {
			return nil, document.Flawf(pair[0].Line, "Each entry of %s must be one name with a text for its value. Put quotes around the value.", f.Key)
		}
		if value.Tag != "!!null" {
			values[name] = value.Value
		}
	}
	return values, nil
}
