package guide

import (
	"context"
	"slices"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/route"
)

const nobody = "none"

// Delegate names the agent for a request, or returns "" for one that the lead should answer itself. It asks the model
// only if the words leave a real choice.
func (g Guide) Delegate(ctx context.Context, text string, agents []agent.Definition, aboutProject bool) (string, error) {
	fits := route.Able(text, agents)
	aboutProject = aboutProject || intent.WantsWeb(text) // a guided lead could do neither itself
	if chosen, isClear := route.Clear(fits); isClear && (aboutProject || !chosen.BuiltIn) {
		return chosen.Name, nil
	}
	if name := servedBy(text, agents); name != "" {
		return name, nil
	}
	usual := route.Usual(text)
	var candidates []agent.Definition
	for _, fit := range fits {
		if !g.Small || fit.Score >= 1 && !fit.Agent.BuiltIn || aboutProject && fit.Agent.Name == usual {
			candidates = append(candidates, *fit.Agent)
		}
	}
	candidates = prompt.Offered(candidates)
	roster, names := prompt.Roster(candidates), namesOf(candidates)
	if !g.Small || !slices.Contains(names, usual) {
		names, roster = append(names, nobody), roster+"\n- "+nobody+": General knowledge, small talk and anything else."
	}
	name := names[0]
	if len(names) > 1 {
		var err error
		name, err = g.pick(ctx, []llm.Message{
			{Role: llm.System, Content: "Pick the agent whose description fits the user's request.\n" + roster},
			{Role: llm.User, Content: text},
		}, "agent", names)
		if err != nil {
			return "", err
		}
	}
	if name == nobody {
		return "", nil
	}
	return name, nil
}

func namesOf(agents []agent.Definition) (names []string) {
	for _, definition := range agents {
		names = append(names, definition.Name)
	}
	return names
}
