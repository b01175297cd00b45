package agent

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

var (
	lookingTools  = []string{"read", "ls", "glob", "grep"}
	editingTools  = []string{"edit", "write"}
	changingTools = []string{"edit", "write", "bash"}
	// defaultTools is what an agent with no list gets. Every list is put in this order, which keeps prompts stable.
	defaultTools = slices.Concat(lookingTools, changingTools, []string{"current_time"})
)

// otherNames gives, for our tools, the folded names that Claude Code, ollama-agent, protoAgent, omp, OpenCode and
// Copilot use.
var otherNames = []struct {
	tools []string
	names string
}{
	{[]string{"read"}, "read readfile view read/readfile"},
	{[]string{"ls"}, "ls list listdir listdirectory search/listdirectory"},
	{[]string{"glob"}, "glob find findfiles filesearch search/filesearch"},
	{[]string{"grep"}, "grep searchfiles textsearch search/textsearch"},
	{[]string{"ls", "glob", "grep"}, "search"},
	{lookingTools, "codebase search/codebase"},
	{[]string{"edit"}, "edit editfile multiedit patch"},
	{[]string{"write"}, "write writefile createfile edit/createfile"},
	{editingTools, "editfiles edit/editfiles"},
	{[]string{"bash"}, "bash shell execute runcommand runcommands runinterminal terminalcommand execute/runinterminal"},
	{[]string{"current_time"}, "currenttime"},
	{defaultTools, "* all"},
}

// ourTools translates a tool's name. It is empty for one that Drover does not have.
func ourTools(name string) []string {
	folded := document.Fold(name)
	for _, group := range otherNames {
		if slices.Contains(strings.Fields(group.names), folded) {
			return group.tools
		}
	}
	return nil
}

// rights collects what a definition's keys allow and deny. A denial always wins.
type rights struct {
	listed  bool
	allowed []string
	denied  []string
}

func (r rights) tools() []string {
	return slices.DeleteFunc(slices.Clone(defaultTools), func(tool string) bool {
		return slices.Contains(r.denied, tool) || (r.listed && !slices.Contains(r.allowed, tool))
	})
}

// toolName matches a name with any pattern that follows it, as in "Bash(git diff:*)".
var toolName = regexp.MustCompile(`[^\s,;("']+(\s*\([^)]*\)?)?`)

func splitNames(text string) []string { return toolName.FindAllString(text, -1) }

