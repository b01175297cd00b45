package api

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/memory"
	"drover/backend/workspace"
)

// ProjectQuery names the project whose memory is meant.
type ProjectQuery struct {
	Workspace string `query:"workspace" required:"true" minLength:"1" doc:"An absolute path."`
}

// Resolve spells the folder as its chats do. One that is gone still has its memories.
func (q *ProjectQuery) Resolve(huma.Context) []error {
	if !filepath.IsAbs(q.Workspace) {
		return []error{&huma.ErrorDetail{Location: "query.workspace", Message: "The workspace must be an absolute path."}}
	}
	if folder, err := workspace.Open(q.Workspace); err == nil {
		q.Workspace = folder.Root()
	}
	return nil
}

// MemoryPath names a memory in a URL.
type MemoryPath struct {
	ProjectQuery
	Memory string `path:"memory"`
}

// Fact is something to remember.
type Fact struct {
	Text string `json:"text"`
}

func registerMemory(api huma.API, library *memory.Library) {
	const mostFound = 50
	route(api, http.MethodGet, "/memories", "List a project's memories, newest first, or the 50 that best match a query",
		func(_ context.Context, in *struct {
			ProjectQuery
			Query string `query:"query" maxLength:"500"`
		}) ([]memory.Memory, error) {
			if strings.TrimSpace(in.Query) == "" {
				return library.List(in.Workspace)
			}
			return library.Search(in.Workspace, in.Query, mostFound)
		})

	action(api, http.MethodPost, "/memories", "Remember a fact",
		func(_ context.Context, in *struct {
			ProjectQuery
			Body Fact
		}) error {
			if err := memory.CheckFact(in.Body.Text); err != nil {
				return huma.Error400BadRequest(err.Error())
			}
			return library.Remember(in.Workspace, "", in.Body.Text)
		})

	action(api, http.MethodDelete, "/memories", "Erase all of a project's memories",
		func(_ context.Context, in *ProjectQuery) error { return library.ForgetAll(in.Workspace) })

	route(api, http.MethodGet, "/memories/{memory}", "Get a memory with its text",
		func(_ context.Context, in *MemoryPath) (memory.Memory, error) {
			return library.Get(in.Workspace, in.Memory)
		})

	action(api, http.MethodDelete, "/memories/{memory}", "Erase a memory",
		func(_ context.Context, in *MemoryPath) error {
			return library.Forget(in.Workspace, in.Memory)
		})
}
