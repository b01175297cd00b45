package view

import (
	"slices"

	"drover/backend/run"
)

// GraphStep is one step of a workflow's run.
type GraphStep struct {
	ID        string   `json:"id"`
	Agent     string   `json:"agent"`
	DependsOn []string `json:"depends_on"`
	Gate      bool     `json:"gate,omitempty"`
	Status    string   `json:"status" enum:"pending,held,running,ok,failed" doc:"A held step waits for one that failed."`
	Run       string   `json:"run,omitempty"`
}

func graphOf(turn *run.Turn) []GraphStep {
	if turn.Plan == nil {
		return nil
	}
	steps := make([]GraphStep, len(turn.Plan.Steps))
	for i, step := range turn.Plan.Steps {
		call := turn.StepCall(step.ID)
		steps[i] = GraphStep{ID: step.ID, Agent: step.Agent, DependsOn: step.DependsOn, Gate: step.Gate, Run: call.Run, Status: "pending"}
		switch {
		case call.Succeeded():
			steps[i].Status = "ok"
		case call.Result != nil && (call.Started || call.Result.Outcome != run.CallInterrupted):
			steps[i].Status = "failed"
		case call.Started:
			steps[i].Status = "running"
		}
	}
	holds := func(id string) bool {
		return slices.ContainsFunc(steps, func(s GraphStep) bool { return s.ID == id && (s.Status == "failed" || s.Status == "held") })
	}
	for spreading := true; spreading; {
		spreading = false
		for i, step := range steps {
			if step.Status == "pending" && slices.ContainsFunc(step.DependsOn, holds) {
				steps[i].Status, spreading = "held", true
			}
		}
	}
	return steps
}
