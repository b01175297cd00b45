package agent

import (
	"cmp"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

const (
	maxNameBytes        = 100
	maxDescriptionBytes = 16_000
	maxListItems        = 200
	maxTurns            = 1000
	// leadName is how logs and the CLI name the lead.
	leadName = "lead"
)

type reader func(*draft, document.Field) error

// readers holds what each key does. The name is read apart, before anything can fail.
var readers = map[string]reader{
	"description":      (*draft).readDescription,
	"system_prompt":    (*draft).readSystemPrompt,
	"thinking_level":   (*draft).readEffort,
	"mcp_servers":      (*draft).readServers,
	"external_agent":   (*draft).readExternal,
	"output":           (*draft).readOutput,
	"color":            (*draft).readColor,
	"tools":            (*draft).readTools,
	"disallowed_tools": (*draft).readDisallowed,
	"permissions":      (*draft).readPermissions,
	"permission_mode":  (*draft).readPermissionMode,
	"read_only":        (*draft).readReadOnly,
	"spawns":           (*draft).readSpawns,
	"agents":           (*draft).readAgents,
	"model":            into(func(k *Keys) *[]string { return &k.Model }, selectors),
	"provider":         into(func(k *Keys) *string { return &k.Provider }, shortText),
	"prewalk":          into(func(k *Keys) *string { return &k.Prewalk }, optionalModel),
	"advisor":          into(func(k *Keys) *string { return &k.Advisor }, optionalModel),
	"context_window":   into(func(k *Keys) *config.Window { return &k.ContextWindow }, config.ParseWindow),
	"temperature":      into(func(k *Keys) **float64 { return &k.Temperature }, config.ParseTemperature),
	"max_turns":        into(func(k *Keys) *int { return &k.MaxTurns }, turnLimit),
	"template":         into(func(k *Keys) *bool { return &k.Template }, document.Field.Bool),
	"blocking":         into(func(k *Keys) *bool { return &k.Blocking }, document.Field.Bool),
	"autoload_skills":  into(func(k *Keys) *[]string { return &k.AutoloadSkills }, commaList),
	"examples":         (*draft).readExamples,
	"enabled":          (*draft).readEnabled,
	"disabled":         (*draft).readEnabled,
}

func into[T any](place func(*Keys) *T, parse func(document.Field) (T, error)) reader {
	return func(d *draft, f document.Field) error {
		value, err := parse(f)
		if err == nil {
			*place(&d.Written) = value
		}
		return err
	}
}

func turnLimit(f document.Field) (int, error) { return f.Int(0, maxTurns) }

func shortText(f document.Field) (string, error) {
	text, err := f.Text()
	if err != nil || len(text) > maxNameBytes {
		return "", f.Expected("a short name")
	}
	return text, nil
}

// commaList reads a list, or one text with commas. Brackets are left on one that was not valid YAML.
func commaList(f document.Field) ([]string, error) {
	var names []string
	for _, item := range f.Items() {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(text, "[") {
			text = strings.Trim(text, "[]")
		}
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
			if name = strings.Trim(strings.TrimPrefix(strings.TrimSpace(name), "- "), `"' `); name != "" {
				names = append(names, name)
			}
		}
	}
	if len(names) > maxListItems {
		return nil, f.Expected("a list of at most 200 names")
	}
	return names, nil
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_.]+`)

// Slug turns a title into a name that can follow an @.
func Slug(title string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "-"), "-.")
}

func (d *draft) readName(fields []document.Field) error {
	d.Written.Name = d.Name
	if field, found := document.Find(fields, "name"); found && !field.IsEmpty() {
		written, err := field.Text()
		if err != nil {
			return err
		}
		d.Written.Name, d.Name, d.Line = written, Slug(written), field.Line
		if !strings.EqualFold(written, d.Name) {
			d.notef("The name %.100q is typed as @%.100s.", written, d.Name)
		}
	}
	switch {
	case document.Fold(d.Name) == "" || len(d.Name) > maxNameBytes:
		d.Name = ""
		return document.Flawf(d.Line, "The agent needs a name of up to %d letters, digits and hyphens, such as api-reviewer.", maxNameBytes)
	case d.Name == leadName:
		return document.Flawf(d.Line, "The name lead belongs to the agent that you chat with. Choose another.")
	}
	return nil
}

func (d *draft) readDescription(f document.Field) error {
	text, err := f.Text()
	if len(text) > maxDescriptionBytes {
		return document.Flawf(f.Line, "The description is longer than 16,000 bytes. Shorten it to a sentence or two.")
	}
	d.Written.Description = oneLine(text)
	return err
}

func (d *draft) readSystemPrompt(f document.Field) error {
	if strings.TrimSpace(d.Written.Instructions) != "" {
		return document.Flawf(f.Line, "The instructions are given twice, here and below the frontmatter. Keep one of the two.")
	}
	if _, err := f.Text(); err != nil {
		return err
	}
	d.Written.Instructions, d.instructionsLine = f.Node.Value, f.Node.Line
	d.Written.Template = d.Written.Template || templateTag.MatchString(f.Node.Value)
	if f.Node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		d.instructionsLine++
	}
	return nil
}

func (d *draft) readEffort(f document.Field) (err error) {
	d.Effort, err = effortOf(f)
	d.Written.ThinkingLevel = string(d.Effort)
	return err
}

func (d *draft) readEnabled(f document.Field) error {
	on, err := f.Bool()
	d.Written.Disabled = d.Written.Disabled || on == strings.HasPrefix(document.Fold(f.Key), "disable")
	return err
}

// readExamples passes over a shape that is not a list of requests, since other products use the key for dialogue.
func (d *draft) readExamples(f document.Field) error {
	for _, item := range f.Items() {
		if text, _ := item.Text(); text != "" && len(d.Written.Examples) < maxListItems {
			d.Written.Examples = append(d.Written.Examples, text)
		}
	}
	return nil
}

func (d *draft) readServers(f document.Field) (err error) {
	d.MCP.Own, err = mcpconfig.Parse(f)
	for _, server := range d.MCP.Own {
		d.Written.MCPServers = append(d.Written.MCPServers, Server{server.Name, server.Entry, server.Disabled})
	}
	return err
}

// readExternal takes an id, or a map of the id and its options.
func (d *draft) readExternal(f document.Field) error {
	id := f
	if f.IsMap() {
		if id = f.At("id"); id.IsEmpty() {
			id = f.At("agent_id")
		}
	}
	name, err := shortText(id)
	if err != nil || name == "" {
		return f.Expected("the id of an external agent, such as codex")
	}
	external := &External{ID: name}
	options, err := f.At("options").Fields()
	for _, option := range options {
		if external.Options == nil {
			external.Options = map[string]string{}
		}
		if external.Options[option.Key], err = option.Text(); err != nil {
			return err
		}
	}
	d.Written.ExternalAgent = external
	return err
}

var colors = []string{"blue", "green", "teal", "purple", "pink", "orange", "yellow", "red"}

var similarColors = map[string]string{"cyan": "teal", "magenta": "pink", "violet": "purple", "indigo": "purple", "gold": "yellow"}

func (d *draft) readColor(f document.Field) error {
	color := document.Fold(f.Node.Value)
	if color = cmp.Or(similarColors[color], color); slices.Contains(colors, color) {
		d.Written.Color = color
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
