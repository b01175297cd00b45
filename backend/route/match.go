package route

import (
	"cmp"
	"slices"

	"drover/backend/agent"
	"drover/backend/intent"
)

// Fit is how well an agent's description matches a request.
type Fit struct {
	Agent agent.Definition
	// Score counts the words that they share, each divided among the agents that have it. A word of the name is worth two.
	Score float64
}

// Able lists the agents whose tools can do what a request asks, best match first.
func Able(text string, agents []agent.Definition) []Fit {
	request := intent.Parse(text)
	var fits []Fit
	for _, definition := range agents {
		if canDo(definition, request) {
			fits = append(fits, Fit{Agent: definition})
		}
	}
	for _, stem := range intent.Stems(text) {
		worth, holders := make([]float64, len(fits)), 0.0
		for i, fit := range fits {
			if worth[i] = mentions(fit.Agent, stem); worth[i] > 0 {
				holders++
			}
		}
		for i := range fits {
			fits[i].Score += worth[i] / max(holders, 1)
		}
	}
	slices.SortStableFunc(fits, func(a, b Fit) int { return cmp.Compare(b.Score, a.Score) })
	return fits
}

func mentions(definition agent.Definition, stem string) float64 {
	switch {
	case intent.Shared([]string{stem}, intent.Stems(definition.Name)) > 0:
		return 2
	case intent.Shared([]string{stem}, intent.Stems(definition.Description)) > 0:
		return 1
	default:
		return 0
	}
}

// Clear returns the best fit if the words alone settle it.
func Clear(fits []Fit) (agent.Definition, bool) {
	const enough = 2
	if len(fits) == 0 || fits[0].Score < enough || len(fits) > 1 && fits[1].Score*2 > fits[0].Score && !fits[1].Agent.BuiltIn {
		return agent.Definition{}, false
	}
	return fits[0].Agent, true
}

// Usual names the agent for work on the project that no description singles out.
func Usual(text string) string {
	switch request := intent.Parse(text); {
	case request.Changes():
		return "implementer"
	case request.Has(intent.Command):
		return "general-purpose"
	default:
		return "explorer"
	}
}

// CanEdit reports whether a list of tools holds one that changes files.
func CanEdit(tools []string) bool {
	return slices.Contains(tools, "edit") || slices.Contains(tools, "write")
}

func canDo(definition agent.Definition, request intent.Request) bool {
	return (!request.Changes() || CanEdit(definition.Tools)) && (!request.Has(intent.Command) || slices.Contains(definition.Tools, "bash"))
}
