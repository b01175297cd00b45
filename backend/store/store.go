// Package store keeps run logs and standing approvals, on disk in bbolt or, for incognito chats, in memory.
package store

import (
	"drover/backend/policy"
	"drover/backend/run"
)

// Store holds chats. Its methods are safe for concurrent use.
type Store interface {
	// Append commits events, of any of a chat's runs, together with the chat's head: all of them or none.
	Append(head run.Head, records []Record) error
	// Load returns a chat's logs by run, or none if there is no such chat.
	Load(chat string) (map[string][]run.Event, error)
	Heads() ([]run.Head, error)
	// Delete erases a chat with its runs and its approvals.
	Delete(chat string) error

	Grants() ([]Grant, error)
	AddGrants(grants []Grant) error
	Revoke(id string) error
}

// Record is an event of one run.
type Record struct {
	Run   string
	Event run.Event
}

// Grant is a standing approval for one chat or, with no chat, for every chat in a workspace.
type Grant struct {
	ID        string       `json:"id"`
	Chat      string       `json:"chat,omitempty"`
	Workspace string       `json:"workspace"`
	Grant     policy.Grant `json:"grant"`
}
