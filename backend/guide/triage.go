package guide

import (
	"context"
	"errors"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/route"
)

// Triage names the agent that can take a whole request off a lead that calls tools, or returns "" to leave it to that lead.
// Its question is a fraction of the lead's prompt, and is not asked where the words settle it.
func (g Guide) Triage(ctx context.Context, text string, agents []agent.Definition) (string, error) {
	fits := route.Able(text, agents)
	if chosen, isClear := route.Clear(fits); isClear && intent.IsOneStep(text) {
		return chosen.Name, nil
	}
	var able []agent.Definition
	for _, fit := range fits {
		// An agent for anything can do no more than the lead, unless it has servers.
		if fit.Agent.Name != route.ForAnything || !fit.Agent.BuiltIn || len(fit.Agent.Servers) > 0 {
			able = append(able, *fit.Agent)
		}
	}
	if able = prompt.Offered(able); len(able) == 0 {
		return "", nil
	}
	// One order for every request keeps the question in the server's cache.
	slices.SortFunc(able, func(a, b agent.Definition) int { return strings.Compare(a.Name, b.Name) })
	name, err := g.pick(ctx, []llm.Message{
		{Role: llm.System, Content: `Reply {"agent": name} with the agent that can do all that the user asks.` + "\n" + prompt.Roster(able) +
			"\n- " + nobody + ": It takes several of them, or no look at the project."},
		{Role: llm.User, Content: intent.Gist(text)},
	}, "agent", append(namesOf(able), nobody))
	if _, ranOn := errors.AsType[endless](err); name == nobody || ranOn || errors.Is(err, ErrOffSchema) || errors.Is(err, llm.ErrMalformedCall) {
		return "", nil
	}
	return name, err
}
