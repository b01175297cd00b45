package guide

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/ground"
	"drover/backend/intent"
	"drover/backend/run"
)

// line is a line of a file as the model was shown it.
type line struct {
	path   string
	number int
	text   string
	isLast bool
}

type lines []line

func (ls lines) in(paths []intent.Path) lines {
	return slices.DeleteFunc(slices.Clone(ls), func(l line) bool {
		return !slices.ContainsFunc(paths, func(p intent.Path) bool { return l.isIn(p.Name) })
	})
}

func (ls lines) focus(request string) lines {
	var focus lines
	for _, i := range ground.Focus(ls.texts(), request) {
		focus = append(focus, ls[i])
	}
	return focus
}

func (ls lines) withoutBlanks() lines {
	return slices.DeleteFunc(ls, func(l line) bool { return l.bare() == "" })
}

func (l line) isIn(name string) bool {
	return strings.HasSuffix(strings.ToLower("/"+l.path), strings.ToLower("/"+name)) || strings.HasPrefix(l.path, name+".")
}

func (l line) bare() string { return strings.TrimSpace(l.text) }

func (l line) indent() string { return l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t"))] }

// indented gives new text this line's indentation, unless it brought its own.
func (l line) indented(text string) string {
	parts := strings.Split(strings.Trim(text, "\n"), "\n")
	ownIndent := len(parts) > 1 && !slices.ContainsFunc(parts[1:], func(p string) bool { return p != "" && !strings.HasPrefix(p, l.indent()) })
	parts[0] = strings.TrimLeft(parts[0], " \t")
	for i, part := range parts {
		if part != "" && (i == 0 || !ownIndent) {
			parts[i] = l.indent() + part
		}
	}
	return strings.Join(parts, "\n")
}

var (
	assignment = regexp.MustCompile(`^([\w\s.]*?)(\w+)(\s*:?=[^=].*)$`)
	renames    = regexp.MustCompile(`(?i)\b(rename|name|call it|spell\w*|typo)\b`)
)

// keepingName undoes a new name that a model gave to what this line assigns, unless the request asks for one.
func (l line) keepingName(text, request string) string {
	before, after := assignment.FindStringSubmatch(l.text), assignment.FindStringSubmatch(text)
	if before == nil || after == nil || renames.MatchString(request) || strings.Contains(request, after[2]) {
		return text
	}
	return after[1] + before[2] + after[3]
}

var spacedWord = regexp.MustCompile(`\s*\S+`)

// retyped is the line as a model wrote it again, with the spacing put back that aligned its unchanged start.
func (l line) retyped(text string) string {
	text = l.indented(text)
	before, after := spacedWord.FindAllString(l.text, -1), spacedWord.FindAllString(text, -1)
	for i := 0; i < min(len(before), len(after)) && strings.TrimSpace(before[i]) == strings.TrimSpace(after[i]) && !strings.Contains(after[i], "\n"); i++ {
		if strings.ContainsAny(before[i], "\"'`") {
			break // spacing in a string may be what was to change
		}
		after[i] = before[i]
	}
	return strings.Join(after, "")
}

func (l line) edit(old, replacement string) run.Call {
	return call("edit", map[string]any{"path": l.path, "line": l.number, "old": old, "new": replacement})
}

func (ls lines) texts() []string {
	texts := make([]string, len(ls))
	for i, l := range ls {
		texts[i] = l.text
	}
	return texts
}

func (ls lines) choices() []string {
	var choices []string
	for _, l := range ls {
		if len(choices) < maxChoices && !slices.Contains(choices, l.bare()) {
			choices = append(choices, l.bare())
		}
	}
	return choices
}

// find returns the likeliest line with the text of a choice.
func (ls lines) find(choice string) line {
	return ls[slices.IndexFunc(ls, func(l line) bool { return l.bare() == choice })]
}

// from is the unbroken run of lines that starts at first.
func (ls lines) from(first line) lines {
	rest := ls[slices.Index(ls, first):]
	for i, l := range rest {
		if l.path != first.path || l.number != first.number+i {
			return rest[:i]
		}
	}
	return rest
}

// span is the text from first through the next line that reads last. A closing bracket must close first's own block.
func (ls lines) span(first line, last string) string {
	rest := ls.from(first)
	isBracket := strings.Trim(last, "})];,") == ""
	end := slices.IndexFunc(rest, func(l line) bool { return l.bare() == last && (!isBracket || len(l.indent()) <= len(first.indent())) })
	return strings.Join(rest[:max(end, 0)+1].texts(), "\n")
}

// block is a line with all that is indented under it. It is whole if what ends it has been seen.
func (ls lines) block(first line) (block lines, isWhole bool) {
	rest := ls.from(first)
	end := ground.BlockEnd(rest.texts(), 0)
	if isWhole = rest[len(rest)-1].isLast || len(slices.Clone(rest[end:]).withoutBlanks()) > 0; isWhole {
		return rest[:end], true
	}
	return rest, false
}

// withLeadIn moves from a declaration up to the decorators and comments that belong to it.
func (ls lines) withLeadIn(first line) line {
	at := slices.Index(ls, first)
	for ground.Declares(first.text) && at > 0 && ls[at-1].path == first.path && ls[at-1].number == ls[at].number-1 && ground.LeadsIn(ls[at-1].text) {
		at--
	}
	return ls[at]
}

// deeperOfNext is the line whose indentation an insertion after anchor takes: the next one, if anchor opens a block.
func (ls lines) deeperOfNext(anchor line) line {
	if rest := ls.from(anchor); len(rest) > 1 && len(rest[1].indent()) > len(anchor.indent()) {
		return rest[1]
	}
	return anchor
}
