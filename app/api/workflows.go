package api

import (
	"context"
	"net/http"
	"os"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/feed"
	"drover/backend/workflow"
)

// WorkflowDraft is a workflow's text as it is being edited.
type WorkflowDraft struct {
	Workspace string `json:"workspace"`
	Text      string `json:"text" maxLength:"200000"`
}

// WorkflowSave replaces the file at Path, or with none makes a new one.
type WorkflowSave struct {
	WorkflowDraft
	Path   string          `json:"path,omitempty"`
	Was    string          `json:"was,omitempty" doc:"The file's text when it was opened."`
	Source workflow.Source `json:"source,omitempty" enum:"project,home" doc:"Where a new file goes."`
}

type workflowFile struct {
	Workspace string `query:"workspace"`
	Path      string `query:"path"`
}

func (s Services) registerWorkflows(api huma.API) {
	route(api, http.MethodGet, "/workflows", "List the workflows. To run one, send a chat the message /NAME input=\"value\"",
		func(_ context.Context, in *struct {
			Workspace string `query:"workspace"`
		}) ([]workflow.Workflow, error) {
			return s.Engine.Workflows(in.Workspace), nil
		})

	route(api, http.MethodPost, "/workflows/check", "Read a workflow's text, and find its flaws",
		func(_ context.Context, in *struct{ Body WorkflowDraft }) (workflow.Workflow, error) {
			return workflow.Parse(in.Body.Text, s.Engine.AgentCheck(in.Body.Workspace)), nil
		})

	route(api, http.MethodPut, "/workflows", "Save a workflow, and get its path",
		func(_ context.Context, in *struct{ Body WorkflowSave }) (string, error) {
			path, err := s.saveWorkflow(in.Body)
			return path, s.changedWorkflows(err)
		})

	action(api, http.MethodDelete, "/workflows", "Delete a workflow's file",
		func(_ context.Context, in *workflowFile) error {
			_, err := s.Engine.Workflows(in.Workspace).Editable(in.Path)
			if err == nil {
				err = os.Remove(in.Path)
			}
			return s.changedWorkflows(err)
		})

	action(api, http.MethodPost, "/chats/{chat}/runs/{run}/steps/{step}/retry", "Retry one step of a workflow",
		func(_ context.Context, in *struct {
			RunPath
			Step string `path:"step"`
		}) error {
			return s.Engine.RetryStep(in.Chat, in.Run, in.Step)
		})
}

func (s Services) saveWorkflow(save WorkflowSave) (string, error) {
	if save.Path == "" {
		if save.Workspace == "" {
			save.Source = workflow.FromHome
		}
		return workflow.Create(workflow.Folder(s.Home, save.Workspace, save.Source), workflow.Parse(save.Text, s.Engine.AgentCheck(save.Workspace)))
	}
	existing, err := s.Engine.Workflows(save.Workspace).Editable(save.Path)
	if err != nil {
		return "", err
	}
	return save.Path, existing.Replace(save.Was, save.Text)
}

func (s Services) changedWorkflows(err error) error {
	s.Feed.Publish(feed.Workflows)
	if err != nil {
		return huma.Error400BadRequest(err.Error())
	}
	return nil
}
