package engine

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/worktree"
)

// CheckStore reads the whole store. A damaged one is kept aside, and the engine goes on with what could be read.
func (e *Engine) CheckStore() error { return e.disk.Check() }

// afterRescue moves the worktrees of lost chats beside the damaged file. They would be swept away otherwise, and may
// hold work that was never applied.
func (e *Engine) afterRescue(folder string) {
	heads, err := e.heads()
	if err == nil {
		err = worktree.Sweep(e.options.Home, func(chat string) bool {
			if !slices.ContainsFunc(heads, func(head run.Head) bool { return head.ID == chat }) {
				_ = os.Rename(filepath.Join(e.options.Home, "worktrees", chat), filepath.Join(folder, "worktrees of "+chat)) // once for each chat
			}
			return true
		})
	}
	if err != nil {
		slog.Error("the worktrees of lost chats were not kept", "error", err)
	}
	e.options.Feed.Publish(feed.Chats, feed.Grants, feed.Jobs, feed.Memories)
}

// letGo closes a chat that is ahead of a rescued store, so that it is read afresh or found to be gone.
func (e *Engine) letGo(c *chat) {
	c.control.Lock()
	defer c.control.Unlock()
	e.shut(c)
	e.forget(c.id)
}

// fold applies a chat's stored logs, and reports whether they made sense.
func (c *chat) fold(logs map[string][]run.Event) (folded bool) {
	if !store.Whole(c.id, logs) {
		return false
	}
	defer func() { folded = recover() == nil }()
	var records []store.Record
	for id, log := range logs {
		for _, event := range log {
			records = append(records, store.Record{Run: id, Event: event})
		}
	}
	c.apply(records)
	return true
}
