package api

import (
	"context"
	"net/http"
	"path/filepath"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/feed"
)

// Destination is the folder that agent files are written to.
type Destination struct {
	Workspace string `json:"workspace,omitempty"`
	To        string `json:"to" enum:"project,home"`
}

// AgentImport names a file or a folder of another product's agents.
type AgentImport struct {
	Destination
	Path string `json:"path" doc:"Absolute, or relative to the workspace."`
}

func (s Services) registerImports(api huma.API) {
	route(api, http.MethodPost, "/agents/import", "Write another product's agents as Drover's own files, replacing none",
		func(_ context.Context, in *struct{ Body AgentImport }) ([]agent.Imported, error) {
			folder, err := s.folderOf(in.Body.Destination)
			if err != nil {
				return nil, err
			}
			path, err := absolute(in.Body.Path, in.Body.Workspace)
			if err != nil {
				return nil, err
			}
			registry, _ := s.registryOf(in.Body.Workspace)
			defer s.Feed.Publish(feed.Agents)
			return registry.Import(path, folder)
		})
	route(api, http.MethodPost, "/agents/unpack", "Write the built-in agents as files, replacing none",
		func(_ context.Context, in *struct{ Body Destination }) ([]agent.Imported, error) {
			folder, err := s.folderOf(in.Body)
			if err != nil {
				return nil, err
			}
			registry, _ := s.registryOf(in.Body.Workspace)
			defer s.Feed.Publish(feed.Agents)
			return registry.Unpack(folder), nil
		})
	route(api, http.MethodGet, "/agents/check", "Read the agents in a file or a folder, and write nothing",
		func(_ context.Context, in *struct {
			Workspace string `query:"workspace"`
			Path      string `query:"path" required:"true"`
		}) ([]agent.Imported, error) {
			path, err := absolute(in.Path, in.Workspace)
			if err != nil {
				return nil, err
			}
			registry, _ := s.registryOf(in.Workspace)
			return registry.Check(path)
		})
}

func (s Services) folderOf(destination Destination) (string, error) {
	if destination.To == "home" {
		return agent.HomeFolder(s.Home), nil
	}
	if !filepath.IsAbs(destination.Workspace) {
		return "", huma.Error400BadRequest("There is no project to write to. Open its folder first.")
	}
	return agent.ProjectFolder(s.Home, destination.Workspace), nil
}

func absolute(path, workspace string) (string, error) {
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(workspace, path)
	}
	if !filepath.IsAbs(path) {
		return "", huma.Error400BadRequest("Give the whole path of a file or a folder.")
	}
	return filepath.Clean(path), nil
}
