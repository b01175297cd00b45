package guide

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/run"
)

// otherTools lists the tools that have no move. A small model calls whatever it is shown, so it is shown only those
// that have enough words in common with the request, and only until it has called one.
func (g Guide) otherTools() []llm.ToolSpec {
	const enough = 2
	asked := intent.Stems(g.turn().Text)
	return slices.DeleteFunc(slices.Clone(g.Specs), func(tool llm.ToolSpec) bool {
		if slices.Contains(withMoves, tool.Name) || !g.Small {
			return slices.Contains(withMoves, tool.Name)
		}
		return intent.Shared(asked, intent.Stems(wordsOf(tool))) < min(enough, len(asked)) || g.turn().Count(run.ByModel) > 0
	})
}

// wordsOf is all that a tool says of itself and of its parameters.
func wordsOf(tool llm.ToolSpec) string {
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	_ = json.Unmarshal(tool.Parameters, &schema) // an odd schema adds no words
	words := []string{tool.Name, tool.Description}
	for name, property := range schema.Properties {
		words = append(words, name, property.Description)
	}
	return strings.NewReplacer("_", " ", ".", " ").Replace(strings.Join(words, " "))
}

// callOthers has the model write any number of calls to the given tools, or none.
func (g Guide) callOthers(ctx context.Context, tools []llm.ToolSpec) ([]run.Call, error) {
	form := toolcall.NewListForm(tools)
	reply, err := g.Ask(ctx, llm.Request{
		Messages: g.Conversation.Guided(form.Instructions + "\n\n" + g.task()), Format: form.Schema, MaxTokens: longForm,
	})
	_, written := form.Read(reply.Content)
	var calls []run.Call
	for _, w := range written {
		if !slices.ContainsFunc(calls, func(c run.Call) bool { return c.Tool == w.Name && string(c.Args) == string(w.Args) }) {
			calls = append(calls, run.Call{Tool: w.Name, Args: w.Args})
		}
	}
	return calls, err
}
