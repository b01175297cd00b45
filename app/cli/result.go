package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"drover/backend/view"
)

// runResult is what "drover run --json" prints.
type runResult struct {
	Status  string        `json:"status"`
	Answer  string        `json:"answer"`
	Chat    string        `json:"chat"`
	Runs    []runSummary  `json:"runs"`
	Usage   view.Usage    `json:"usage"`
	Problem *view.Problem `json:"problem,omitempty"`
	Needs   []string      `json:"needs,omitempty"`
}

type runSummary struct {
	Agent   string       `json:"agent"`
	Model   string       `json:"model"`
	Status  string       `json:"status"`
	Receipt view.Receipt `json:"receipt"`
}

// resultOf sums up a turn of the lead that has ended.
func resultOf(runs transcript, turn view.Run) runResult {
	end := turn.Items[len(turn.Items)-1].End
	result := runResult{Status: end.Status, Answer: end.Answer}
	result.add(runs, turn)
	return result
}

// add counts a run, and then those that it delegated to.
func (r *runResult) add(runs transcript, run view.Run) {
	summary := runSummary{Agent: run.Agent, Model: run.Runtime.Model, Status: run.Status, Receipt: run.Receipt}
	for _, item := range run.Items {
		if end := item.End; end != nil {
			summary.Model, summary.Status, summary.Receipt = cmp.Or(end.Model, summary.Model), end.Status, end.Receipt
			r.Usage.Requests += end.Usage.Requests
			r.Usage.Loads += end.Usage.Loads
			r.Usage.PromptTokens += end.Usage.PromptTokens
			r.Usage.OutputTokens += end.Usage.OutputTokens
			r.Usage.ModelSeconds += end.Usage.ModelSeconds
			r.Needs = slices.Compact(slices.Sorted(slices.Values(append(r.Needs, end.Needs...))))
			if r.Status != "completed" {
				r.Problem = cmp.Or(r.Problem, end.Problem)
			}
		}
	}
	r.Runs = append(r.Runs, summary)
	for _, item := range run.Items {
		if item.Call != nil && item.Call.Run != "" && runs[item.Call.Run].Job == "" {
			r.add(runs, runs[item.Call.Run])
		}
	}
}

// conclude says what is left to say, and picks the exit status.
func (r *runner) conclude(result runResult, failure error) error {
	if _, isUsage := errors.AsType[usageError](failure); isUsage {
		return failure
	}
	if failure != nil && result.Status == "" {
		result = runResult{Status: "stopped", Runs: []runSummary{}}
		if !errors.Is(failure, context.Canceled) {
			result.Status, result.Problem = "failed", &view.Problem{Code: "other", Message: failure.Error()}
		}
	}
	result.Chat = r.chat
	if wantsJSON(r.cmd) {
		if err := printJSON(r.cmd, result); err != nil {
			return err
		}
	}
	r.adviseOnWorktrees()
	switch {
	case result.Status == "completed":
		r.advise(result)
		return nil
	case r.cmd.Context().Err() != nil:
		return exitInterrupted
	case failure != nil:
		return failure
	}
	r.advise(result)
	return exitFor(result.Status)
}
