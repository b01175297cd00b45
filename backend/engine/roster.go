package engine

import (
	"context"

	"drover/backend/agent"
	"drover/backend/prompt"
)

// roster is the agents that this run's model chooses among.
func (r *runner) roster() []agent.Definition { return prompt.Offered(r.registry.Agents) }

// spawnable is the agents that a subagent at the given depth may delegate to. The lead's own subagents are at depth 1.
func spawnable(all agent.Registry, definition agent.Definition, depth int) agent.Registry {
	return agent.Registry{}
}

// suggest may open a turn with a step that needs no model, such as loading skills or naming further agents.
func (r *runner) suggest(context.Context) (taken bool, err error) { return false, nil }

func (r *runner) system() prompt.System {
	if r.isLead() {
		return prompt.ForLead(r.instructions, r.project, r.roster(), r.turn().Guided)
	}
	system := prompt.ForSubagent(r.instructions, r.project, len(r.tools) > 0 && !r.turn().Guided)
	if r.output != nil {
		return system.WithOutput(r.output.JSON)
	}
	return system
}
