package agent

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

// Limits is what a project's ProxyAI settings keep from every agent, the lead included.
type Limits struct {
	// Hidden and Frozen hold gitignore patterns, for files that may not be read and files that may not be changed.
	Hidden, Frozen []string
	// Commands holds patterns such as "rm *".
	Commands []string
	// Tools holds built-in tools, task, and patterns of MCP tools.
	Tools []string
}

// Denies reports whether a tool is withheld whole.
func (l Limits) Denies(tool string) bool {
	return slices.ContainsFunc(l.Tools, func(denied string) bool { return denied == tool || mcpconfig.Matches(denied, tool) })
}

var (
	denyRule    = regexp.MustCompile(`(?s)^([^()]+)(?:\((.*)\))?$`)
	namesLimits = regexp.MustCompile(`(?i)"(ignore|deny)"\s*:\s*[^\s]*\s*"`)
)

// LimitsOf reads ignore and permissions.deny. Limits that cannot be understood are an error, which is a document.Flaw.
func LimitsOf(workspace string) (limits Limits, err error) {
	path, found := proxyAIFile(workspace)
	if !found {
		return limits, nil
	}
	root, err := document.ReadTree(path)
	if err != nil {
		if text, readErr := document.Read(path); readErr == nil && !namesLimits.MatchString(text) {
			return limits, nil // the registry lists the file as broken
		}
		return limits, err
	}
	if _, err := root.At("permissions").Fields(); err != nil {
		return limits, document.In(path, err)
	}
	place := placing{project: filepath.Dir(filepath.Dir(path)), workspace: workspace}
	for _, item := range root.At("ignore").Items() {
		pattern, err := item.Text()
		if err != nil {
			return limits, document.In(path, err)
		}
		limits.Hidden = append(limits.Hidden, place.pattern(pattern)...)
	}
	for _, item := range root.At("permissions", "deny").Items() {
		rule, err := item.Text()
		match := denyRule.FindStringSubmatch(rule)
		if err != nil || match == nil && rule != "" {
			return limits, document.In(path, item.Expected(`a rule such as "Bash(rm *)" or "Read(./.env)"`))
		}
		if match != nil {
			limits.deny(ToolsNamed(strings.TrimSpace(match[1])), strings.TrimSpace(match[2]), place)
		}
	}
	return limits, nil
}

// deny withholds the whole of a tool whose calls cannot be told apart by a pattern.
func (l *Limits) deny(tools []string, specifier string, place placing) {
	isWhole := specifier == "" || specifier == "*"
	switch has := func(tool string) bool { return slices.Contains(tools, tool) }; {
	case isWhole:
		l.Tools = append(l.Tools, tools...)
	case has("bash"):
		l.Commands = append(l.Commands, specifier)
	case has("read") || has("grep"):
		l.Hidden = append(l.Hidden, place.pattern(specifier)...)
	case has("edit") || has("write"):
		l.Frozen = append(l.Frozen, place.pattern(specifier)...)
	default:
		l.Tools = append(l.Tools, tools...)
	}
}

// placing moves patterns from the project's root to a workspace at or below it.
type placing struct{ project, workspace string }

// pattern returns nothing for one that cannot match in the workspace.
func (p placing) pattern(written string) []string {
	pattern := strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), filepath.ToSlash(p.project)+"/")
	if rest, isHere := strings.CutPrefix(pattern, "./"); isHere {
		pattern = "/" + rest
	}
	if pattern == "" {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(p.workspace)
	below, err := filepath.Rel(p.project, resolved)
	if isAnchored := strings.Contains(strings.TrimSuffix(pattern, "/"), "/"); err != nil || below == "." || !isAnchored {
		return []string{pattern}
	}
	segments := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	for folder := range strings.SplitSeq(filepath.ToSlash(below), "/") {
		if len(segments) == 0 || segments[0] == "" || segments[0] == "**" {
			break
		}
		if matches, _ := filepath.Match(segments[0], folder); !matches {
			return nil
		}
		segments = segments[1:]
	}
	if rest := strings.Join(segments, "/"); rest != "" {
		return []string{"/" + rest}
	}
	return []string{"*"}
}
