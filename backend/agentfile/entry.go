package agentfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"drover/backend/agent"
	"drover/backend/config/document"
)

// entry spells one key and its value in the manner of the lines that it replaces, and with their comments.
func entry(key string, value *yaml.Node, replaced, margin string) string {
	name := &yaml.Node{Kind: yaml.ScalarNode, Value: key}
	if root, err := document.Parse(replaced); err == nil && root.IsMap() && len(root.Node.Content) == 2 {
		name, value = root.Node.Content[0], restyle(agent.CanonicalKey(key), value, root.Node.Content[1])
		if value.Kind == yaml.ScalarNode || value.Style&yaml.FlowStyle != 0 || len(value.Content) == 0 {
			name.LineComment, value.LineComment = "", cmp.Or(value.LineComment, name.LineComment)
		} else {
			name.LineComment, value.LineComment = cmp.Or(name.LineComment, value.LineComment), ""
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, value}}) // set reads the result back
	written := text.String()
	if strings.ContainsFunc(value.Value, func(r rune) bool { return utf8.RuneLen(r) == 4 }) {
		// The encoder would spell each emoji as an escape.
		written = strings.TrimSpace(key+": "+strconv.Quote(value.Value)+" "+value.LineComment) + "\n"
	}
	written = strings.TrimSuffix(written, "\n")
	if line := strings.TrimSuffix(replaced, "\n"); !strings.Contains(line+written, "\n") {
		written += line[len(strings.TrimRight(line, " \t")):]
	}
	return margin + strings.ReplaceAll(written, "\n", "\n"+margin) + "\n"
}

func restyle(key string, value, old *yaml.Node) *yaml.Node {
	if value.Kind != yaml.SequenceNode || key != "tools" && key != "disallowed_tools" {
		return inherit(value, old)
	}
	names := keepToolNames(texts(value), old)
	if old.Kind == yaml.ScalarNode && old.Value != "" && len(names) > 0 {
		return inherit(&yaml.Node{Kind: yaml.ScalarNode, Value: strings.Join(names, ", ")}, old)
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, name := range names {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name})
	}
	return inherit(list, old)
}

func texts(list *yaml.Node) (values []string) {
	for _, item := range list.Content {
		values = append(values, item.Value)
	}
	return values
}

// keepToolNames spells a list of tools with the old list's names where they grant no more than is wanted. That keeps
// the names of tools that only other programs have.
func keepToolNames(wanted []string, old *yaml.Node) []string {
	written, _ := agent.ToolNames(document.Field{Node: old}) // a list that cannot be read has no names to keep
	var names, granted []string
	for _, name := range written {
		tools := agent.ToolsNamed(name)
		if !slices.ContainsFunc(tools, func(tool string) bool { return !slices.Contains(wanted, tool) }) {
			names, granted = append(names, name), append(granted, tools...)
		}
	}
	for _, tool := range wanted {
		if !slices.Contains(granted, tool) && !slices.Contains(names, tool) {
			names = append(names, tool)
		}
	}
	return names
}

// inherit gives a value the layout and comments of the one that it replaces, and so each part that both have.
func inherit(value, old *yaml.Node) *yaml.Node {
	if sameValue(value, old) {
		return old
	}
	heir := *value
	heir.HeadComment, heir.LineComment, heir.FootComment = old.HeadComment, old.LineComment, old.FootComment
	if value.Kind != old.Kind || value.Kind == yaml.ScalarNode {
		return &heir
	}
	heir.Style, heir.Content = old.Style, slices.Clone(value.Content)
	unused := slices.Clone(old.Content)
	for i, part := range value.Content {
		if value.Kind == yaml.SequenceNode {
			if at := slices.IndexFunc(unused, func(item *yaml.Node) bool { return sameItem(item, part) }); at >= 0 {
				heir.Content[i] = inherit(part, unused[at])
				unused = slices.Delete(unused, at, at+1)
			}
			continue
		}
		for pair := range slices.Chunk(old.Content, 2) {
			if i%2 == 0 && pair[0].Value == part.Value {
				heir.Content[i], heir.Content[i+1] = pair[0], inherit(value.Content[i+1], pair[1])
			}
		}
	}
	return &heir
}

// sameItem knows a map in a list, such as an MCP server, by its first value.
func sameItem(a, b *yaml.Node) bool {
	if a.Kind == yaml.MappingNode && b.Kind == yaml.MappingNode && len(a.Content) > 0 && len(b.Content) > 0 {
		return sameValue(a.Content[1], b.Content[1])
	}
	return sameValue(a, b)
}
