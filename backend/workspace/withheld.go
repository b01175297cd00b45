package workspace

import (
	"path/filepath"
	"strings"
)

// Withholding returns the same workspace with more kept from agents: what the hidden patterns match cannot be seen or
// changed, and what the frozen ones match cannot be changed. Both are .gitignore lines that start at the root.
func (w *Workspace) Withholding(hidden, frozen []string) *Workspace {
	if len(hidden)+len(frozen) == 0 {
		return w
	}
	rules := func(patterns []string) ignoreRules {
		return ignoreRules{}.withLines("", strings.ToLower(strings.Join(patterns, "\n")))
	}
	narrowed := *w
	narrowed.hidden, narrowed.frozen = rules(hidden), rules(frozen)
	return &narrowed
}

// Withholds reports whether a name, as in Path.Name, is hidden from agents.
func (w *Workspace) Withholds(name string, isFolder bool) bool { return w.hidden.cover(name, isFolder) }

// cover reports whether the rules match a name or a folder above it, in any letter case.
func (r ignoreRules) cover(name string, isFolder bool) bool {
	if len(r.lines) == 0 || name == "." || name == "" || filepath.IsAbs(name) {
		return false
	}
	name = "/" + strings.ToLower(name)
	for end := 1; end < len(name); end++ {
		if name[end] != '/' {
			continue
		}
		if matched, _ := r.match(name[:end], true); matched {
			return true
		}
	}
	matched, _ := r.match(name, isFolder)
	return matched
}
