package guide

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"drover/backend/ground"
	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/run"
)

// line is a line of a file as the model was shown it.
type line struct {
	path   string
	number int
	text   string
}

type lines []line

// lines is what the turn has read, by file and in order. A later read of a line replaces an earlier one.
func (g Guide) lines() lines {
	var all lines
	var paths []string
	for _, read := range g.currentReads() {
		var page struct{ Offset int }
		_ = json.Unmarshal(read.Args, &page) // no offset means the first line
		if !slices.Contains(paths, read.Subject) {
			paths = append(paths, read.Subject)
		}
		for i, text := range strings.Split(strings.TrimSuffix(prompt.PageText(read), "\n"), "\n") {
			all = append(all, line{read.Subject, max(page.Offset, 1) + i, text})
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b line) int {
		return cmp.Or(slices.Index(paths, a.path)-slices.Index(paths, b.path), a.number-b.number)
	})
	return slices.CompactFunc(all, func(a, b line) bool { return a.path == b.path && a.number == b.number })
}

func (g Guide) currentReads() []*run.CallState {
	var reads []*run.CallState
	for _, step := range g.Conversation.Steps(g.turn()) {
		for _, call := range step.Calls {
			if call.Tool == "read" && call.Succeeded() {
				reads = append(reads, call)
			}
		}
	}
	return reads
}

// staleFile is the last read of the file that the last call tried to edit, or nil. Its lines may have moved since.
func (g Guide) staleFile() *run.CallState {
	calls := g.turn().Calls()
	if len(calls) == 0 || calls[len(calls)-1].Tool != "edit" || calls[len(calls)-1].Result.Outcome == run.CallDenied {
		return nil
	}
	for _, read := range slices.Backward(g.currentReads()) {
		if read.Subject == calls[len(calls)-1].Subject {
			return read
		}
	}
	return nil
}

// targets is the lines that a change may touch, likeliest first. If it names files, they are in those.
func (g Guide) targets(clause intent.Clause) lines {
	all := g.lines()
	for _, text := range []string{clause.Text, g.turn().Text} {
		named := intent.Paths(text)
		inNamed := slices.DeleteFunc(slices.Clone(all), func(l line) bool {
			return !slices.ContainsFunc(named, func(p intent.Path) bool { return l.isIn(p.Name) })
		})
		if len(inNamed) > 0 && g.Small {
			all = inNamed
			break
		}
	}
	if g.Small && clause.Kind == intent.Replace {
		all = all.holding(intent.SubstitutionIn(clause.Text))
	}
	focus := ground.Focus(all.texts(), clause.Text)
	if len(focus) == 0 {
		focus = ground.Focus(all.texts(), g.turn().Text)
	}
	var targets lines
	for _, i := range focus {
		targets = append(targets, all[i])
	}
	if len(targets) == 0 || !g.Small || clause.Kind != intent.Replace && clause.Kind != intent.Delete && len(targets) < 3 {
		targets = append(targets, all...)
	}
	return slices.DeleteFunc(targets, func(l line) bool { return l.bare() == "" })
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

// block is a line with all that is indented under it.
func (ls lines) block(first line) string {
	texts := ls.from(first).texts()
	return strings.Join(texts[:ground.BlockEnd(texts, 0)], "\n")
}

// deeperOfNext is the line whose indentation an insertion after anchor takes: the next one, if anchor opens a block.
func (ls lines) deeperOfNext(anchor line) line {
	if rest := ls.from(anchor); len(rest) > 1 && len(rest[1].indent()) > len(anchor.indent()) {
		return rest[1]
	}
	return anchor
}
