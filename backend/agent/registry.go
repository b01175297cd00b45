package agent

import (
	"fmt"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Registry is the agents that a workspace can use.
type Registry struct {
	// Agents holds the winning definition of each name, in order of precedence.
	Agents []Definition
	// Broken holds every definition that did not load.
	Broken []Broken
}

// Load reads every definition afresh. A broken one affects no other name. It does keep its own name, because the
// definition behind it may have other rights than the user believes are in force.
func Load(home, workspace string, settings config.Settings) Registry {
	var registry Registry
	for _, source := range sources(home, workspace) {
		for _, entry := range source.read(settings.Model) {
			entry.Source, entry.BuiltIn = source.name, source.name == FromDrover
			registry.add(entry)
		}
	}
	return registry
}

// entry is one definition as a source read it. With an error, only its name and place mean anything.
type entry struct {
	Definition
	line int
	err  error
}

func (r *Registry) add(e entry) {
	winner := slices.IndexFunc(r.Agents, func(d Definition) bool { return sameName(d.Name, e.Name) })
	if e.err == nil && winner >= 0 && r.Agents[winner].Source == e.Source {
		e.err = document.Flawf(e.line, "An agent named %s is already defined in %s. Rename one of the two.", e.Name, r.Agents[winner].Path)
	}
	_, blocked := r.broken(e.Name)
	switch {
	case e.err != nil:
		r.Broken = append(r.Broken, Broken{Flaw: document.In(e.Path, e.err), Source: e.Source, Name: e.Name})
	case winner >= 0:
		r.Agents[winner].Hides = append(r.Agents[winner].Hides, Origin{Source: e.Source, Path: e.Path})
	case !blocked:
		r.Agents = append(r.Agents, e.Definition)
	}
}

func (r Registry) broken(name string) (Broken, bool) {
	if i := slices.IndexFunc(r.Broken, func(b Broken) bool { return sameName(b.Name, name) }); i >= 0 {
		return r.Broken[i], true
	}
	return Broken{}, false
}

func sameName(a, b string) bool { return a != "" && document.Fold(a) == document.Fold(b) }

// maxListed keeps the error for an unknown name short enough for a small model's window.
const maxListed = 30

// Find looks an agent up by name, in any letter case. The error says why a broken definition did not load, or lists
// the names that exist.
func (r Registry) Find(name string) (Definition, error) {
	wanted := slug(name)
	var names []string
	for _, definition := range r.Agents {
		if sameName(definition.Name, wanted) {
			return definition, nil
		}
		names = append(names, definition.Name)
	}
	if broken, found := r.broken(wanted); found {
		return Definition{}, fmt.Errorf("The agent %s did not load. %w", broken.Name, broken.Flaw)
	}
	hint := ""
	if nearest := document.Nearest(wanted, names); nearest != "" {
		hint = fmt.Sprintf(" Did you mean %s?", nearest)
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return Definition{}, fmt.Errorf("There is no agent named %.80q.%s The agents are: %s.", name, hint, strings.Join(names, ", "))
}
