package config

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

var (
	line        = regexp.MustCompile(`[^\r\n]*(\r\n|\n|\r|$)`)
	lineEnding  = regexp.MustCompile(`\r\n|\n|\r`)
	blockScalar = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\S+(?:[ \t]+[^\s#]\S*)*)`)
	flowScalar  = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s,}]+)`)
)

// splice sets one key in YAML text by changing only that key's characters, since encoding the document again would
// lose its blank lines and layout. It reads the result back, and refuses one in which anything else has changed.
func splice(text string, key Key, value string) (string, error) {
	root, err := document.Parse(text)
	if err != nil {
		return "", err
	}
	s := source{lines: line.FindAllString(text, -1), newline: cmp.Or(lineEnding.FindString(text), "\n")}
	s.set(root, key, value)
	spliced := strings.Join(s.lines, "")
	if !differsOnlyAt(text, spliced, key, value) {
		return "", document.Flawf(0, "Drover cannot change %s without disturbing the rest of this file. Edit it by hand.", key)
	}
	return spliced, nil
}

// source is YAML text as lines, each with its ending.
type source struct {
	lines   []string
	newline string
}

func (s *source) set(root document.Field, key Key, value string) {
	sectionName, name := key.split()
	entry := name + ": " + value
	sectionKey, section, following := lookUp(root.Node, sectionName)
	if section == nil {
		s.addSection(root.Node, sectionName, entry)
		return
	}
	if _, old, _ := lookUp(section, name); old != nil {
		s.replace(old, isFlow(section), value)
		return
	}
	switch {
	case isFlow(section):
		s.prependInFlow(section, entry)
	case section.Kind == yaml.MappingNode:
		s.insertLines(s.lastContentLine(following), indent(section.Content[0].Column-1)+entry)
	default:
		s.replace(section, false, "")
		s.insertLines(section.Line, indent(sectionKey.Column+1)+entry)
	}
}

func (s *source) addSection(root *yaml.Node, name, entry string) {
	if isFlow(root) {
		s.prependInFlow(root, name+": {"+entry+"}")
		return
	}
	margin := indent(max(root.Column-1, 0))
	block := []string{margin + name + ":", margin + "  " + entry}
	end := len(s.lines)
	if root.Kind == yaml.MappingNode && strings.TrimSpace(s.lines[end-1]) != "" {
		block = slices.Insert(block, 0, "")
	}
	s.insertLines(end, block...)
}

// lookUp finds a key that is written in a map, and the key after it.
func lookUp(mapping *yaml.Node, name string) (key, value, following *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if document.Fold(mapping.Content[i].Value) == document.Fold(name) {
			if i+2 < len(mapping.Content) {
				following = mapping.Content[i+2]
			}
			return mapping.Content[i], mapping.Content[i+1], following
		}
	}
	return nil, nil, nil
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func indent(width int) string { return strings.Repeat(" ", width) }

// cut splits the line on which a node starts, at the node.
func (s *source) cut(node *yaml.Node) (index int, before, from string) {
	index = min(node.Line, len(s.lines)) - 1
	runes := []rune(s.lines[index])
	column := min(node.Column-1, len(runes))
	return index, string(runes[:column]), string(runes[column:])
}

func (s *source) replace(node *yaml.Node, inFlow bool, value string) {
	index, before, from := s.cut(node)
	token := blockScalar
	if inFlow {
		token = flowScalar
	}
	if value != "" && strings.HasSuffix(before, ":") {
		before += " "
	}
	s.lines[index] = before + value + from[len(token.FindString(from)):]
}

func (s *source) prependInFlow(mapping *yaml.Node, entry string) {
	if len(mapping.Content) > 0 {
		entry += ", "
	}
	index, before, from := s.cut(mapping)
	s.lines[index] = before + strings.Replace(from, "{", "{"+entry, 1)
}

// lastContentLine is the number of the last line before a key, or before the end, that is not blank or a comment.
func (s *source) lastContentLine(key *yaml.Node) int {
	number := len(s.lines)
	if key != nil {
		number = min(key.Line-1, number)
	}
	for ; number > 0; number-- {
		if text := strings.TrimSpace(s.lines[number-1]); text != "" && text[0] != '#' && text != "..." && text != "---" {
			break
		}
	}
	return number
}

func (s *source) insertLines(after int, lines ...string) {
	after = min(after, len(s.lines))
	block := strings.Join(lines, s.newline) + s.newline
	if after > 0 && s.lines[after-1] != "" && !lineEnding.MatchString(s.lines[after-1]) {
		block = s.newline + block
	}
	s.lines = slices.Insert(s.lines, after, block)
}

// differsOnlyAt reports whether after means what before does, but for the key having the value.
func differsOnlyAt(before, after string, key Key, value string) bool {
	// The added newline keeps a block of text at the very end from differing by its last line's ending.
	decode := func(text string, into any) error { return yaml.Unmarshal([]byte(text+"\n"), into) }
	var want, got map[string]any
	var wanted any
	if cmp.Or(decode(before, &want), decode(after, &got), decode(value, &wanted)) != nil {
		return false
	}
	sectionName, name := key.split()
	wantSection, _ := take(want, sectionName).(map[string]any)
	gotSection, _ := take(got, sectionName).(map[string]any)
	take(wantSection, name)
	return take(gotSection, name) == wanted && equalMaps(wantSection, gotSection) && equalMaps(want, got)
}

// take removes a key in any spelling and returns its value.
func take(values map[string]any, name string) any {
	for key, value := range values {
		if document.Fold(key) == document.Fold(name) {
			delete(values, key)
			return value
		}
	}
	return nil
}

func equalMaps(a, b map[string]any) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }
