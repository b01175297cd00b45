package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/view"
)

func (s Services) registerSearch(api huma.API) {
	route(api, http.MethodGet, "/chats/search", "Find the 50 newest chats that hold some words",
		func(ctx context.Context, in *struct {
			Query     string `query:"query" required:"true" maxLength:"500"`
			Workspace string `query:"workspace" doc:"Absent means every workspace."`
		}) ([]engine.ChatHit, error) {
			return s.Engine.SearchChats(ctx, in.Workspace, in.Query)
		})

	route(api, http.MethodGet, "/chats/{chat}/export", "Get a chat as Markdown",
		func(_ context.Context, in *ChatPath) (view.Export, error) {
			chat, err := s.Engine.Update(in.Chat, 0)
			if err != nil {
				return view.Export{}, err
			}
			return view.Exported(*chat), nil
		})
}
