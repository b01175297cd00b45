package agentfile

import (
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"drover/backend/agent"
	"drover/backend/config/document"
)

// layout is a definition as lines, each with its ending. It is spent after one change to its keys.
type layout struct {
	lines  []string
	fields []document.Field
	// fence is the index of the line that closes the frontmatter.
	fence int
}

func (l *layout) fieldsBut(key string) []document.Field {
	return slices.DeleteFunc(slices.Clone(l.fields), func(f document.Field) bool { return agent.CanonicalKey(f.Key) == key })
}

// setBody keeps the blank lines around the instructions.
func (l *layout) setBody(instructions string) {
	body := strings.Join(l.lines[l.fence+1:], "")
	before, after := "", "\n"
	if old := strings.TrimSpace(body); old != "" {
		before, after, _ = strings.Cut(body, old)
	}
	fence := strings.TrimSuffix(l.lines[l.fence], "\n") + "\n"
	l.lines = append(l.lines[:l.fence], fence, before+instructions+after)
}

// setKey writes a value under the spelling that the file has for the key, or adds the key. Nil removes it.
func (l *layout) setKey(key string, value *yaml.Node) {
	margin := l.margin()
	for _, field := range slices.Backward(l.fields) {
		start := field.Line - 1
		if agent.CanonicalKey(field.Key) != key || marginOf(l.lines[start]) != margin {
			continue
		}
		end := l.endOf(field)
		written := ""
		if value != nil {
			written = entry(field.Key, value, strings.Join(l.lines[start:end], ""), margin)
		}
		l.lines, value = slices.Replace(l.lines, start, end, written), nil
	}
	if value != nil {
		l.lines = slices.Insert(l.lines, l.fence, entry(key, value, "", margin))
	}
}

func (l *layout) margin() string {
	if len(l.fields) == 0 {
		return ""
	}
	return marginOf(l.lines[l.fields[0].Line-1])
}

func marginOf(line string) string {
	return line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
}

// endOf is the index after a field's last line. The comments and blank lines that follow it are not its own.
func (l *layout) endOf(field document.Field) int {
	margin := l.margin()
	isText := field.Node.Style&(yaml.LiteralStyle|yaml.FoldedStyle|yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0
	end := field.Line
	for i := field.Line; i < min(l.fence, len(l.lines)); i++ {
		line := strings.TrimSpace(l.lines[i])
		atMargin := marginOf(l.lines[i]) == margin
		startsKey := slices.ContainsFunc(l.fields, func(f document.Field) bool { return f.Line == i+1 })
		switch {
		case atMargin && (startsKey || strings.HasPrefix(line, "<<")):
			return end
		case line == "":
		case line[0] != '#' || isText && !atMargin && strings.Contains(field.Node.Value, line):
			end = i + 1
		}
	}
	return end
}
