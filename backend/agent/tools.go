package agent

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

// rights collects what a definition's keys allow and deny, in Drover's names. A denial always wins.
type rights struct {
	listed          bool
	allowed, denied []string
	// spawns limits whom the task tool reaches, if it is not nil.
	spawns []string
}

func isMCP(name string) bool { return strings.HasPrefix(name, mcpconfig.Prefix) }

// ordered puts built-in tools in the catalogue's order, and MCP patterns after them.
func ordered(names []string) []string {
	tools := slices.DeleteFunc(slices.Clone(allTools), func(tool string) bool { return !slices.Contains(names, tool) })
	return append(tools, slices.Compact(slices.Sorted(slices.Values(only(names, isMCP))))...)
}

func only(names []string, keep func(string) bool) (kept []string) {
	for _, name := range names {
		if keep(name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// write puts the rights into the keys. The task tool becomes spawns.
func (r rights) write(k *Keys) {
	if r.listed {
		k.Tools = new(ordered(r.allowed))
	}
	if denied := ordered(r.denied); len(denied) > 0 {
		k.DisallowedTools = denied
	}
	switch {
	case !slices.Contains(r.allowed, taskTool) || slices.Contains(r.denied, taskTool):
	case r.spawns == nil || slices.Contains(r.spawns, everyAgent):
		k.Spawns = []string{everyAgent}
	case len(r.spawns) > 0:
		k.Spawns = r.spawns
	}
}

// grant works out what a list allows, less what the definition disallows. No list allows the default tools.
func (d *Definition) grant(list *[]string) {
	allowed, denied := ToolsNamed("*"), d.Written.DisallowedTools
	if list != nil {
		allowed = *list
	}
	d.Tools = slices.DeleteFunc(slices.Clone(allowed), func(tool string) bool { return isMCP(tool) || slices.Contains(denied, tool) })
	d.MCP.Allowed, d.MCP.Denied = only(allowed, isMCP), only(denied, isMCP)
}

// toolName matches a name with any pattern that follows it, as in "Bash(git diff:*)".
var toolName = regexp.MustCompile(`[^\s,;("']+(\s*\([^)]*\)?)?`)

func splitNames(text string) []string { return toolName.FindAllString(text, -1) }

// ToolNames reads a list, or one text with commas or spaces.
func ToolNames(f document.Field) ([]string, error) {
	var names []string
	for _, item := range f.Items() {
		text, err := item.Text()
		if err != nil {
			return nil, item.Expected("the name of a tool, such as read")
		}
		if exclusion.MatchString(pattern.ReplaceAllString(text, "")) {
			return nil, document.Flawf(item.Line, "%s must hold only names of tools. To leave one out, use disallowed_tools.", f.Key)
		}
		names = append(names, splitNames(text)...)
	}
	return names, nil
}

var (
	pattern = regexp.MustCompile(`\([^)]*\)`)
	// exclusion matches wording such as "all except bash", which read as a list would grant what it excludes.
	exclusion = regexp.MustCompile(`(?i)(^|[\s,])(no|not|never|except|excluding|but|without|minus|false|deny)([\s,:]|$)|(^|[\s,])[-!]\pL`)
)

func (d *draft) readTools(f document.Field) error {
	if f.IsMap() {
		return d.readSwitches(f)
	}
	names, err := ToolNames(f)
	if f.IsEmpty() {
		d.notef("The tools key is empty, so this agent has no tools. Remove the key to give it the default ones.")
	}
	d.allow(names)
	return err
}

// readSwitches reads a map of tools to true or false. With any true it is the whole list; otherwise it takes the
// false ones from the default. An agent that may not even read is meant to have no tools.
func (d *draft) readSwitches(f document.Field) error {
	switches, err := f.Fields()
	if err != nil {
		return err
	}
	var on []string
	othersOff := false
	for _, tool := range switches {
		enabled, err := tool.Bool()
		switch {
		case err != nil:
			return err
		case enabled:
			on = append(on, tool.Key)
		case tool.Key == "*" || tool.Is("read"):
			othersOff = true
		}
		if !enabled && tool.Key != "*" {
			if err := d.deny(tool.Key, tool.Line); err != nil {
				return err
			}
		}
	}
	if len(on) > 0 || len(switches) == 0 || othersOff {
		d.allow(on)
	}
	return nil
}

// delegating matches Claude Code's way to name the agents that one may start.
var delegating = regexp.MustCompile(`(?i)^(?:task|agent)\s*\((.*)\)$`)

func (d *draft) allow(names []string) {
	d.rights.listed = true
	var missing []string
	for _, name := range names {
		tools, known := ourTools(name)
		d.rights.allowed = append(d.rights.allowed, tools...)
		switch {
		case known:
		case delegating.MatchString(name):
			d.rights.allowed = append(d.rights.allowed, taskTool)
			d.limitSpawns(strings.Split(delegating.FindStringSubmatch(name)[1], ","))
		case strings.Contains(name, "("):
			d.Unmapped = append(d.Unmapped, name)
			d.notef("%s is not granted, because Drover cannot limit a tool to a pattern.", name)
		default:
			d.Unmapped, missing = append(d.Unmapped, name), append(missing, withSuggestion(name, allTools))
		}
	}
	if len(missing) > 0 {
		d.notef("Drover does not have these tools: %s.", strings.Join(missing, ", "))
	}
}

// readSpawns grants the task tool, for the agents that it names.
func (d *draft) readSpawns(f document.Field) error {
	d.rights.allowed = append(d.rights.allowed, taskTool)
	if all, err := f.Bool(); err == nil && all {
		return nil
	} else if err == nil || document.Fold(f.Node.Value) == "none" {
		d.limitSpawns(nil)
		return nil
	}
	return d.readAgents(f)
}

// readAgents takes Copilot's list, which only limits a task tool that is granted elsewhere.
func (d *draft) readAgents(f document.Field) error {
	names, err := commaList(f)
	if slices.ContainsFunc(names, exclusion.MatchString) {
		return document.Flawf(f.Line, "%s must hold only names of agents, or * for all.", f.Key)
	}
	d.limitSpawns(names)
	return err
}

func (d *draft) limitSpawns(names []string) {
	d.rights.spawns = append([]string{}, d.rights.spawns...)
	for _, name := range names {
		if name = strings.TrimSpace(name); name != everyAgent {
			name = Slug(name)
		}
		if name != "" && !slices.Contains(d.rights.spawns, name) {
			d.rights.spawns = append(d.rights.spawns, name)
		}
	}
}
