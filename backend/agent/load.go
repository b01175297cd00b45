package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
)

// Load reads every definition as it is now, and parses only the files that have changed. A broken one affects no other
// name. It does keep its own name, because the definition behind it may have other rights than the user believes are in
// force.
func Load(home, workspace string, settings config.Settings) Registry {
	l := loading{
		Registry:       Registry{home: home, settings: settings, adjustments: adjustments{}},
		ompAdjustments: adjustments{}, choices: map[string]Choice{},
	}
	l.readSettings(workspace)
	lead := newLead(settings.Model)
	all := sources(home, workspace)
	entries, count := make([][]*entry, len(all)), 0
	for i, from := range all {
		entries[i] = from.read(lead)
		count += len(entries[i])
	}
	l.Agents, l.winners = make([]Definition, 0, count), make(map[string]int, count)
	for i, from := range all {
		for _, e := range entries[i] {
			l.add(e, from)
		}
	}
	l.warnOfUnused()
	for i := range l.Agents {
		if l.Agents[i].Disabled {
			l.Disabled = append(l.Disabled, l.Agents[i])
		}
	}
	if len(l.Disabled) > 0 {
		l.Agents = slices.DeleteFunc(l.Agents, func(d Definition) bool { return d.Disabled })
	}
	return l.Registry
}

// Forget makes the next Load read every file, even one whose size and time are as they were.
func Forget() { document.Forget() }

// loading is a registry while its definitions are added.
type loading struct {
	Registry
	// winners holds, by folded name, the index in Agents, or blocked.
	winners        map[string]int
	ompAdjustments adjustments
	choices        map[string]Choice
}

const blocked = -1

func (l *loading) warn(path string, err error) {
	if err != nil {
		l.Warnings = append(l.Warnings, document.In(path, err))
	}
}

// readSettings reads the roles and the overrides. Drover's win over omp's, and omp's for a project over its general ones.
func (l *loading) readSettings(workspace string) {
	path := config.SettingsPath(l.home)
	root, _ := document.ReadTree(path) // the source of its agents reports a broken file
	l.readRoles(path, root.At(config.RolesKey), false)
	if omp, found := config.FindOmpFolder(workspace, ""); found {
		l.readOmpSettings(omp.Folder, true)
	}
	if folder := ompUserFolder(); folder != "" {
		l.readOmpSettings(folder, false)
	}

	named, _ := root.At(config.SubagentsKey).Fields() // a list overrides nothing
	l.adjustments.read(path, slices.DeleteFunc(named, func(f document.Field) bool { return config.IsLimit(f) || definesAgent(f) }))
	named, err := root.At(config.OverridesKey).Fields()
	if err != nil {
		l.Broken = append(l.Broken, Broken{Flaw: document.In(path, err), Source: FromSettings})
	}
	l.adjustments.read(path, named)
}

func ompUserFolder() string {
	if config.OmpProfile() == "" {
		return ""
	}
	return filepath.Join(config.OmpProfile(), "agent")
}

func (l *loading) add(e *entry, from source) {
	winner, isTaken := l.winners[e.key]
	adjustment, err := l.adjustments[e.key], e.err()
	if adjustment != nil {
		adjustment.used = true
	}
	switch {
	case err != nil:
		l.fail(e, from.name, err)
	case !isTaken && adjustment != nil && adjustment.err != nil:
		l.fail(e, FromSettings, adjustment.err)
	case !isTaken:
		l.admit(e, from)
	case winner == blocked:
	case l.Agents[winner].Source == from.name && l.Agents[winner].Plugin == from.plugin.ID:
		flaw := document.Flawf(e.Line, "An agent named %s is already defined in %s. Rename one of the two.", e.Name, l.Agents[winner].Path)
		l.fail(e, from.name, document.In(e.Path, flaw))
	default:
		l.Agents[winner].Hides = append(l.Agents[winner].Hides, Origin{Source: from.name, Path: e.Path})
	}
}

// fail takes a document.Flaw that names its file.
func (l *loading) fail(e *entry, source Source, err error) {
	flaw, _ := errors.AsType[document.Flaw](err)
	l.Broken = append(l.Broken, Broken{Flaw: flaw, Source: source, Name: e.Name})
	if _, isTaken := l.winners[e.key]; !isTaken {
		l.winners[e.key] = blocked
	}
}

func (l *loading) admit(e *entry, from source) {
	l.winners[e.key] = len(l.Agents)
	l.Agents = append(l.Agents, e.Definition)
	d := &l.Agents[len(l.Agents)-1]
	d.rank = len(l.Agents)
	from.stamp(d)
	if a := l.ompAdjustments[e.key]; a != nil && (from.name == FromOmp || from.name == FromProjectOmp || from.name == FromPlugin) {
		a.apply(d)
	}
	if a := l.adjustments[e.key]; a != nil {
		a.apply(d)
	}
	l.resolveModels(d, l.chooseOnce)
}

// chooseOnce saves resolving the same models for each of many agents.
func (l *loading) chooseOnce(written []string, provider string) Choice {
	key := provider + "\n" + strings.Join(written, "\n")
	choice, isKnown := l.choices[key]
	if !isKnown {
		choice = l.choose(written, provider)
		l.choices[key] = choice
	}
	return choice
}

// lead is the lead's model, which templates can name, with a text that changes whenever it does.
type lead struct {
	config.Model
	variant string
}

func newLead(model config.Model) lead { return lead{model, fmt.Sprint(modelSettings(model))} }
