package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/generate"
)

func (s Services) registerGenerate(api huma.API) {
	route(api, http.MethodPost, "/generations", "Begin to draft an agent from a description, or to refine a draft",
		func(ctx context.Context, in *struct{ Body generate.Brief }) (generate.Generation, error) {
			if err := in.Body.Check(); err != nil {
				return generate.Generation{}, huma.Error400BadRequest(err.Error())
			}
			return s.Generator.Start(ctx, in.Body)
		})

	route(api, http.MethodGet, "/generations", "List the drafts as far as they have come",
		func(context.Context, *struct{}) ([]generate.Generation, error) { return s.Generator.List(), nil })

	action(api, http.MethodDelete, "/generations/{id}", "Cancel a generation, or dismiss one that has ended",
		func(_ context.Context, in *struct {
			ID string `path:"id"`
		}) error {
			s.Generator.Dismiss(in.ID)
			return nil
		})
}
