package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Registry is the agents that a workspace can use.
type Registry struct {
	// Agents holds the winning definition of each name, in order of precedence, and Disabled those that are switched off.
	Agents, Disabled []Definition
	// Broken holds every definition that did not load.
	Broken []Broken
	// Warnings lists what was ignored among roles and overrides.
	Warnings []document.Flaw
	// Roles holds the roles that have a model.
	Roles []Role

	adjustments adjustments
	home        string
	settings    config.Settings
}

// All lists the agents in order of precedence, with the disabled ones.
func (r Registry) All() []Definition {
	if len(r.Disabled) == 0 {
		return r.Agents
	}
	all := slices.Concat(r.Agents, r.Disabled)
	slices.SortFunc(all, func(a, b Definition) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// SameName reports whether two names differ only in case and separators.
func SameName(a, b string) bool { return a != "" && (a == b || document.Fold(a) == document.Fold(b)) }

func indexOf(definitions []Definition, name string) int {
	for _, same := range []func(a, b string) bool{strings.EqualFold, SameName} { // the first is far quicker
		for i := range definitions {
			if same(definitions[i].Name, name) {
				return i
			}
		}
	}
	return -1
}

func (r Registry) broken(name string) (Broken, bool) {
	if i := slices.IndexFunc(r.Broken, func(b Broken) bool { return SameName(b.Name, name) }); i >= 0 {
		return r.Broken[i], true
	}
	return Broken{}, false
}

func (r Registry) names() []string {
	names := make([]string, len(r.Agents))
	for i := range r.Agents {
		names[i] = r.Agents[i].Name
	}
	return names
}

// maxListed keeps the error for an unknown name short enough for a small model's window.
const maxListed = 30

// Find looks an agent up by its name or title, in any letter case. The error says why a definition cannot run, or lists
// the names that exist.
func (r Registry) Find(name string) (Definition, error) {
	wanted := Slug(name)
	if i := indexOf(r.Agents, wanted); i >= 0 {
		return r.Agents[i], nil
	}
	if i := indexOf(r.Disabled, wanted); i >= 0 {
		return Definition{}, fmt.Errorf("The agent %s is disabled. Enable it on the Agents page, or with `drover agents enable %[1]s`.", r.Disabled[i].Name)
	}
	if broken, found := r.broken(wanted); found {
		return Definition{}, fmt.Errorf("The agent %s did not load. %w", broken.Name, broken.Flaw)
	}
	names, hint := r.names(), ""
	if nearest := document.Nearest(wanted, names); nearest != "" {
		hint = fmt.Sprintf(" Did you mean %s?", nearest)
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return Definition{}, fmt.Errorf("There is no agent named %.80q.%s The agents are: %s.", name, hint, cmp.Or(strings.Join(names, ", "), "none"))
}

// Lookup is Find for an agent that may be disabled.
func (r Registry) Lookup(name string) (Definition, error) {
	if i := indexOf(r.Disabled, Slug(name)); i >= 0 {
		return r.Disabled[i], nil
	}
	return r.Find(name)
}

// Taken reports whether a new agent of this name would hide another or clash with one.
func (r Registry) Taken(name string) bool {
	name = Slug(name)
	_, isBroken := r.broken(name)
	return name == leadName || isBroken || indexOf(r.Agents, name) >= 0 || indexOf(r.Disabled, name) >= 0
}

// Parse reads the text of an agent file that need not exist, with the registry's roles and without its overrides. The
// path may be empty. With flaws, only the name, the notes and the keys that could be read are set.
func (r Registry) Parse(path, text string) (Definition, []KeyFlaw) {
	if len(text) > document.MaxBytes {
		return Definition{}, []KeyFlaw{{Reason: "The text is larger than 1 MB. Shorten it."}}
	}
	e := readMarkdown(path, document.Plain(text), r.settings.Model)
	if len(e.flaws) > 0 {
		return e.Definition, e.flaws
	}
	// A file that is not the user's own may have come with a cloned project.
	from := source{name: FromProject, inProject: true}
	if relative, err := filepath.Rel(HomeFolder(r.home), path); path == "" || err == nil && filepath.IsLocal(relative) {
		from = source{name: FromHome}
	}
	from.stamp(&e.Definition)
	r.resolveModels(&e.Definition, r.choose)
	return e.Definition, nil
}

// With returns a copy in which a definition from Parse is enabled and wins its name, with the user's overrides. It
// replaces any agent from the same file.
func (r Registry) With(d Definition) Registry {
	if a := r.adjustments[document.Fold(d.Name)]; a != nil {
		a.apply(&d)
		r.resolveModels(&d, r.choose)
	}
	d.Disabled = false
	isReplaced := func(other Definition) bool {
		return SameName(other.Name, d.Name) || d.Path != "" && other.Path == d.Path
	}
	at := max(slices.IndexFunc(r.Agents, isReplaced), 0)
	r.Agents = slices.Insert(slices.DeleteFunc(slices.Clone(r.Agents), isReplaced), at, d)
	r.Disabled = slices.DeleteFunc(slices.Clone(r.Disabled), isReplaced)
	r.Broken = slices.DeleteFunc(slices.Clone(r.Broken), func(b Broken) bool { return SameName(b.Name, d.Name) })
	return r
}

// SpawnedBy returns the part of the registry that an agent may delegate to, which never holds itself.
func (r Registry) SpawnedBy(parent Definition) Registry {
	part := Registry{Roles: r.Roles, home: r.home, settings: r.settings}
	if len(parent.Spawns) == 0 {
		return part
	}
	isNamed := func(name string) bool {
		return slices.ContainsFunc(parent.Spawns, func(spawn string) bool { return SameName(spawn, name) })
	}
	isAllowed := func(name string) bool {
		return !SameName(name, parent.Name) && (parent.Spawns[0] == everyAgent || isNamed(name))
	}
	for _, d := range r.All() {
		if d.Unlisted = d.Unlisted && !isNamed(d.Name); isAllowed(d.Name) && d.Disabled {
			part.Disabled = append(part.Disabled, d)
		} else if isAllowed(d.Name) {
			part.Agents = append(part.Agents, d)
		}
	}
	part.Broken = slices.DeleteFunc(slices.Clone(r.Broken), func(b Broken) bool { return !isAllowed(b.Name) })
	return part
}
