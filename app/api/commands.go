package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

// CommandPath names a shell command in a URL, by the call that started it.
type CommandPath struct {
	ChatPath
	Call string `path:"call"`
}

// CommandOutput is what a command has printed.
type CommandOutput struct {
	Text string `json:"text" doc:"The last 64 KB."`
}

func (s Services) registerCommands(api huma.API) {
	action(api, http.MethodPost, "/chats/{chat}/commands/{call}/leave", "Let a call return, and leave its command running",
		func(_ context.Context, in *CommandPath) error { return s.Engine.LeaveRunning(in.Chat, in.Call) })

	action(api, http.MethodPost, "/chats/{chat}/commands/{call}/stop", "Stop a command that was left running",
		func(_ context.Context, in *CommandPath) error { return s.Engine.StopCommand(in.Chat, in.Call) })

	route(api, http.MethodGet, "/chats/{chat}/commands/{call}/output", "Get the output of a command that was left running",
		func(_ context.Context, in *CommandPath) (CommandOutput, error) {
			text, err := s.Engine.CommandOutput(in.Chat, in.Call)
			return CommandOutput{text}, err
		})
}
