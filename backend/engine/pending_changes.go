package engine

import (
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

func (r *runner) journal(finished *run.CallFinished, _ tool.Plan, result tool.Result) {
	finished.Changes = result.Changes
}
func (c *chat) news() string                    { return "" }
func (t task) withIsolation() task              { return t }
func (e *Engine) sweepWorktrees()               {}
func (c *chat) changeStatus() view.ChangeStatus { return view.ChangeStatus{} }