// toolNames reads a list, or one text with commas or spaces.
func toolNames(f document.Field) ([]string, error) {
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
	names, err := toolNames(f)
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

func (d *draft) allow(names []string) {
	d.rights.listed = true
	var missing []string
	for _, name := range names {
		tools := ourTools(name)
		d.rights.allowed = append(d.rights.allowed, tools...)
		switch {
		case strings.Contains(name, "("):
			d.notef("%s is not granted, because Drover cannot limit a tool to a pattern.", name)
		case len(tools) == 0 && !strings.EqualFold(name, "none") && name != "yield":
			missing = append(missing, withSuggestion(name, defaultTools))
		}
	}
	if len(missing) > 0 {
		d.notef("Drover does not have these tools: %s.", strings.Join(missing, ", "))
	}
}

// deny takes a tool away, all of it even if only a pattern was named.
func (d *draft) deny(name string, line int) error {
	name, _, _ = strings.Cut(name, "(")
	tools := ourTools(name)
	if nearest := document.Nearest(name, changingTools); len(tools) == 0 && nearest != "" && !strings.EqualFold(name, "task") {
		return document.Flawf(line, "There is no tool named %s to deny. Did you mean %s?", name, nearest)
	}
	d.rights.denied = append(d.rights.denied, tools...)
	return nil
}

func (d *draft) readDisallowed(f document.Field) error {
	names, err := toolNames(f)
	for _, name := range names {
		if err := d.deny(name, f.Line); err != nil {
			return err
		}
	}
	return err
}

// readPermissions honours OpenCode's rules the only way Drover can: a tool that any rule denies is withheld.
func (d *draft) readPermissions(f document.Field) error {
	rules, err := f.Fields()
	for _, rule := range rules {
		if rule.Is("deny") || rule.Is("allow") || rule.Is("mode") {
			return document.Flawf(rule.Line, "Drover cannot apply this rule. Use tools or disallowed_tools instead.")
		}
		if !denies(rule.Node) {
			continue
		}
		if err := d.deny(rule.Key, rule.Line); err != nil {
			return err
		}
		if rule.Is("edit") {
			d.rights.denied = append(d.rights.denied, editingTools...)
		}
		if len(ourTools(rule.Key)) > 0 {
			d.notef("%s is withheld, because the permissions deny some or all of it.", rule.Key)
		}
	}
	return err
}

func denies(rule *yaml.Node) bool {
	if rule.Kind != yaml.MappingNode {
		return !slices.Contains([]string{"allow", "ask"}, document.Fold(rule.Value))
	}
	for pair := range slices.Chunk(rule.Content, 2) {
		if denies(pair[1]) {
			return true
		}
	}
	return false
}

// permissionModes says which of Claude Code's modes forbid changes. The others never widen the chat's mode.
var permissionModes = map[string]bool{
	"plan": true, "readonly": true,
	"default": false, "ask": false, "auto": false, "acceptedits": false, "dontask": false, "bypasspermissions": false,
}

func (d *draft) readPermissionMode(f document.Field) error {
	readOnly, err := document.Choice(f, permissionModes, "default or plan")
	if readOnly {
		d.rights.denied = append(d.rights.denied, changingTools...)
	} else {
		d.notef("%s is ignored. The chat's mode decides what needs approval.", f.Key)
	}
	return err
}

func (d *draft) readReadOnly(f document.Field) error {
	readOnly, err := f.Bool()
	if readOnly {
		d.rights.denied = append(d.rights.denied, changingTools...)
	}
	return err
}

const (
	rightsKey = `(?:(?:dis)?allowed[-_ ]?)?tools?`
	toolList  = `[ \t\[]*(read|ls|glob|grep|edit|write|bash)\b`
)

var (
	strayKey     = regexp.MustCompile(`(?im)^` + rightsKey + `[ \t]*:`)
	swallowedKey = regexp.MustCompile(`(?im)^[ \t-]*` + rightsKey + `([ \t]*[:=：]|[ \t]*\n\s*-|` + toolList + `)|\s` + rightsKey + `[ \t]*[:=]` + toolList)
)

// suspect remembers a key about tools in text that starts on a line, since ignoring one would grant more than was
// meant. A stray list does no harm beside a real one, but a stray denial always does.
func (d *draft) suspect(text string, line int, key *regexp.Regexp) {
	for _, at := range key.FindAllStringIndex(text, maxHeaderLines) {
		flaw := document.Flawf(line+strings.Count(text[:at[0]], "\n"), `This looks like a key about tools, but it has no `+
			`effect where it stands. Put it on a line of its own with a colon, in line with "description:".`)
		if strings.Contains(strings.ToLower(text[at[0]:at[1]]), "disallowed") {
			d.strayDenial = flaw
		} else {
			d.strayList = flaw
		}
	}
}

// suspectNested looks for a tools key that wrong indentation made a part of another key's value.
func (d *draft) suspectNested(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			d.suspect(child.Value+":", child.Line, strayKey)
		} else {
			d.suspectNested(child)
		}
	}
	d.suspect(node.Value, node.Line, swallowedKey)
}

// ToolCalled is Drover's name for the one tool that other systems call by the given name, or empty.
func ToolCalled(name string) string {
	folded := document.Fold(strings.TrimPrefix(name, "functions."))
	if folded == "search" {
		return "grep"
	}
	for _, other := range otherNames {
		if len(other.tools) == 1 && slices.Contains(strings.Fields(other.names), folded) {
			return other.tools[0]
		}
	}
	return ""
}
