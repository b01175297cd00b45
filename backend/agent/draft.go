package agent

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
	"drover/backend/config/document"
)

const (
	defaultMaxTurns     = 30
	maxNameBytes        = 100
	maxDescriptionBytes = 16_000
	maxServers          = 20
	// leadName is how logs and the CLI name the lead.
	leadName = "lead"
)

// draft is a definition while its keys are being read. Markdown files and settings lists have the same keys.
type draft struct {
	Definition
	line             int
	instructionsLine int
	isTemplate       bool
	rights           rights
	// These are set when something that looks like a limit on tools stands where it has no effect.
	strayList, strayDenial error
}

func (d *draft) entry(err error) entry {
	return entry{Definition: d.Definition, line: d.line, err: err}
}

func (d *draft) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// readListed reads one entry of a subagents list.
func readListed(path string, item document.Field, lead config.Model) entry {
	d := draft{Definition: Definition{Path: path}, line: item.Line, isTemplate: true}
	fields, err := item.Fields()
	if err != nil {
		for pair := range slices.Chunk(item.Node.Content, 2) {
			if item.IsMap() && pair[0].Value == "name" {
				d.Name = slug(pair[1].Value)
			}
		}
		return d.entry(err)
	}
	return d.entry(d.read(fields, lead))
}

// readers holds what each key does. The name is read apart, before anything can fail.
var readers = map[string]func(*draft, document.Field) error{
	"description":      (*draft).readDescription,
	"system_prompt":    (*draft).readSystemPrompt,
	"model":            (*draft).readModel,
	"thinking_level":   (*draft).readEffort,
	"mcp_servers":      (*draft).readServers,
	"output":           (*draft).readOutput,
	"color":            (*draft).readColor,
	"tools":            (*draft).readTools,
	"disallowed_tools": (*draft).readDisallowed,
	"permissions":      (*draft).readPermissions,
	"permission_mode":  (*draft).readPermissionMode,
	"read_only":        (*draft).readReadOnly,
	"context_window":   func(d *draft, f document.Field) (err error) { d.ContextWindow, err = config.ParseWindow(f); return err },
	"temperature": func(d *draft, f document.Field) (err error) {
		d.Temperature, err = config.ParseTemperature(f)
		return err
	},
	"max_turns": func(d *draft, f document.Field) (err error) { d.MaxTurns, err = f.Int(0, 1000); return err },
	"template":  func(d *draft, f document.Field) (err error) { d.isTemplate, err = f.Bool(); return err },
}

// synonyms maps folded spellings to the keys of readers.
var synonyms = map[string]string{
	"thinking": "thinking_level", "reasoningeffort": "thinking_level", "effort": "thinking_level", "colour": "color",
	"allowedtools": "tools", "permission": "permissions",
}

var keys = append(slices.Sorted(maps.Keys(readers)), "name")

// canonical is the key that a spelling stands for, or empty.
func canonical(spelling string) string {
	folded := document.Fold(spelling)
	if i := slices.IndexFunc(keys, func(key string) bool { return document.Fold(key) == folded }); i >= 0 {
		return keys[i]
	}
	return synonyms[folded]
}

func isKnownKey(spelling string) bool { return canonical(spelling) != "" }

var rightsKeys = []string{"tools", "allowed_tools", "disallowed_tools", "permissions", "permission_mode", "read_only"}

// concernsRights reports whether a key limits tools, or looks as if it were meant to.
func concernsRights(key string) bool {
	folded := document.Fold(key)
	return strings.Contains(folded, "tool") || folded == "deny" || folded == "allow" || document.Nearest(key, rightsKeys) != ""
}

func repeatedKey(field, first document.Field) error {
	return document.Flawf(field.Line, "%s is already set on line %d. Keep one of the two.", field.Key, first.Line)
}

func (d *draft) read(fields []document.Field, lead config.Model) error {
	if err := d.readName(fields); err != nil {
		return err
	}
	seen := map[string]document.Field{}
	var unused []string
	for _, field := range fields {
		key := canonical(field.Key)
		if first, repeated := seen[key]; repeated && key != "thinking_level" {
			return repeatedKey(field, first)
		}
		if key != "mcp_servers" && key != "system_prompt" && !concernsRights(field.Key) {
			d.suspectNested(field.Node)
		}
		switch read := readers[key]; {
		case key == "" && concernsRights(field.Key):
			return document.Flawf(field.Line, "%s is not a key that Drover knows, and it may be meant to limit this agent. Did you mean %s?",
				field.Key, cmp.Or(document.Nearest(field.Key, rightsKeys), "tools"))
		case key == "":
			unused = append(unused, withSuggestion(field.Key, keys))
			continue
		case read != nil && (key == "tools" || !field.IsEmpty()):
			if err := read(d, field); err != nil {
				return err
			}
		}
		seen[key] = field
	}
	if len(unused) > 0 {
		d.notef("Drover does not use these keys: %s.", strings.Join(unused, ", "))
	}
	return d.finish(lead)
}

