package agent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

const defaultMaxTurns = 30

// draft is a definition while its keys are being read. Every format comes down to the same keys.
type draft struct {
	Definition
	flaws            []KeyFlaw
	instructionsLine int
	// bodyOptional lets the description stand in for missing instructions, as omp needs.
	bodyOptional bool
	rights       rights
	// These are set when something that looks like a limit on tools stands where it has no effect.
	strayList, strayDenial error
}

// entry is one definition as its file has it. With flaws it grants nothing. It is cached, so it must not be changed.
type entry struct {
	Definition
	flaws []KeyFlaw
	// key is its name, folded.
	key string
}

func (d *draft) entry() *entry {
	e := &entry{Definition: d.Definition, flaws: d.flaws, key: document.Fold(d.Name)}
	if len(d.flaws) > 0 {
		e.Definition = Definition{Name: d.Name, Path: d.Path, Line: d.Line, Written: d.Written, Notes: d.Notes}
	}
	e.Notes = slices.Clip(e.Notes) // so that whoever adds a note gets a copy
	return e
}

func failure(path, name string, err error) *entry {
	d := draft{Definition: Definition{Name: name, Path: path}}
	d.fail("", err)
	return d.entry()
}

// err is the first flaw, or nil.
func (e *entry) err() error {
	if len(e.flaws) == 0 {
		return nil
	}
	return document.Flaw{Path: e.Path, Line: e.flaws[0].Line, Reason: e.flaws[0].Reason}
}

func (d *draft) fail(key string, err error) {
	if err != nil {
		flaw := document.In("", err)
		d.flaws = append(d.flaws, KeyFlaw{Line: flaw.Line, Key: key, Reason: flaw.Reason})
	}
}

func (d *draft) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// synonyms maps other products' spellings, folded, to the keys of readers.
var synonyms = map[string]string{
	"thinking": "thinking_level", "reasoningeffort": "thinking_level", "effort": "thinking_level", "colour": "color",
	"allowedtools": "tools", "permission": "permissions", "skills": "autoload_skills", "externalagentid": "external_agent",
	"enable": "enabled", "disable": "disabled",
}

var (
	keys      = append(slices.Sorted(maps.Keys(readers)), "name")
	spellings = func() map[string]string {
		all := maps.Clone(synonyms)
		for _, key := range keys {
			all[document.Fold(key)] = key
		}
		return all
	}()
)

// CanonicalKey is the key that a spelling stands for, or empty.
func CanonicalKey(spelling string) string { return spellings[document.Fold(spelling)] }

var rightsKeys = []string{"tools", "allowed_tools", "disallowed_tools", "permissions", "permission_mode", "read_only"}

// concernsRights reports whether a key limits tools, or looks as if it were meant to.
func concernsRights(key string) bool {
	if known := CanonicalKey(key); known != "" {
		return slices.Contains(rightsKeys, known)
	}
	folded := document.Fold(key)
	return strings.Contains(folded, "tool") || folded == "deny" || folded == "allow" || document.Nearest(key, rightsKeys) != ""
}

func repeatedKey(field, first document.Field) error {
	return document.Flawf(field.Line, "%s is already set on line %d. Keep one of the two.", field.Key, first.Line)
}

// read goes on after a flaw, so that an editor can show them all.
func (d *draft) read(fields []document.Field, lead config.Model) *entry {
	d.fail("name", d.readName(fields))
	seen := map[string]document.Field{}
	var unused []string
	for _, field := range fields {
		key := CanonicalKey(field.Key)
		if key != "mcp_servers" && key != "system_prompt" && !concernsRights(field.Key) {
			d.suspectNested(field.Node)
		}
		first, repeated := seen[key]
		switch read := readers[key]; {
		case key == "" && concernsRights(field.Key):
			d.fail("tools", document.Flawf(field.Line, "%s is not a key that Drover knows, and it may be meant to limit this agent. Did you mean %s?",
				field.Key, cmp.Or(document.Nearest(field.Key, rightsKeys), "tools")))
			continue
		case key == "":
			unused = append(unused, withSuggestion(field.Key, keys))
			continue
		case repeated && key != "thinking_level":
			d.fail(key, repeatedKey(field, first))
		case repeated && !field.Is(key): // its synonyms give way
		case read != nil && (key == "tools" || key == "spawns" || !field.IsEmpty()):
			d.fail(key, read(d, field))
		}
		seen[key] = field
	}
	if len(unused) > 0 {
		d.notef("Drover does not use these keys: %s.", strings.Join(unused, ", "))
	}
	d.check(seen)
	if len(d.flaws) == 0 {
		d.finish(lead)
	}
	d.Written.Instructions = strings.TrimSpace(d.Written.Instructions)
	return d.entry()
}

func withSuggestion(word string, known []string) string {
	if nearest := document.Nearest(word, known); nearest != "" && word != "mode" {
		return fmt.Sprintf("%s (did you mean %s?)", word, nearest)
	}
	return word
}

// check finds what is wrong with the keys taken together.
func (d *draft) check(seen map[string]document.Field) {
	d.rights.write(&d.Written)
	isFlawed := func(key string) bool {
		return slices.ContainsFunc(d.flaws, func(f KeyFlaw) bool { return f.Key == key })
	}
	if d.Written.Description == "" && !isFlawed("description") {
		d.fail("description", document.Flawf(d.Line, "The description is missing. Add one that says when to use this agent."))
	}
	if strings.TrimSpace(d.Written.Instructions) == "" && !d.bodyOptional && !isFlawed("system_prompt") {
		d.fail("instructions", document.Flawf(d.Line, "The instructions are missing. Write them as system_prompt."))
	}
	if d.Written.Provider != "" && len(d.Written.Model) == 0 && !isFlawed("model") {
		d.fail("provider", document.Flawf(seen["provider"].Line, "A provider needs a model. Add one, or remove the provider."))
	}
	d.fail("disallowed_tools", d.strayDenial)
	if !d.rights.listed {
		d.fail("tools", d.strayList)
	}
}

// finish derives all that does not depend on roles or overrides.
func (d *draft) finish(lead config.Model) {
	k := &d.Written
	d.Description, d.Instructions = k.Description, k.Instructions
	d.grant(k.Tools)
	d.Spawns, d.Skills, d.Blocking, d.External, d.Disabled = k.Spawns, k.AutoloadSkills, k.Blocking, k.ExternalAgent, k.Disabled
	d.ContextWindow, d.Temperature = k.ContextWindow, k.Temperature
	d.MaxTurns, d.Color = cmp.Or(k.MaxTurns, defaultMaxTurns), cmp.Or(k.Color, colorOf(d.Name))
	switch {
	case strings.TrimSpace(k.Instructions) == "":
		d.Instructions = k.Description
		d.notef("There are no instructions below the frontmatter, so the description serves as them.")
	case k.Template:
		var err error
		if d.Instructions, err = render(k.Instructions, variables(d.Definition, lead)); err != nil {
			flaw := document.In("", err)
			flaw.Line = d.instructionsLine + max(flaw.Line-1, 0)
			d.fail("instructions", flaw)
		}
	case templateVariable.MatchString(k.Instructions):
		d.notef(`The instructions use template variables, which are left as written. Add "template: true" to fill them in.`)
	}
	d.Instructions = strings.TrimSpace(d.Instructions)
}
