package engine

import (
	"slices"

	"drover/backend/agent"
	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
)

const (
	// maxDepth is how far below the lead a subagent may be.
	maxDepth = 2
	// maxHinted is how many further agents, and how many further skills, one message is told of.
	maxHinted = 3
)

// frozen is the names that the run's prompt first listed, or nil. They stay, so that the server's cache holds when an
// agent or a skill is added.
func (r *runner) frozen(names func(*run.Turn) []string) []string {
	for _, turn := range r.run.Turns {
		if listed := names(turn); len(listed) > 0 {
			return listed
		}
	}
	return nil
}

// roster is the agents that this run's model chooses among.
func (r *runner) roster() []agent.Definition {
	var roster []agent.Definition
	for _, name := range r.frozen(func(turn *run.Turn) []string { return turn.Roster }) {
		for i := range r.registry.Agents {
			if r.registry.Agents[i].Name == name {
				roster = append(roster, r.registry.Agents[i])
			}
		}
	}
	if len(roster) == 0 {
		return prompt.Offered(uncrowded(r.registry.Agents,
			func(d *agent.Definition) bool { return d.BuiltIn || d.InProject }, func(d *agent.Definition) bool { return d.BuiltIn }))
	}
	return roster
}

// uncrowded applies each filter in turn for as long as there is a crowd. The first few of a crowd are no more likely to
// be wanted than the rest, so listing them would only cost time.
func uncrowded[T any](all []T, filters ...func(*T) bool) []T {
	const crowd = 30
	for _, keep := range filters {
		if len(all) <= crowd {
			break
		}
		var kept []T
		for i := range all {
			if keep(&all[i]) {
				kept = append(kept, all[i])
			}
		}
		all = kept
	}
	return all
}

// agentsNow is the definitions as they are when a step delegates. A lead's first step that asked no model comes at
// once after the turn's own reading of them.
func (r *runner) agentsNow() agent.Registry {
	if steps := r.turn().Steps; r.isLead() && len(steps) == 1 && steps[0].Origin == run.ByDrover {
		return r.registry
	}
	return r.agents()
}

// spawnable is the agents that a subagent at the given depth may delegate to. The lead's own subagents are at depth 1.
func spawnable(all agent.Registry, definition agent.Definition, depth int) agent.Registry {
	if depth >= maxDepth {
		definition.Spawns = nil
	}
	return all.SpawnedBy(definition)
}

// settleLists logs the names that the prompt lists, once, and the further ones that match this turn's message. A guided
// model is shown neither.
func (r *runner) settleLists() error {
	turn := r.turn()
	if turn.Guided || len(turn.Steps) > 0 {
		return nil
	}
	prepared, roster, skills := turn.Prepared, r.roster(), r.listedSkills()
	if r.frozen(func(turn *run.Turn) []string { return turn.Roster }) == nil {
		for _, definition := range roster {
			prepared.Roster = append(prepared.Roster, definition.Name)
		}
	}
	if r.frozen(func(turn *run.Turn) []string { return turn.Skills }) == nil {
		for _, entry := range skills {
			prepared.Skills = append(prepared.Skills, entry.Name)
		}
	}
	var agents []route.Entry
	if !r.isAddressed() {
		agents = further(turn.Text, route.Entries(r.registry.Agents), route.Entries(roster))
	}
	prepared.Hint = prompt.Hint(agents, further(turn.Text, entriesOf(r.choosableSkills()), skills))
	if len(prepared.Roster)+len(prepared.Skills)+len(prepared.Hint) == 0 {
		return nil
	}
	return r.append(prepared)
}

func (r *runner) isAddressed() bool {
	name, _ := route.Addressed(r.turn().Text)
	return name != "" && r.registry.Taken(name)
}

// further is the best matches for a text that are not listed already.
func further(text string, all, listed []route.Entry) (matching []route.Entry) {
	if len(all) == len(listed) {
		return nil
	}
	for _, match := range route.Best(text, all, maxHinted) {
		if !slices.Contains(listed, all[match.Index]) {
			matching = append(matching, all[match.Index])
		}
	}
	return matching
}

func (r *runner) system() prompt.System {
	guided := r.turn().Guided
	var system prompt.System
	if r.isLead() {
		system = prompt.ForLead(r.instructions, r.project, r.roster(), guided)
	} else if system = prompt.ForSubagent(r.instructions, r.project, len(r.tools) > 0 && !guided); !guided {
		system = system.WithSubagents(r.roster())
	}
	if !guided {
		system = system.WithSkills(r.listedSkills())
	}
	if r.output != nil {
		return system.WithOutput(r.output.JSON)
	}
	return system
}
