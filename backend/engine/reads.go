package engine

import (
	"context"
	"slices"
	"sync"

	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
)

// maxReads is how many calls of one step run at once.
const maxReads = 8

// reading is the effects that no other call can notice. A command is not among them even in a workspace that it cannot
// write to, since commands share a temporary folder.
var reading = []policy.Kind{policy.Read, policy.PrivateRead, policy.Web, policy.ComposedFetch, policy.ReadingMCP}

// read is a planned call that only reads, and needs no approval.
type read struct {
	call *run.CallState
	plan tool.Plan
	// seen is what the run had seen of files when it was planned.
	seen map[string]string
}

// planReads plans the calls up to the first that has to be made by itself.
func (r *runner) planReads(ctx context.Context, calls []*run.CallState, limit int) (reads []read) {
	if len(calls) == 1 {
		return nil
	}
	for _, call := range calls[:min(len(calls), maxReads)] {
		called := r.tool(call.Tool)
		if called == nil || writes(call.Effects) {
			break
		}
		env := r.envOf(call, limit)
		plan, err := called.Plan(ctx, env, call.Args)
		if err != nil || !r.readsFreely(call, plan) {
			break
		}
		reads = append(reads, read{call, plan, env.Seen})
	}
	return reads
}

func (r *runner) readsFreely(call *run.CallState, plan tool.Plan) bool {
	doesMore := func(effect policy.Effect) bool { return !slices.Contains(reading, effect.Kind) }
	if plan.Job != "" || len(plan.Effects) == 0 || slices.ContainsFunc(plan.Effects, doesMore) {
		return false
	}
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	decision, err := r.decide(call, plan.Effects)
	return err == nil && decision.Verdict == policy.Allow
}

// performReads runs calls side by side, and logs what they would have given one after the other.
func (r *runner) performReads(ctx context.Context, reads []read, limit int) error {
	started := make([]run.Body, len(reads))
	for i, read := range reads {
		started[i] = run.CallStarted{Call: read.call.ID, Effects: read.plan.Effects}
	}
	if err := r.append(started...); err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	for i, read := range reads {
		// It passes a panic on to every caller, and so to the run's own goroutine.
		outcome := sync.OnceValues(func() (tool.Result, error) { return read.plan.Run(wanted, r.showOutput(read.call.ID)) })
		reads[i].plan.Run = func(context.Context, func(string)) (tool.Result, error) { return outcome() }
		running.Go(func() {
			defer func() { _ = recover() }()
			_, _ = outcome()
		})
	}
	for _, read := range reads {
		result, err := r.carryOut(ctx, read.call, read.plan, limit)
		if ctx.Err() == nil && read.isOvertaken(result, r.env().Seen) {
			result, err = r.perform(ctx, read.call, limit)
		}
		if err := r.logResult(ctx, read.call, result, err); err != nil {
			return err
		}
	}
	return nil
}

// isOvertaken reports whether an earlier call has seen more of one of its files meanwhile. Its result would undo that.
func (r read) isOvertaken(result run.CallFinished, seenNow map[string]string) bool {
	for file, sight := range result.Seen {
		if seenNow[file] != r.seen[file] && seenNow[file] != sight {
			return true
		}
	}
	return false
}
