package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/feed"
)

// ModelRole is a role with the agents that use it.
type ModelRole struct {
	agent.Role
	Own    bool     `json:"own" doc:"Set if Drover's settings map it, and not omp's."`
	UsedBy []string `json:"used_by"`
	Note   string   `json:"note" doc:"Why its first model cannot be used, or empty."`
}

// RoleChange maps a role.
type RoleChange struct {
	Name  string `json:"name"`
	Model string `json:"model" doc:"Models with commas between them. Empty removes the role from Drover's settings."`
}

func (s Services) registerRoles(api huma.API) {
	route(api, http.MethodGet, "/roles", "List the model roles that are mapped or used",
		func(_ context.Context, in *inWorkspace) ([]ModelRole, error) { return s.listRoles(in.Workspace), nil })
	action(api, http.MethodPut, "/roles", "Map a model role", func(_ context.Context, in *struct{ Body RoleChange }) error {
		defer s.Feed.Publish(feed.Agents)
		return agent.SaveRole(s.Home, in.Body.Name, in.Body.Model)
	})
}

func (s Services) listRoles(workspace string) []ModelRole {
	registry, _ := s.registryOf(workspace)
	roles := []ModelRole{}
	for _, role := range registry.Roles {
		note := strings.Join(registry.Choose(role.Model).Passed, " ")
		roles = append(roles, ModelRole{role, role.Path == config.SettingsPath(s.Home), []string{}, note})
	}
	for _, definition := range registry.All() {
		for _, name := range definition.RolesUsed() {
			i := slices.IndexFunc(roles, func(role ModelRole) bool { return agent.SameName(role.Name, name) })
			if i < 0 {
				i, roles = len(roles), append(roles, ModelRole{Role: agent.Role{Name: name}})
			}
			roles[i].UsedBy = append(roles[i].UsedBy, definition.Name)
		}
	}
	slices.SortFunc(roles, func(a, b ModelRole) int { return strings.Compare(a.Name, b.Name) })
	return roles
}
