package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
	"drover/backend/config/document"
)

// adjustment is what a settings file changes about an agent that is defined elsewhere.
type adjustment struct {
	Override
	notes []string
	// written is the agent's name as the file has it, and place says where.
	written string
	place   document.Flaw
	// err breaks the agent, which must not run with more than was meant.
	err  error
	used bool
}

var adjustable = []string{"enabled", "model", "prewalk", "advisor", "tools", "max_turns"}

// adjustments holds them by folded name.
type adjustments map[string]*adjustment

func (all adjustments) of(path string, named document.Field, name string) *adjustment {
	key := document.Fold(Slug(name))
	if all[key] == nil {
		all[key] = &adjustment{written: name, place: document.Flaw{Path: path, Line: named.Line}}
	}
	return all[key]
}

// read takes a map by name, as under overrides or in protoAgent's subagents. A later value replaces an earlier one.
func (all adjustments) read(path string, named []document.Field) {
	for _, agent := range named {
		a := all.of(path, agent, agent.Key)
		fields, err := agent.Fields()
		if _, notSwitch := agent.Bool(); notSwitch == nil {
			fields, err = []document.Field{{Key: "enabled", Line: agent.Line, Node: agent.Node}}, nil
		}
		for _, field := range fields {
			err = cmp.Or(err, a.read(field))
		}
		if err != nil && a.err == nil {
			a.err = document.In(path, err)
		}
	}
}

func (a *adjustment) read(f document.Field) (err error) {
	switch key := CanonicalKey(f.Key); {
	case !slices.Contains(adjustable, key) && key != "disabled":
		return document.Flawf(f.Line, "%s cannot be overridden. Use %s, or give the agent a description and a system_prompt of its own.",
			withSuggestion(f.Key, adjustable), strings.Join(adjustable, ", "))
	case key == "tools":
		var d draft
		if err = d.readTools(f); err == nil && !d.rights.listed {
			return document.Flawf(f.Line, "An override replaces the whole list of tools, so it cannot only take some away. List those that the agent may use.")
		}
		d.rights.write(&d.Written)
		d.grant(d.Written.Tools)
		a.Tools, a.notes = new(slices.Concat(d.Tools, d.MCP.Allowed)), d.Notes
	case f.IsEmpty():
	case key == "model":
		var models []string
		models, err = selectors(f)
		a.Model = strings.Join(models, ", ")
	case key == "prewalk":
		a.Prewalk, err = switchedModel(f)
	case key == "advisor":
		a.Advisor, err = switchedModel(f)
	case key == "max_turns":
		a.MaxTurns, err = turnLimit(f)
	default:
		var on bool
		on, err = f.Bool()
		a.Enabled = new(on == (key == "enabled"))
	}
	return err
}

// readOmpOverrides takes the per-agent settings that omp keeps under task.
func (l *loading) readOmpOverrides(path string, task document.Field) {
	disabled := task.At("disabledAgents")
	names, err := commaList(disabled)
	l.warn(path, err)
	for _, name := range names {
		l.ompAdjustments.of(path, disabled, name).Enabled = new(false)
	}
	for setting, key := range map[string]string{"agentModelOverrides": "model", "agentPrewalk": "prewalk", "agentAdvisor": "advisor"} {
		agents, err := task.At(setting).Fields()
		l.warn(path, err)
		for _, agent := range agents {
			l.warn(path, l.ompAdjustments.of(path, agent, agent.Key).read(document.Field{Key: key, Line: agent.Line, Node: agent.Node}))
		}
	}
}

// apply changes a definition, which keeps the tools that its file disallows out of reach.
func (a *adjustment) apply(d *Definition) {
	d.Override = Override{
		Enabled: cmp.Or(a.Enabled, d.Override.Enabled), Model: cmp.Or(a.Model, d.Override.Model),
		Prewalk: cmp.Or(a.Prewalk, d.Override.Prewalk), Advisor: cmp.Or(a.Advisor, d.Override.Advisor),
		Tools: cmp.Or(a.Tools, d.Override.Tools), MaxTurns: cmp.Or(a.MaxTurns, d.Override.MaxTurns),
	}
	if a.Enabled != nil {
		d.Disabled = !*a.Enabled
	}
	d.MaxTurns = cmp.Or(a.MaxTurns, d.MaxTurns)
	if a.Tools != nil {
		d.grant(a.Tools)
		d.Spawns, d.Unmapped = nil, nil
		d.Notes = slices.Concat(d.Notes, []string{"Its tools are set in " + a.place.Path + ", in place of its own list."}, a.notes)
	}
}

// warnOfUnused reports the overrides whose name is a slip away from an agent's. Any other may be for another project's.
func (l *loading) warnOfUnused() {
	for _, key := range slices.Sorted(maps.Keys(l.adjustments)) {
		a := l.adjustments[key]
		if a.used {
			continue
		}
		if a.err != nil {
			l.warn(a.place.Path, a.err)
		} else if nearest := document.Nearest(a.written, l.names()); nearest != "" {
			l.warn(a.place.Path, document.Flawf(a.place.Line, "There is no agent named %s to override. Did you mean %s?", a.written, nearest))
		}
	}
}

// SaveOverride sets keys of an agent's override in Drover's settings, and refuses a value that Load would. Nil or an
// empty text removes its key.
func SaveOverride(home, name string, values map[string]any) error {
	var entries []config.Entry
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entry := config.Entry{Path: []string{config.OverridesKey, name, key}, Value: values[key]}
		if text, isText := entry.Value.(string); isText {
			if entry.Value = strings.TrimSpace(text); entry.Value == "" {
				entry.Value = nil
			}
		}
		if entry.Value != nil {
			var node yaml.Node
			if err := node.Encode(entry.Value); err != nil {
				return err
			}
			if err := new(adjustment).read(document.Field{Key: key, Node: &node}); err != nil {
				return err
			}
		}
		entries = append(entries, entry)
	}
	return config.SaveAt(home, entries...)
}
