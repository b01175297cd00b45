package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/feed"
	"drover/backend/secret"
)

// SecretPath names a variable.
type SecretPath struct {
	Name string `path:"name"`
}

// SecretSource says where a variable is set. No operation returns a value.
type SecretSource struct {
	Source secret.Source `json:"source" enum:"unset,environment,keychain"`
}

// SecretValue has no limits in its schema, because a refusal by the schema would quote it.
type SecretValue struct {
	Value string `json:"value"`
}

func (s Services) registerSecrets(api huma.API) {
	changed := func(err error) error {
		if err != nil {
			return huma.Error400BadRequest(err.Error())
		}
		s.Feed.Publish(feed.Servers)
		return nil
	}
	route(api, http.MethodGet, "/secrets/{name}", "Say where a variable is set",
		func(_ context.Context, in *SecretPath) (SecretSource, error) {
			return SecretSource{secret.Where(nil, in.Name)}, nil
		})

	action(api, http.MethodPut, "/secrets/{name}", "Save a variable to the keychain", func(_ context.Context, in *struct {
		SecretPath
		Body SecretValue
	}) error {
		return changed(secret.Save(in.Name, in.Body.Value))
	})

	action(api, http.MethodDelete, "/secrets/{name}", "Take a variable out of the keychain",
		func(_ context.Context, in *SecretPath) error { return changed(secret.Forget(in.Name)) })
}
