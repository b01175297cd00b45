package engine

import (
	"context"
	"slices"

	"drover/backend/agent"
	"drover/backend/run"
	"drover/backend/tool"
)

// applyLimits takes from the run what the project's ProxyAI settings ignore or deny.
func (r *runner) applyLimits(context.Context) error {
	limits, err := agent.LimitsOf(r.head.Workspace)
	if err != nil {
		return &run.Problem{Code: run.BadSettings, Message: "Nothing runs until the project's limits can be read. " + err.Error()}
	}
	r.folder = r.folder.Withholding(limits.Hidden, limits.Frozen)
	r.settings.Permissions.DeniedCommands = limits.Commands
	r.tools = slices.DeleteFunc(slices.Clone(r.tools), func(t tool.Tool) bool { return limits.Denies(t.Spec().Name) })
	if limits.Denies(run.TaskTool) {
		r.registry = agent.Registry{}
	}
	return nil
}
