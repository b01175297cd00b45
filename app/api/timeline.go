package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/view"
)

func (s Services) registerTimeline(api huma.API) {
	route(api, http.MethodGet, "/chats/{chat}/timeline", "Get where the time of a message went, run by run",
		func(_ context.Context, in *struct {
			ChatPath
			Turn int `query:"turn" minimum:"0" doc:"The message's number, from 1. The latest, if absent."`
		}) (view.Timeline, error) {
			return s.Engine.Timeline(in.Chat, in.Turn)
		})
}
