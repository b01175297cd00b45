package agentfile

import (
	"regexp"
	"slices"

	"drover/backend/agent"
)

// order opens a sentence or an item of a list, so "Never edit files" is none.
const order = `(?im)(?:^\W*(?:\d+\W+)?|[.:;]\s+|\b(?:then|and|always|must|should)\s+)`

var needs = []struct {
	order *regexp.Regexp
	tools []string
	note  string
}{
	{
		regexp.MustCompile(order + `(?:(?:edit|modify|create|write|update) (?:\w+ ){0,2}files?\b|(?:write|save) (?:\w+ ){0,3}to (?:a file|disk|\S+\.\w{1,4}\b))`),
		[]string{"edit", "write", "bash"}, "Its instructions tell it to change files, and it has no tool that can. Give it edit or write, or it may only claim to.",
	},
	{
		regexp.MustCompile(order + "(?:run|execute) (?:`|(?:\\w+ ){0,2}(?:tests?|commands?|build|linter|scripts?)\\b)"),
		[]string{"bash"}, "Its instructions tell it to run commands, and it has no tool that can. Give it bash, or it may only claim to.",
	},
}

// Mismatches says what an agent is told to do and has no tool for. Tools that are not Drover's own may do anything.
func Mismatches(d agent.Definition) (notes []string) {
	if d.External != nil || len(d.Spawns)+len(d.MCP.Own)+len(d.MCP.Allowed) > 0 {
		return nil
	}
	for _, need := range needs {
		if need.order.MatchString(d.Instructions) && !slices.ContainsFunc(need.tools, func(tool string) bool { return slices.Contains(d.Tools, tool) }) {
			notes = append(notes, need.note)
		}
	}
	return notes
}
