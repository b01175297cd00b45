package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/view"
)

func (s Services) registerApprovals(api huma.API) {
	action(api, http.MethodPost, "/chats/{chat}/approvals/{approval}", "Allow or deny a call",
		func(_ context.Context, in *struct {
			ChatPath
			Approval string `path:"approval"`
			Body     engine.Answer
		}) error {
			return s.Engine.Decide(in.Chat, in.Approval, in.Body)
		})

	route(api, http.MethodGet, "/grants", "List the standing approvals",
		func(context.Context, *struct{}) ([]view.Grant, error) { return s.Engine.Grants() })

	action(api, http.MethodDelete, "/grants/{grant}", "Revoke a standing approval",
		func(_ context.Context, in *struct {
			Grant string `path:"grant"`
		}) error {
			return s.Engine.Revoke(in.Grant)
		})
}
