package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

// RunPath names a run in a URL. The lead's run has the chat's id.
type RunPath struct {
	ChatPath
	Run string `path:"run"`
}

// Steering is a message for a subagent.
type Steering struct {
	Text string `json:"text" minLength:"1" maxLength:"8000"`
}

func (s Services) registerRuns(api huma.API) {
	action(api, http.MethodPost, "/chats/{chat}/runs/{run}/stop", "Stop a run and those under it",
		func(_ context.Context, in *RunPath) error { return s.Engine.Stop(in.Chat, in.Run) })

	action(api, http.MethodPost, "/chats/{chat}/runs/{run}/messages", "Tell a running subagent something, or follow up with one that has ended",
		func(_ context.Context, in *struct {
			RunPath
			Body Steering
		}) error {
			return s.Engine.Steer(in.Chat, in.Run, in.Body.Text)
		})

	action(api, http.MethodPost, "/chats/{chat}/runs/{run}/resume", "Have a run that was stopped, or that failed, go on",
		func(_ context.Context, in *RunPath) error { return s.Engine.Resume(in.Chat, in.Run) })

	action(api, http.MethodPost, "/chats/{chat}/runs/{run}/detach", "Move a subagent to the background",
		func(_ context.Context, in *RunPath) error { return s.Engine.Detach(in.Chat, in.Run) })

	route(api, http.MethodGet, "/chats/{chat}/runs/{run}/requests/{step}", "Get the exact bodies that a step sent to the model",
		func(_ context.Context, in *struct {
			RunPath
			Step int `path:"step"`
		}) ([]string, error) {
			return s.Engine.Requests(in.Chat, in.Run, in.Step)
		})
}
