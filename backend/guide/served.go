package guide

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/prompt"
	"drover/backend/run"
)

// Served is what is known of a tool that an MCP server offers.
type Served struct {
	Reads bool
	// Dedicated marks a tool of a server that the agent was given in particular, and so exists to use.
	Dedicated bool
}

// menuLength is the most tools that a model is asked to choose among.
const menuLength = 12

// mayServe keeps a small model from answering a question with a change.
func (g Guide) mayServe(tool llm.ToolSpec) bool {
	served, isServed := g.Served[tool.Name]
	return !isServed || served.Reads || !g.Small || slices.ContainsFunc(intent.Parse(g.turn().Text), func(clause intent.Clause) bool {
		return clause.Kind != intent.Question && clause.Kind != intent.Prohibition
	})
}

// isMeant reports whether a served tool is worth showing whatever its words are.
func (g Guide) isMeant(tool llm.ToolSpec) bool {
	served, isServed := g.Served[tool.Name]
	return isServed && (served.Dedicated || hasWord(g.turn().Text, mcpconfig.ServerOf(tool.Name)))
}

// namedTools lists the served tools that the request calls by name. A name that is an ordinary word does not count.
func (g Guide) namedTools() (named []string) {
	for name := range g.Served {
		if own := shortName(name); strings.ContainsAny(own, "_-") && (hasWord(g.turn().Text, own) || hasWord(g.turn().Text, name)) {
			named = append(named, name)
		}
	}
	return named
}

// narrow has the model pick one of the served tools by its purpose, since all their schemas would cost far more than
// the question. It returns that one with the tools that are not served.
func (g Guide) narrow(ctx context.Context, tools []llm.ToolSpec) ([]llm.ToolSpec, error) {
	isServed := func(tool llm.ToolSpec) bool { _, found := g.Served[tool.Name]; return found }
	rest := slices.DeleteFunc(slices.Clone(tools), isServed)
	served := slices.DeleteFunc(slices.Clone(tools), func(tool llm.ToolSpec) bool { return !isServed(tool) })
	if len(served) < 2 {
		return tools, nil
	}
	asked := intent.Stems(g.turn().Text)
	slices.SortStableFunc(served, func(a, b llm.ToolSpec) int { return sharedWith(asked, Purpose(b)) - sharedWith(asked, Purpose(a)) })
	if g.Small && sharedWith(asked, Purpose(served[0])) > 0 { // it chooses worse than the words do
		served = slices.DeleteFunc(served, func(tool llm.ToolSpec) bool { return sharedWith(asked, Purpose(tool)) == 0 })
	}
	byName := map[string]llm.ToolSpec{}
	var menu []string
	for _, tool := range served[:min(len(served), menuLength)] {
		name := shortName(tool.Name)
		line := Purpose(tool)
		if _, isTaken := byName[name]; isTaken {
			name, line = tool.Name, tool.Name+strings.TrimPrefix(line, name)
		}
		byName[name], menu = tool, append(menu, "- "+line)
	}
	question := fmt.Sprintf("Tools:\n%s\n\n%s\n\nWhich tool is needed for this request? Say %s if no tool is.", strings.Join(menu, "\n"), g.task(), nobody)
	messages := g.Conversation.Guided(question)
	if g.Small {
		messages = []llm.Message{{Role: llm.User, Content: question}}
	}
	name, err := g.pick(ctx, messages, "tool", append(slices.Sorted(maps.Keys(byName)), nobody))
	if picked, found := byName[name]; found {
		rest = append(rest, picked)
	}
	return rest, err
}

// withoutInventions drops the optional texts that a small model made up for a served tool, such as a date or a path.
func (g Guide) withoutInventions(call run.Call, tools []llm.ToolSpec) run.Call {
	at := slices.IndexFunc(tools, func(tool llm.ToolSpec) bool { return tool.Name == call.Tool })
	var args map[string]json.RawMessage
	if _, isServed := g.Served[call.Tool]; !isServed || !g.Small || at < 0 || json.Unmarshal(call.Args, &args) != nil {
		return call
	}
	var schema struct {
		Required   []string
		Properties map[string]struct{ Enum []any }
	}
	_ = json.Unmarshal(tools[at].Parameters, &schema) // then nothing is required
	said := strings.ToLower(g.turn().Text + g.turn().Background)
	maps.DeleteFunc(args, func(name string, value json.RawMessage) bool {
		var text string
		return json.Unmarshal(value, &text) == nil && !slices.Contains(schema.Required, name) && schema.Properties[name].Enum == nil &&
			(text == "" || !strings.Contains(said, strings.ToLower(text)))
	})
	call.Args, _ = json.Marshal(args) // it was read from JSON
	return call
}

// servedOutcome is the whole answer of a small model's turn once a served tool has made a change or failed. Asked to
// go on, the model would make the change again in a file, or invent what the tool did not say.
func (g Guide) servedOutcome() (outcome run.Replied, isFinal bool) {
	var results []string
	for _, call := range g.turn().Calls() {
		if served, isServed := g.Served[call.Tool]; isServed && g.Small {
			results = append(results, call.Result.Text)
			isFinal = isFinal || !served.Reads || !call.Succeeded()
		}
	}
	return run.Replied{Text: prompt.Paragraphs(results...)}, isFinal
}
