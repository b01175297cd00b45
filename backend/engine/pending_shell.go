package engine

import (
	"context"

	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/tool"
	"drover/backend/view"
)

type command struct{}

// Memory is pending.
type Memory interface{ Use(*store.File) }

func (r *runner) keeper(*run.CallState) tool.Keeper              { return nil }
func (c *chat) showCommands() []view.Command                     { return nil }
func (c *chat) stopCommands()                                    {}
func (r *runner) useMemory(context.Context) (bool, error)        { return false, nil }
func (r *runner) recall(context.Context) (bool, error)           { return false, nil }
func (e *Engine) indexReport(*chat, string, string, string) bool { return false }
