package client

import (
	"context"
	"net/http"
	"net/url"
	"os"

	"drover/app/api"
	"drover/backend/engine"
	"drover/backend/view"
)

func chatPath(chat string) string { return "/api/chats/" + url.PathEscape(chat) }

// Feed waits a bounded time for changes after a cursor. The chat may be empty.
func (c *Client) Feed(ctx context.Context, cursor, chat string) (api.Changes, error) {
	return Get[api.Changes](ctx, c, "/api/feed?"+url.Values{"cursor": {cursor}, "chat": {chat}}.Encode())
}

// Chat fetches a whole chat.
func (c *Client) Chat(ctx context.Context, chat string) (view.ChatUpdate, error) {
	return Get[view.ChatUpdate](ctx, c, chatPath(chat))
}

// CreateChat starts a chat.
func (c *Client) CreateChat(ctx context.Context, chat engine.NewChat) (view.Chat, error) {
	var created view.Chat
	err := c.Call(ctx, http.MethodPost, "/api/chats", chat, &created)
	return created, err
}

// ChangeChat sets a chat's title, model or mode.
func (c *Client) ChangeChat(ctx context.Context, chat string, change engine.ChatChange) error {
	return c.Call(ctx, http.MethodPatch, chatPath(chat), change, nil)
}

// DeleteChat stops a chat and erases it.
func (c *Client) DeleteChat(ctx context.Context, chat string) error {
	return c.Call(ctx, http.MethodDelete, chatPath(chat), nil, nil)
}

// Send sends a message with this process's environment, and returns the message's id.
func (c *Client) Send(ctx context.Context, chat string, message engine.UserMessage) (string, error) {
	message.Environ = os.Environ()
	var sent api.Sent
	err := c.Call(ctx, http.MethodPost, chatPath(chat)+"/messages", message, &sent)
	return sent.ID, err
}

// Unqueue withdraws a message that has not started.
func (c *Client) Unqueue(ctx context.Context, chat, message string) error {
	return c.Call(ctx, http.MethodDelete, chatPath(chat)+"/messages/"+url.PathEscape(message), nil, nil)
}

// Stop stops a chat's lead and every run under it.
func (c *Client) Stop(ctx context.Context, chat string) error {
	return c.Call(ctx, http.MethodPost, chatPath(chat)+"/runs/"+url.PathEscape(chat)+"/stop", nil, nil)
}

// Decide answers an approval.
func (c *Client) Decide(ctx context.Context, chat, approval string, answer engine.Answer) error {
	return c.Call(ctx, http.MethodPost, chatPath(chat)+"/approvals/"+url.PathEscape(approval), answer, nil)
}

// SettleUndo undoes or keeps the edits of replaced turns, and returns the files that were edited since and left alone.
func (c *Client) SettleUndo(ctx context.Context, chat string, undo bool) (kept []string, err error) {
	if !undo {
		return nil, c.Call(ctx, http.MethodDelete, chatPath(chat)+"/undo", nil, nil)
	}
	var undone api.Undone
	err = c.Call(ctx, http.MethodPost, chatPath(chat)+"/undo", nil, &undone)
	return undone.Kept, err
}
