package api

import (
	"cmp"
	"context"
	"math"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/engine"
	"drover/backend/view"
)

// ChatPath names a chat in a URL.
type ChatPath struct {
	Chat string `path:"chat"`
}

// MessagePath names a message in a URL.
type MessagePath struct {
	ChatPath
	Message string `path:"message"`
}

// Sent acknowledges a message.
type Sent struct {
	ID string `json:"id" doc:"The turn is over when the lead's run has an end item with this id."`
}

// Undone reports on an undo.
type Undone struct {
	Kept []string `json:"kept,omitempty" doc:"Files left alone because they were edited since."`
}

func (s Services) registerChats(api huma.API) {
	route(api, http.MethodGet, "/chats", "List the chats of every workspace, newest first",
		func(_ context.Context, in *struct {
			Limit int `query:"limit" minimum:"0" doc:"Lists only so many of each workspace, and those that are at work."`
		}) ([]view.Chat, error) {
			return s.Engine.LatestChats(cmp.Or(in.Limit, math.MaxInt))
		})

	route(api, http.MethodPost, "/chats", "Start a chat",
		func(_ context.Context, in *struct{ Body engine.NewChat }) (view.Chat, error) {
			return s.Engine.CreateChat(in.Body)
		})

	route(api, http.MethodGet, "/chats/{chat}", "Get a whole chat",
		func(_ context.Context, in *ChatPath) (*view.ChatUpdate, error) { return s.Engine.Update(in.Chat, 0) })

	route(api, http.MethodPatch, "/chats/{chat}", "Rename a chat, or set its model or mode",
		func(_ context.Context, in *struct {
			ChatPath
			Body engine.ChatChange
		}) (view.Chat, error) {
			return s.Engine.ChangeChat(in.Chat, in.Body)
		})

	action(api, http.MethodDelete, "/chats/{chat}", "Stop a chat and erase it",
		func(_ context.Context, in *ChatPath) error { return s.Engine.DeleteChat(in.Chat) })

	route(api, http.MethodPost, "/chats/{chat}/messages", "Send a message, or queue it if the lead is busy",
		func(_ context.Context, in *struct {
			ChatPath
			Body engine.UserMessage
		}) (Sent, error) {
			id, err := s.Engine.Send(in.Chat, in.Body)
			return Sent{ID: id}, err
		})

	action(api, http.MethodPost, "/warm", "Get the model ready for a message that is being typed",
		func(_ context.Context, in *struct{ Body engine.Typing }) error {
			s.Engine.Warm(in.Body)
			return nil
		})

	action(api, http.MethodDelete, "/chats/{chat}/messages/{message}", "Withdraw a queued message",
		func(_ context.Context, in *MessagePath) error { return s.Engine.Unqueue(in.Chat, in.Message) })

	route(api, http.MethodGet, "/chats/{chat}/messages/{message}/images", "Get a message's images as data URLs",
		func(_ context.Context, in *MessagePath) ([]string, error) {
			return s.Engine.Images(in.Chat, in.Message)
		})

	route(api, http.MethodPost, "/chats/{chat}/undo", "Undo the edits of abandoned turns",
		func(_ context.Context, in *ChatPath) (Undone, error) {
			kept, err := s.Engine.SettleUndo(in.Chat, true)
			return Undone{Kept: kept}, err
		})

	action(api, http.MethodDelete, "/chats/{chat}/undo", "Keep the edits of abandoned turns",
		func(_ context.Context, in *ChatPath) error {
			_, err := s.Engine.SettleUndo(in.Chat, false)
			return err
		})
}
