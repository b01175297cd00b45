package guide

import (
	"context"
	"slices"
	"strings"

	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/run"
)

// withMoves names the tools that have moves of their own.
var withMoves = []string{"read", "ls", "glob", "grep", "edit", "write", "bash", "current_time"}

// otherTools lists the tools that have no move. A small model calls whatever it is shown, so it is shown only those
// whose name or description has enough in common with the request, and only until it has called one.
func (g Guide) otherTools() []llm.ToolSpec {
	const enough = 2
	asked := intent.Stems(g.turn().Text)
	return slices.DeleteFunc(slices.Clone(g.Specs), func(tool llm.ToolSpec) bool {
		if slices.Contains(withMoves, tool.Name) || !g.Small {
			return slices.Contains(withMoves, tool.Name)
		}
		described := strings.NewReplacer("_", " ", ".", " ").Replace(tool.Name) + " " + tool.Description
		return intent.Shared(asked, intent.Stems(described)) < min(enough, len(asked)) || g.turn().Count(run.ByModel) > 0
	})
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
