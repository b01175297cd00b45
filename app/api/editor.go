package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/agentfile"
	"drover/backend/engine"
	"drover/backend/feed"
)

// SavedAgentFile is a draft that replaces the text of the file at its path.
type SavedAgentFile struct {
	AgentDraft
	Version string `json:"version" doc:"That of the file which the draft began as."`
}

// NewTrial tries a draft.
type NewTrial struct {
	AgentDraft
	Choosing bool `json:"choosing,omitempty" doc:"The lead takes a message only as far as its choice of an agent."`
}

// Trial is a chat that is not listed, in which a draft is one of the agents.
type Trial struct {
	Chat  string `json:"chat" doc:"Attend it, then send it a message and follow it as any other."`
	Agent string `json:"agent"`
}

// AgentFilePath names one of Drover's own agent files in a URL.
type AgentFilePath struct {
	Workspace string `query:"workspace"`
	Path      string `query:"path" required:"true"`
}

func (s Services) registerEditor(api huma.API) {
	s.registerAgentFiles(api)

	route(api, http.MethodPost, "/editor/review", "Apply a draft's changes to its text, and check the result",
		func(_ context.Context, in *struct{ Body AgentDraft }) (AgentReview, error) { return s.review(in.Body) })

	route(api, http.MethodPost, "/editor/preview", "Show a draft's prompt and the context that it uses before it starts",
		func(ctx context.Context, in *struct{ Body AgentDraft }) (engine.AgentPreview, error) {
			review, err := s.accept(in.Body)
			if err != nil {
				return engine.AgentPreview{}, err
			}
			return s.Engine.Preview(ctx, in.Body.Workspace, review.definition)
		})

	route(api, http.MethodPost, "/editor/trials", "Open a chat in which a draft can be tried",
		func(_ context.Context, in *struct{ Body NewTrial }) (Trial, error) {
			review, err := s.accept(in.Body.AgentDraft)
			if err != nil {
				return Trial{}, err
			}
			chat, err := s.Engine.StartTrial(in.Body.Workspace, review.definition, in.Body.Choosing)
			return Trial{Chat: chat.ID, Agent: review.definition.Name}, err
		})

	route(api, http.MethodGet, "/editor/trials/{chat}", "Attend a trial, which is erased when the lead has chosen or this call is cancelled",
		func(ctx context.Context, in *ChatPath) (engine.LeadChoice, error) {
			return s.Engine.Attend(ctx, in.Chat)
		})
}

func (s Services) registerAgentFiles(api huma.API) {
	route(api, http.MethodGet, "/editor/file", "Read one of Drover's own agent files",
		func(_ context.Context, in *AgentFilePath) (agentfile.File, error) {
			file, err := agentfile.FoldersOf(s.Home, in.Workspace).Read(in.Path)
			return file, refusingFile(err)
		})

	route(api, http.MethodPost, "/editor/files", "Save a draft as a new file, unless its name is taken",
		func(_ context.Context, in *struct{ Body AgentDraft }) (agentfile.File, error) {
			return s.createAgent(in.Body)
		})

	route(api, http.MethodPut, "/editor/file", "Save a draft, unless its file has changed",
		func(_ context.Context, in *struct{ Body SavedAgentFile }) (agentfile.File, error) {
			review, err := s.accept(in.Body.AgentDraft)
			if err != nil {
				return agentfile.File{}, err
			}
			defer s.Feed.Publish(feed.Agents)
			file, err := agentfile.FoldersOf(s.Home, in.Body.Workspace).Save(agentfile.File{Path: in.Body.Path, Text: review.Text, Version: in.Body.Version})
			return file, refusingFile(err)
		})

	action(api, http.MethodDelete, "/editor/file", "Delete an agent's file, unless it has changed",
		func(_ context.Context, in *struct {
			AgentFilePath
			Version string `query:"version" required:"true"`
		}) error {
			defer s.Feed.Publish(feed.Agents)
			return refusingFile(agentfile.FoldersOf(s.Home, in.Workspace).Delete(in.Path, in.Version))
		})
}

func (s Services) createAgent(wanted AgentDraft) (agentfile.File, error) {
	folders := agentfile.FoldersOf(s.Home, wanted.Workspace)
	folder := folders.Project
	if wanted.Place == agent.FromHome {
		folder = folders.Home
	}
	if folder == "" {
		return agentfile.File{}, huma.Error400BadRequest("No project is open. Open a folder, or save the agent for all your projects.")
	}
	wanted.Path, wanted.Agent = "", ""
	review, err := s.accept(wanted)
	if err != nil {
		return agentfile.File{}, err
	}
	defer s.Feed.Publish(feed.Agents)
	path, err := agentfile.Create(folder, review.definition.Name, review.Text)
	if err != nil {
		return agentfile.File{}, refusingFile(err)
	}
	return agentfile.FoldersOf(s.Home, wanted.Workspace).Read(path) // the project may exist only now
}

func refusingFile(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, agentfile.ErrConflict):
		return huma.Error409Conflict(err.Error())
	default:
		return huma.Error400BadRequest(err.Error())
	}
}
