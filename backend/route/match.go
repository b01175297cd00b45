package route

import (
	"slices"

	"drover/backend/agent"
	"drover/backend/intent"
)

// Fit is how well an agent's description matches a request.
type Fit struct {
	Agent *agent.Definition
	// Score is as in Match.
	Score float64
}

// Able lists the agents whose tools can do what a request asks, best match first. It leaves out the built-in agents for
// research unless the request is for the web, so that their names never draw work on code.
func Able(text string, agents []agent.Definition) []Fit {
	request := intent.Parse(text)
	wantsWeb := intent.WantsWeb(text) && !request.Changes() && !request.Has(intent.Command)
	var able []*agent.Definition
	var entries []Entry
	for i := range agents {
		d := &agents[i]
		if CanDo(d.Tools, request) && !d.Unlisted && (wantsWeb == canBrowse(d.Tools) || !d.BuiltIn && (!wantsWeb || len(d.MCP.Own) > 0)) {
			able, entries = append(able, d), append(entries, Entry{d.Name, d.Description})
		}
	}
	fits := make([]Fit, len(able))
	for i, match := range Rank(text, entries) {
		fits[i] = Fit{able[match.Index], match.Score}
	}
	return fits
}

// Entries is how agents are compared with a request.
func Entries(agents []agent.Definition) []Entry {
	entries := make([]Entry, len(agents))
	for i := range agents {
		entries[i] = Entry{agents[i].Name, agents[i].Description}
	}
	return entries
}

// Clear returns the best fit if the words alone settle it.
func Clear(fits []Fit) (agent.Definition, bool) {
	const enough = 2
	if len(fits) == 0 || fits[0].Score < enough || len(fits) > 1 && fits[1].Score*2 > fits[0].Score && !fits[1].Agent.BuiltIn {
		return agent.Definition{}, false
	}
	return *fits[0].Agent, true
}

// ForAnything is the agent for a task that suits no other, or names none.
const ForAnything = "general-purpose"

// Usual names the agent for work on the project that no description singles out.
func Usual(text string) string {
	switch request := intent.Parse(text); {
	case request.Changes():
		return "implementer"
	case request.Has(intent.Command):
		return ForAnything
	case intent.WantsWeb(text):
		return "researcher"
	default:
		return "explorer"
	}
}

// CanEdit reports whether a list of tools holds one that changes files.
func CanEdit(tools []string) bool {
	return slices.Contains(tools, "edit") || slices.Contains(tools, "write")
}

func canBrowse(tools []string) bool {
	return slices.Contains(tools, "web_search") || slices.Contains(tools, "fetch_url")
}

// CanDo reports whether a list of tools is enough for what a request orders.
func CanDo(tools []string, request intent.Request) bool {
	return (!request.Changes() || CanEdit(tools)) && (!request.Has(intent.Command) || slices.Contains(tools, "bash"))
}
