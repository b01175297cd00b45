package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/feed"
	"drover/backend/store"
)

func (s Services) registerStore(api huma.API) {
	route(api, http.MethodGet, "/store/damage", "List the damaged stores that were kept aside",
		func(context.Context, *struct{}) ([]store.Damage, error) { return store.Damages(s.Home), nil })

	route(api, http.MethodPost, "/store/check", "Read the whole store, rescue it if it is damaged, and list the damaged ones",
		func(context.Context, *struct{}) ([]store.Damage, error) {
			err := s.Engine.CheckStore()
			return store.Damages(s.Home), err
		})

	action(api, http.MethodDelete, "/store/damage", "Dismiss the reports of damage, and keep the files",
		func(context.Context, *struct{}) error {
			defer s.Feed.Publish(feed.Chats)
			return store.Dismiss(s.Home)
		})
}
