package mcpconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

const maxNesting = 1000

// ParseFile reads JSON as mcp.json has it, with or without the mcpServers around the entries. Comments and trailing
// commas are fine. Each error is a document.Flaw, and costs only the entry that it is about.
func ParseFile(text string) ([]Server, []error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	root, err := parseJSON(text)
	if err != nil {
		return nil, []error{err}
	}
	holder := holderOf(&root)
	field := document.Field{Key: "mcpServers", Line: 1, Node: node(*holder, lineStarts(text))}
	servers, flaws := parseAll(field)
	servers = slices.DeleteFunc(servers, func(s Server) bool {
		if s.IsReference() {
			flaws = append(flaws, document.Flawf(field.Node.Line, "The MCP server %s has neither a command nor a url. Add one of them.", s.Name))
		}
		return s.IsReference()
	})
	return servers, flaws
}

func parseJSON(text string) (hujson.Value, error) {
	if len(text) > document.MaxBytes || strings.Count(text, "[")+strings.Count(text, "{") > maxNesting {
		return hujson.Value{}, document.Flawf(0, "This is too large for a list of MCP servers. Shorten it.")
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // the rest may quote a secret
		return root, document.Flawf(line, `This is not valid JSON, from column %d on. Check the quotes, commas and brackets, and write \ as \\.`, column)
	}
	if root.Value.Kind() != '{' {
		return root, document.Flawf(1, `This must be a JSON object, as in {"mcpServers": {"NAME": {"command": "…"}}}.`)
	}
	return root, nil
}

// holderOf returns the value that holds the entries.
func holderOf(root *hujson.Value) *hujson.Value {
	members := root.Value.(*hujson.Object).Members
	for i, member := range members {
		key := member.Name.Value.(hujson.Literal).String()
		if folded := document.Fold(key); folded == "mcpservers" || folded == "servers" {
			return &members[i].Value
		}
	}
	return root
}

func lineStarts(text string) []int {
	var starts []int
	offset := 0
	for line := range strings.Lines(text) {
		starts, offset = append(starts, offset), offset+len(line)
	}
	return starts
}

// node turns JSON into YAML's tree, so that one reader serves both.
func node(value hujson.Value, lineStarts []int) *yaml.Node {
	line, _ := slices.BinarySearch(lineStarts, value.StartOffset+1)
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: line}
	switch v := value.Value.(type) {
	case *hujson.Object:
		n.Kind = yaml.MappingNode
		for _, member := range v.Members {
			n.Content = append(n.Content, node(member.Name, lineStarts), node(member.Value, lineStarts))
		}
	case *hujson.Array:
		n.Kind = yaml.SequenceNode
		for _, element := range v.Elements {
			n.Content = append(n.Content, node(element, lineStarts))
		}
	case hujson.Literal:
		if n.Value = v.String(); v.Kind() == 'n' {
			n.Tag = "!!null"
		}
	}
	return n
}

// Put returns a file's text with an entry set, or removed if it is nil. The other entries and the comments stay.
func Put(text, name string, entry *Entry) (string, error) {
	if strings.Trim(text, "{} \t\n") == "" {
		text = "{\n  \"mcpServers\": {\n  }\n}\n"
	}
	root, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	holder := holderOf(&root)
	servers, isObject := holder.Value.(*hujson.Object)
	if !isObject {
		return "", document.Flawf(0, "Drover only changes this file when mcpServers is an object. Edit it yourself.")
	}
	at := slices.IndexFunc(servers.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
	switch {
	case entry == nil && at >= 0:
		servers.Members = slices.Delete(servers.Members, at, at+1)
	case entry != nil:
		if at < 0 {
			at = len(servers.Members)
			key := hujson.Value{BeforeExtra: hujson.Extra("\n    "), Value: hujson.String(name)}
			servers.Members = append(servers.Members, hujson.ObjectMember{Name: key, Value: hujson.Value{BeforeExtra: hujson.Extra(" ")}})
		}
		servers.Members[at].Value.Value = encode(*entry)
	}
	if last := len(servers.Members) - 1; last >= 0 {
		// Space after the last value would be written as a trailing comma, which other readers of the file refuse.
		servers.AfterExtra = slices.Concat(servers.Members[last].Value.AfterExtra, servers.AfterExtra)
		servers.Members[last].Value.AfterExtra = nil
	}
	return string(root.Pack()), nil
}

func encode(entry Entry) hujson.ValueTrimmed {
	entry.Type = strings.TrimPrefix(entry.Type, Stdio)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("    ", "  ")
	_ = encoder.Encode(entry) // strings always encode
	value, _ := hujson.Parse(text.Bytes())
	return value.Value
}