func withSuggestion(word string, known []string) string {
	if nearest := document.Nearest(word, known); nearest != "" && word != "mode" {
		return fmt.Sprintf("%s (did you mean %s?)", word, nearest)
	}
	return word
}

func (d *draft) finish(lead config.Model) (err error) {
	switch {
	case d.Description == "":
		return document.Flawf(d.line, "The description is missing. Add one that says when to use this agent.")
	case strings.TrimSpace(d.Instructions) == "":
		return document.Flawf(d.line, "The instructions are missing. Write them below the frontmatter, or as system_prompt in a settings file.")
	case d.strayDenial != nil:
		return d.strayDenial
	case d.strayList != nil && !d.rights.listed:
		return d.strayList
	}
	d.Tools = d.rights.tools()
	d.MaxTurns = cmp.Or(d.MaxTurns, defaultMaxTurns)
	d.Color = cmp.Or(d.Color, colorOf(d.Name))
	if d.isTemplate {
		if d.Instructions, err = render(d.Instructions, variables(d.Definition, lead)); err != nil {
			flaw := document.In("", err)
			flaw.Line = d.instructionsLine + max(flaw.Line-1, 0)
			return flaw
		}
	} else if templateVariable.MatchString(d.Instructions) {
		d.notef(`The instructions use template variables, which are left as written. Add "template: true" to fill them in.`)
	}
	d.Instructions = strings.TrimSpace(d.Instructions)
	return nil
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_.]+`)

// slug turns a title into a name that can follow an @.
func slug(title string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "-"), "-.")
}

func (d *draft) readName(fields []document.Field) error {
	field, found := document.Find(fields, "name")
	if found && !field.IsEmpty() {
		written, err := field.Text()
		if err != nil {
			return err
		}
		d.Name, d.line = slug(written), field.Line
		if !strings.EqualFold(written, d.Name) {
			d.notef("The name %q is typed as @%s.", written, d.Name)
		}
	}
	switch {
	case document.Fold(d.Name) == "" || len(d.Name) > maxNameBytes:
		d.Name = ""
		return document.Flawf(d.line, "The agent needs a name of up to %d letters, digits and hyphens, such as api-reviewer.", maxNameBytes)
	case d.Name == leadName:
		return document.Flawf(d.line, "The name lead belongs to the agent that you chat with. Choose another.")
	}
	return nil
}

func (d *draft) readDescription(f document.Field) error {
	text, err := f.Text()
	if len(text) > maxDescriptionBytes {
		return document.Flawf(f.Line, "The description is longer than 16,000 bytes. Shorten it to a sentence or two.")
	}
	d.Description = strings.Join(strings.Fields(text), " ")
	return err
}

func (d *draft) readSystemPrompt(f document.Field) (err error) {
	if strings.TrimSpace(d.Instructions) != "" {
		return document.Flawf(f.Line, "The instructions are given twice, here and below the frontmatter. Keep one of the two.")
	}
	if _, err := f.Text(); err != nil {
		return err
	}
	d.Instructions, d.instructionsLine = f.Node.Value, f.Node.Line
	if f.Node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		d.instructionsLine++
	}
	return nil
}

func (d *draft) readEffort(f document.Field) (err error) {
	if word := document.Fold(f.Node.Value); word != "inherit" && word != "auto" {
		d.Effort, err = config.ParseEffort(f)
	}
	return err
}

// readServers takes the names from a list of servers, a list of names, or a map by name.
func (d *draft) readServers(f document.Field) error {
	var names []string
	for _, item := range f.Items() {
		if !item.IsMap() {
			names = append(names, splitNames(item.Node.Value)...)
			continue
		}
		fields, err := item.Fields()
		if err != nil {
			return err
		}
		if name, found := document.Find(fields, "name"); found && !name.IsEmpty() {
			names = append(names, name.Node.Value)
			continue
		}
		for _, server := range fields {
			if !server.IsMap() {
				return document.Flawf(item.Line, "This MCP server has no name. Add one.")
			}
			names = append(names, server.Key)
		}
	}
	if len(names) > maxServers || slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameBytes }) {
		return f.Expected("at most 20 servers with short names")
	}
	if d.MCPServers = names; len(names) > 0 {
		d.notef("Drover does not start MCP servers yet, so this agent runs without %s.", strings.Join(names, ", "))
	}
	return nil
}

var colors = []string{"blue", "green", "teal", "purple", "pink", "orange", "yellow", "red"}

var similarColors = map[string]string{"cyan": "teal", "magenta": "pink", "violet": "purple", "indigo": "purple", "gold": "yellow"}

func (d *draft) readColor(f document.Field) error {
	color := document.Fold(f.Node.Value)
	if color = cmp.Or(similarColors[color], color); slices.Contains(colors, color) {
		d.Color = color
	} else {
		d.notef("The color %.40q is ignored. The colors are %s.", f.Node.Value, strings.Join(colors, ", "))
	}
	return nil
}

// colorOf gives a name the same color every time. It never picks red, which reads as an error.
func colorOf(name string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name)) // a hash cannot fail
	return colors[hash.Sum32()%uint32(len(colors)-1)]
}
