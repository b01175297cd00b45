package guide

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/mcpconfig"
	"drover/backend/run"
)

// ofMemory names the tools that the engine calls for a small model.
var ofMemory = []string{"memory_recall", "memory_list", "memory_ingest", "knowledge_ingest"}

// otherTools lists the tools that have no move. A small model calls whatever it is shown, so it is shown only those
// that have enough words in common with the request, and only until it has called one.
func (g Guide) otherTools() []llm.ToolSpec {
	asked, named := intent.Stems(g.turn().Text), g.namedTools()
	return slices.DeleteFunc(slices.Clone(g.Specs), func(tool llm.ToolSpec) bool {
		if slices.Contains(withMoves, tool.Name) || !g.Small {
			return slices.Contains(withMoves, tool.Name)
		}
		concerned := sharedWith(asked, wordsOf(tool)) >= min(enoughWords, len(asked)) || g.isMeant(tool)
		if len(named) > 0 {
			concerned = slices.Contains(named, tool.Name)
		}
		return !concerned || g.turn().Count(run.ByModel) > 0 || slices.Contains(ofMemory, tool.Name) || !g.mayServe(tool)
	})
}

// wordsOf is all that a tool says of itself and of its parameters.
func wordsOf(tool llm.ToolSpec) string {
	var schema struct {
		Properties map[string]struct{ Description string }
	}
	_ = json.Unmarshal(tool.Parameters, &schema) // an odd schema adds no words
	words := []string{strings.TrimPrefix(tool.Name, mcpconfig.Prefix), tool.Description}
	for name, property := range schema.Properties {
		words = append(words, name, property.Description)
	}
	return strings.Join(words, " ")
}

// callOthers has the model write any number of calls to the given tools, or none.
func (g Guide) callOthers(ctx context.Context, tools []llm.ToolSpec) ([]run.Call, error) {
	tools, err := g.narrow(ctx, tools)
	if err != nil || len(tools) == 0 {
		return nil, err
	}
	form := toolcall.NewListForm(tools)
	reply, err := g.Ask(ctx, llm.Request{
		Messages: g.Conversation.Guided(form.Instructions + "\n\n" + g.task()), Format: form.Schema, MaxTokens: longForm,
	})
	_, written := form.Read(reply.Content)
	var calls []run.Call
	for _, w := range written {
		next := g.withoutInventions(run.Call{Tool: w.Name, Args: w.Args}, tools)
		if !slices.ContainsFunc(calls, func(c run.Call) bool { return c.Tool == next.Tool && string(c.Args) == string(next.Args) }) {
			calls = append(calls, next)
		}
	}
	return calls, err
}
