package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/hosts"
	"drover/backend/llm/ollama"
)

// HostList is the model servers that the settings name, and the kinds that can be added.
type HostList struct {
	Hosts     []Host            `json:"hosts" doc:"The first is the default Ollama."`
	Providers []config.Provider `json:"providers"`
}

// Host is a model server, with its usual values filled in.
type Host struct {
	Name string `json:"name"`
	config.HostEntry
	Address string `json:"address" doc:"Where it is, without any password."`
	Default bool   `json:"default,omitempty"`
	Remote  bool   `json:"remote,omitempty" doc:"Requests to it leave this machine."`
}

// HostModel is a model that a host can chat with.
type HostModel struct {
	Name   string `json:"name" doc:"As the host calls it. A chat takes it after the host's name and a slash."`
	Remote bool   `json:"remote"`
	Vision bool   `json:"vision" doc:"It sees images, or its host does not say."`
}

// HostPath names a host in a URL.
type HostPath struct {
	Name string `path:"name" maxLength:"100"`
}

func (s Services) registerHosts(api huma.API) {
	route(api, http.MethodGet, "/hosts", "List the hosts, without contacting any",
		func(_ context.Context, in *OllamaHost) (HostList, error) {
			settings, _ := config.Load(s.Home) // the settings' own operation reports a flaw
			list := HostList{Providers: config.Providers}
			for _, place := range settings.AllHosts() {
				server := in.open(settings, place)
				list.Hosts = append(list.Hosts, Host{
					Name: place.Name, Address: server.URL(), Default: place.IsDefault(), Remote: !server.Local(),
					HostEntry: config.HostEntry{
						Provider: place.Provider.ID, BaseURL: place.BaseURL, Slots: place.Slots, ContextWindow: place.ContextWindow,
						KeyVariable: place.KeyVariable, InputPrice: place.InputPrice, OutputPrice: place.OutputPrice,
					},
				})
			}
			return list, nil
		})

	route(api, http.MethodGet, "/hosts/{name}/models", "Ask a host for its models",
		func(ctx context.Context, in *struct {
			HostPath
			OllamaHost
		}) ([]HostModel, error) {
			settings, _ := config.Load(s.Home)
			place, found := settings.FindHost(in.Name)
			if !found {
				return nil, huma.Error404NotFound("There is no such host. `drover hosts` lists the ones that exist.")
			}
			served, err := in.open(settings, place).Models(ctx)
			if err != nil {
				return nil, huma.Error502BadGateway(err.Error())
			}
			models := make([]HostModel, len(served))
			for i, model := range served {
				models[i] = HostModel{Name: model.Name, Remote: model.Remote, Vision: model.Vision}
			}
			return models, nil
		})

	action(api, http.MethodPut, "/hosts/{name}", "Add a host, or replace its values",
		func(_ context.Context, in *struct {
			HostPath
			Body config.HostEntry
		}) error {
			defer s.Feed.Publish(feed.Settings)
			return config.SaveHost(s.Home, in.Name, in.Body)
		})

	action(api, http.MethodDelete, "/hosts/{name}", "Remove a host",
		func(_ context.Context, in *HostPath) error {
			defer s.Feed.Publish(feed.Settings)
			return config.RemoveHost(s.Home, in.Name)
		})
}

func (h OllamaHost) open(settings config.Settings, place config.Host) hosts.Server {
	if place.IsDefault() {
		place.BaseURL = ollama.Address(settings.Model.BaseURL, h.environ())
	}
	return hosts.Open(place, nil)
}
