package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/mcp"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/workspace"
)

// ServerScope is the workspace whose servers are meant.
type ServerScope struct {
	Workspace string `query:"workspace" doc:"Without one, no project's servers are meant."`
}

// ServerPath names a server of a listing.
type ServerPath struct {
	ServerScope
	Server string `path:"server"`
}

// ServerText is one or more entries as mcp.json has them. Secrets in it go to the keychain.
type ServerText struct {
	Text      string `json:"text" maxLength:"1000000"`
	InProject bool   `json:"in_project,omitempty" doc:"Adds them to the project's mcp.json instead of Drover's."`
}

func (s Services) registerServers(api huma.API) {
	route(api, http.MethodGet, "/servers", "List the MCP servers and their tools",
		func(_ context.Context, in *ServerScope) (mcp.ServerListing, error) {
			return s.Servers.List(s.serverScope(*in)), nil
		})

	action(api, http.MethodPost, "/servers", "Add MCP servers and start them", func(_ context.Context, in *struct {
		ServerScope
		Body ServerText
	}) error {
		root, project := in.root(), ""
		if in.Body.InProject {
			if project = root; root == "" {
				return huma.Error400BadRequest("No folder is open. Open one, or add the server for all projects.")
			}
		}
		added, err := s.Servers.Add(in.Body.Text, project)
		return s.startWritten(root, added, err)
	})

	action(api, http.MethodPut, "/servers/{server}", "Change an MCP server's entry and start it", func(_ context.Context, in *struct {
		ServerPath
		Body ServerText
	}) error {
		return s.withServer(in.ServerPath, func(old mcp.Found) error {
			added, err := s.Servers.Replace(old, in.Body.Text)
			return s.startWritten(in.root(), added, err)
		})
	})

	action(api, http.MethodPatch, "/servers/{server}", "Switch or mark an MCP server's tools", func(_ context.Context, in *struct {
		ServerPath
		Body mcp.ServerChoices
	}) error {
		defer s.Engine.Reconsider()
		return s.withServer(in.ServerPath, func(found mcp.Found) error { return s.Servers.Choose(found.Server, in.Body) })
	})

	action(api, http.MethodDelete, "/servers/{server}", "Remove an MCP server",
		func(_ context.Context, in *ServerPath) error { return s.withServer(*in, s.Servers.Remove) })

	action(api, http.MethodPost, "/servers/{server}/start", "Start an MCP server afresh, which approves a project's entry",
		func(_ context.Context, in *ServerPath) error {
			return s.withServer(*in, func(found mcp.Found) error {
				if err := s.approveServer(in.root(), found.Server); err != nil {
					return err
				}
				return s.Servers.Start(found.Server, in.root())
			})
		})

	action(api, http.MethodPost, "/servers/{server}/stop", "Stop an MCP server until its next call",
		func(_ context.Context, in *ServerPath) error {
			return s.withServer(*in, func(found mcp.Found) error {
				s.Servers.Stop(found.Server)
				return nil
			})
		})
}

// root spells the workspace as chats do. It is empty if there is none.
func (in ServerScope) root() string {
	if in.Workspace == "" {
		return ""
	}
	folder, err := workspace.Open(in.Workspace)
	if err != nil {
		return ""
	}
	return folder.Root()
}

func (s Services) serverScope(in ServerScope) mcp.Scope {
	root := in.root()
	settings, _ := config.Load(s.Home) // the Settings page reports broken ones
	return mcp.Scope{
		Workspace: root, Agents: agent.Load(s.Home, root, settings).Agents,
		Approved: func(effect policy.Effect) bool { return s.Engine.Approved(root, effect) },
	}
}

func (s Services) withServer(in ServerPath, act func(mcp.Found) error) error {
	found, exists := s.Servers.Find(s.serverScope(in.ServerScope), in.Server)
	if !exists {
		return huma.Error404NotFound("That server's entry has changed or is gone. Look at the list again.")
	}
	if err := act(found); err != nil {
		return huma.Error400BadRequest(err.Error())
	}
	return nil
}

func (s Services) approveServer(root string, server mcpconfig.Server) error {
	if !server.FromProject {
		return nil
	}
	return s.Engine.Approve(root, mcp.Approval(server))
}

// startWritten takes the writing of an entry for its approval.
func (s Services) startWritten(root string, servers []mcpconfig.Server, err error) error {
	if err != nil {
		return huma.Error400BadRequest(err.Error())
	}
	for _, server := range servers {
		if err := s.approveServer(root, server); err != nil {
			return err
		}
		if server.Disabled {
			if err := s.Servers.Choose(server, mcp.ServerChoices{Enabled: new(false)}); err != nil {
				return err
			}
			continue
		}
		_ = s.Servers.Start(server, root) // the listing says what it lacks
	}
	return nil
}
