package engine

import (
	"context"

	"drover/backend/run"
)

// isolation is where a run works, if that is not its parent's folder.
type isolation struct{}

// allowFolder returns when the user allows the folder that a delegation names, or else a *denial.
func (r *runner) allowFolder(context.Context, *run.CallState, task) error { return nil }

// enterFolder moves the run into its task's folder or worktree. A resumed run finds the one that it had.
func (r *runner) enterFolder(context.Context) error { return nil }

// leaveFolder adds to a turn's end what the user must know of its worktree.
func (r *runner) leaveFolder(ended run.Ended) run.Ended { return ended }
