package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/view"
)

// UndoRequest names the changes to take back. With no turn and no run, they are those of the latest turn that has any.
type UndoRequest struct {
	engine.Scope
	engine.Choice
}

func (s Services) registerChanges(api huma.API) {
	route(api, http.MethodGet, "/chats/{chat}/changes", "List what a chat changed, by turn and run, newest turn first",
		func(ctx context.Context, in *struct {
			ChatPath
			engine.Scope
			File  string `query:"file"`
			Diffs bool   `query:"diffs"`
		}) ([]view.TurnChanges, error) {
			return s.Engine.Changes(ctx, in.Chat, in.Scope, in.File, in.Diffs)
		})

	route(api, http.MethodPost, "/chats/{chat}/changes/undo", "Undo the changes of a turn or a run",
		func(_ context.Context, in *struct {
			ChatPath
			Body UndoRequest
		}) (view.Outcome, error) {
			return s.Engine.Undo(in.Chat, in.Body.Scope, in.Body.Choice)
		})

	route(api, http.MethodPost, "/chats/{chat}/runs/{run}/worktree/apply", "Merge a worktree's changes into the user's folder",
		func(ctx context.Context, in *struct {
			RunPath
			Body engine.Choice
		}) (view.Outcome, error) {
			return s.Engine.Apply(ctx, in.Chat, in.Run, in.Body)
		})

	action(api, http.MethodDelete, "/chats/{chat}/runs/{run}/worktree", "Discard a worktree",
		func(ctx context.Context, in *RunPath) error { return s.Engine.Discard(ctx, in.Chat, in.Run) })
}
