// Package watched records the changes of a tool that cannot say what it changes, such as a shell.
package watched

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// Tool returns the same tool with Changes and Uncovered in its results, also in those that come with an error.
// An attempt that cannot write is left as it is, and costs nothing.
func Tool(inner tool.Tool) tool.Tool { return watching{inner} }

type watching struct{ tool.Tool }

func (w watching) Plan(ctx context.Context, env tool.Env, args json.RawMessage) (tool.Plan, error) {
	plan, err := w.Tool.Plan(ctx, env, args)
	if err != nil {
		return plan, err
	}
	return command{env.Workspace, w.Subject(args)}.watch(plan, tool.Result{}), nil
}

type command struct {
	folder *workspace.Workspace
	script string
}

// watch makes each attempt's result include the changes of those before it, since only the last is logged.
func (c command) watch(plan tool.Plan, earlier tool.Result) tool.Plan {
	run, effects := plan.Run, plan.Effects
	plan.Run = func(ctx context.Context, output func(string)) (tool.Result, error) {
		finish := c.begin(ctx, effects)
		result, err := run(ctx, output)
		changes, uncovered := finish()
		result.Changes = slices.Concat(earlier.Changes, changes)
		result.Uncovered = cmp.Or(uncovered, result.Uncovered, earlier.Uncovered)
		if result.Rerun != nil {
			result.Rerun = new(c.watch(*result.Rerun, result))
		}
		return result, err
	}
	return plan
}

func (c command) begin(ctx context.Context, effects []policy.Effect) (finish func() ([]workspace.Change, string)) {
	mayWrite := func(effect policy.Effect) bool {
		return effect.Kind != policy.Command && effect.Kind != policy.PrivateRead
	}
	if !slices.ContainsFunc(effects, mayWrite) {
		return func() ([]workspace.Change, string) { return nil, "" }
	}
	watch, err := c.folder.Watch(ctx, c.script)
	return func() (changes []workspace.Change, uncovered string) {
		if err == nil {
			changes, err = watch.Finish(context.WithoutCancel(ctx)) // A command that was stopped has changed files too.
		}
		if err != nil {
			return changes, fmt.Sprintf("Undo does not cover it, because %v.", err)
		}
		if slices.ContainsFunc(effects, func(effect policy.Effect) bool { return effect.Kind == policy.ProtectedChange }) {
			uncovered = "It could change .git. Undo puts files back, but not commits, branches or the index."
		}
		return changes, uncovered
	}
}
