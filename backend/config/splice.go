package config

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strconv"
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

// splice sets the key at a path in YAML text by changing only that key's characters, since encoding the document again
// would lose its blank lines and layout. An empty value removes the key. It reads the result back, and refuses one in
// which anything else has changed.
func splice(text string, path []string, value string) (string, error) {
	root, err := document.Parse(text)
	if err != nil {
		return "", err
	}
	s := source{lines: line.FindAllString(text, -1), newline: cmp.Or(lineEnding.FindString(text), "\n")}
	if value == "" {
		s.remove(root.Node, nil, path)
	} else {
		s.set(nil, root.Node, nil, path, value)
	}
	spliced := strings.Join(s.lines, "")
	if !differsOnlyAt(text, spliced, path, value) {
		return "", document.Flawf(0, "Drover cannot change %s without disturbing the rest of this file. Edit it by hand.", strings.Join(path, "."))
	}
	return spliced, nil
}

// source is YAML text as lines, each with its ending.
type source struct {
	lines   []string
	newline string
}

// set works in the block that a key holds, which ends before the following key. The root has no key.
func (s *source) set(key, block, following *yaml.Node, path []string, value string) {
	innerKey, inner, next := lookUp(block, path[0])
	next = cmp.Or(next, following)
	switch {
	case inner != nil && len(path) > 1:
		s.set(innerKey, inner, next, path[1:], value)
	case inner != nil && (inner.Kind == yaml.ScalarNode || isFlow(block)):
		s.replace(inner, isFlow(block), value)
	case inner != nil:
		s.lines = slices.Delete(s.lines, innerKey.Line-1, s.lastContentLine(next))
		s.insertLines(innerKey.Line-1, nested(innerKey.Column-1, path, value)...)
	case isFlow(block):
		lines := nested(0, path, value)
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
		s.prependInFlow(block, strings.Join(lines, " {")+strings.Repeat("}", len(path)-1))
	case key == nil:
		lines := nested(max(block.Column-1, 0), path, value)
		if block.Kind == yaml.MappingNode && strings.TrimSpace(s.lines[len(s.lines)-1]) != "" {
			lines = slices.Insert(lines, 0, "")
		}
		s.insertLines(len(s.lines), lines...)
	case block.Kind == yaml.MappingNode:
		s.insertLines(s.lastContentLine(following), nested(block.Content[0].Column-1, path, value)...)
	default:
		s.replace(block, false, "")
		s.insertLines(block.Line, nested(key.Column+1, path, value)...)
	}
}

// remove takes with it each enclosing key that holds nothing else. Inside braces it leaves a null.
func (s *source) remove(block, following *yaml.Node, path []string) {
	key, value, next := lookUp(block, path[0])
	switch next = cmp.Or(next, following); {
	case key == nil:
	case !isFlow(block) && holdsOnly(value, path[1:]):
		s.lines = slices.Delete(s.lines, key.Line-1, s.lastContentLine(next))
	case len(path) > 1:
		s.remove(value, next, path[1:])
	default:
		s.replace(value, true, "null")
	}
}

func holdsOnly(block *yaml.Node, path []string) bool {
	if len(path) == 0 {
		return true
	}
	_, value, _ := lookUp(block, path[0])
	return value != nil && len(block.Content) == 2 && holdsOnly(value, path[1:])
}

var plainKey = regexp.MustCompile(`^\pL[\pL\pN_.@-]*$`)

// nested spells a path as lines, each indented below the last.
func nested(margin int, path []string, value string) []string {
	lines := make([]string, len(path))
	for i, key := range path {
		if !plainKey.MatchString(key) || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(key)) {
			key = strconv.Quote(key)
		}
		lines[i] = indent(margin+2*i) + key + ":"
	}
	lines[len(lines)-1] += " " + value
	return lines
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

// differsOnlyAt reports whether after means what before does, but for the path having the value.
func differsOnlyAt(before, after string, path []string, value string) bool {
	// The added newline keeps a block of text at the very end from differing by its last line's ending.
	decode := func(text string, into any) error { return yaml.Unmarshal([]byte(text+"\n"), into) }
	var want, got map[string]any
	var wanted any
	if cmp.Or(decode(before, &want), decode(after, &got), decode(value, &wanted)) != nil {
		return false
	}
	take(want, path)
	return reflect.DeepEqual(take(got, path), wanted) && (len(want)+len(got) == 0 || reflect.DeepEqual(want, got))
}

// take removes a path in any spelling, with the maps that this leaves empty, and returns its value.
func take(values map[string]any, path []string) any {
	for key, value := range values {
		if document.Fold(key) != document.Fold(path[0]) {
			continue
		}
		inner, isMap := value.(map[string]any)
		if len(path) > 1 && (isMap || value == nil) {
			value = take(inner, path[1:])
		}
		if len(path) == 1 || len(inner) == 0 {
			delete(values, key)
		}
		return value
	}
	return nil
}
