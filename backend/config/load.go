package config

import (
	"fmt"
	"maps"
	"slices"

	"drover/backend/config/document"
	"drover/backend/policy"
)

const (
	modelSection       = "model"
	delegationSection  = "delegation"
	permissionsSection = "permissions"
	backgroundSection  = "background"
	webSection         = "web"
	tracingSection     = "tracing"
	hostsSection       = "hosts"
)

// The keys that package agent reads, so that a fault in one agent's entry affects no other setting.
const (
	SubagentsKey = "subagents"
	RolesKey     = "model_roles"
	OverridesKey = "overrides"
	PluginsKey   = "plugins"
)

var (
	topLevelKeys = []string{
		modelSection, delegationSection, permissionsSection, backgroundSection, webSection, tracingSection, hostsSection,
		SubagentsKey, RolesKey, OverridesKey, PluginsKey,
	}
	// rightsKeys may not be ignored when misspelt or misplaced, since their defaults could allow more than was meant.
	rightsKeys = []string{permissionsSection, "mode", delegationSection, "enabled"}
)

// Load reads the settings afresh. An error is a document.Flaw that names the file, the line and the fix. The
// settings that come with it hold what could be read, and the fewest rights.
func Load(home string) (Settings, error) {
	path := SettingsPath(home)
	text, err := document.ReadOptional(path)
	own := readSettings(path, text)
	if err != nil {
		own.fail(err)
	}
	if !own.hasModel {
		theirs := readOllamaAgent()
		own.Model = theirs.Model
		own.Warnings = append(own.Warnings, theirs.Warnings...)
	}
	if len(own.problems) > 0 {
		own.Permissions.Mode, own.Delegation.Enabled = policy.ReadOnly, false
		return own.Settings, own.problems[0]
	}
	return own.Settings, nil
}

// reading is what one settings file says.
type reading struct {
	Settings
	path     string
	hasModel bool
	// written holds the valid values, in the file's order.
	written  []Edit
	problems []document.Flaw
}

func readSettings(path, text string) *reading {
	r := &reading{Settings: Defaults(), path: path}
	for _, section := range r.sections(text) {
		switch name := document.Fold(section.Key); name {
		case modelSection, delegationSection, permissionsSection, backgroundSection, webSection, tracingSection:
			r.readSection(name, section)
		case hostsSection:
			r.readHosts(section)
		case SubagentsKey:
			r.readLimits(section)
		case document.Fold(RolesKey), OverridesKey, PluginsKey:
		default:
			r.unknown(section, "", topLevelKeys)
		}
	}
	return r
}

// IsLimit reports whether a key of protoAgent's subagents map is a limit on delegation and not an agent.
func IsLimit(f document.Field) bool { return f.Is("max_concurrency") || f.Is("output_truncate") }

// readLimits takes the limits from protoAgent's subagents map. Those under delegation win, wherever that stands.
func (r *reading) readLimits(subagents document.Field) {
	fields, _ := subagents.Fields() // package agent reports a list or a fault
	for _, field := range fields {
		key := MaxConcurrency
		if field.Is("output_truncate") {
			key = OutputTruncate
		}
		if !IsLimit(field) || field.IsEmpty() || slices.ContainsFunc(r.written, func(e Edit) bool { return e.Key == key }) {
			continue
		}
		if err := r.readers()[key](field); err != nil {
			r.fail(err)
		}
	}
}

// readOllamaAgent reads the model block of ollama-agent's settings. What is wrong there is only ever a warning.
func readOllamaAgent() *reading {
	r := &reading{Settings: Defaults(), path: OllamaAgentPath()}
	text, err := document.ReadOptional(r.path)
	if err != nil {
		r.fail(err)
	}
	if section, found := document.Find(r.sections(text), modelSection); found {
		r.readSection(modelSection, section)
	}
	if len(r.written) > 0 {
		r.Model.InheritedFrom = r.path
	}
	r.Warnings = append(r.Warnings, r.problems...)
	return r
}

func (r *reading) fail(err error) { r.problems = append(r.problems, document.In(r.path, err)) }

func (r *reading) sections(text string) []document.Field {
	root, err := document.Parse(text)
	if err != nil {
		r.fail(err)
		return nil
	}
	return r.fields(root)
}

func (r *reading) fields(block document.Field) []document.Field {
	fields, err := block.Fields()
	if err != nil {
		r.fail(err)
	}
	return fields
}

func (r *reading) readSection(name string, section document.Field) {
	r.hasModel = r.hasModel || (name == modelSection && !section.IsEmpty())
	readers := r.readers()
	var known []string
	for _, key := range slices.Sorted(maps.Keys(readers)) {
		if keySection, keyName := key.split(); keySection == name {
			known = append(known, keyName)
		}
	}
	for _, field := range r.fields(section) {
		i := slices.IndexFunc(known, field.Is)
		if i < 0 {
			r.unknown(field, name, known)
			continue
		}
		if field.IsEmpty() {
			continue
		}
		key := Key(name + "." + known[i])
		field.Key = string(key)
		if err := readers[key](field); err != nil {
			r.fail(err)
			continue
		}
		r.written = append(r.written, Edit{Key: key, Value: field.Node})
	}
}

// unknown warns of a key that is not known in its section, or fails if it may have been meant to limit rights.
func (r *reading) unknown(field document.Field, section string, known []string) {
	key := field.Key
	if section != "" {
		key = section + "." + key
	}
	nearest := document.Nearest(field.Key, known)
	misplaced := slices.ContainsFunc(rightsKeys, field.Is) || (section == delegationSection && field.Is("disabled"))
	switch {
	case misplaced || (section == permissionsSection && nearest == ""):
		r.fail(document.Flawf(field.Line, "%s is not a setting. Rights are set by mode, indented under permissions, "+
			"and by enabled, indented under delegation. Move or remove this key.", key))
	case slices.Contains(rightsKeys, nearest):
		r.fail(document.Flawf(field.Line, "%s is not a setting. Did you mean %s? Correct or remove it.", key, nearest))
	default:
		warning := document.Flawf(field.Line, "%s is not a setting, so it is ignored.", key)
		if nearest != "" {
			warning.Reason += fmt.Sprintf(" Did you mean %s?", nearest)
		}
		r.Warnings = append(r.Warnings, document.In(r.path, warning))
		r.refuseNestedRights(field)
	}
}

// refuseNestedRights fails where a mode hides under a key that is too unlike "permissions" to be recognised.
func (r *reading) refuseNestedRights(block document.Field) {
	fields, _ := block.Fields() // a value that is not a block hides nothing
	if field, found := document.Find(fields, "mode"); found {
		if _, isMode := modes[document.Fold(field.Node.Value)]; isMode {
			r.unknown(field, block.Key, nil)
		}
	}
}
