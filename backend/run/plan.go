package run

import "slices"

// WorkflowTool is the tool by which a lead runs a workflow.
const WorkflowTool = "run_workflow"

// Planned fixes what a workflow's run does, whatever becomes of its file. The next event has a call for each step,
// whose id is the step's.
type Planned struct {
	Steps          []PlannedStep     `json:"steps"`
	Inputs         map[string]string `json:"inputs,omitempty"`
	Output         string            `json:"output"`
	MaxConcurrency int               `json:"max_concurrency,omitempty"`
}

// PlannedStep is one subagent's part in a workflow.
type PlannedStep struct {
	ID        string   `json:"id"`
	Agent     string   `json:"agent"`
	Prompt    string   `json:"prompt"`
	DependsOn []string `json:"depends_on"`
	Timeout   float64  `json:"timeout,omitempty" doc:"Seconds."`
	Gate      bool     `json:"gate,omitempty" doc:"The user must let it start."`
}

// Retried has one step of a workflow go on, whether or not the workflow has ended. The steps that it held follow.
type Retried struct {
	Step string `json:"step"`
}

func (b Planned) apply(s *State, _ Event) { s.Turn().Plan = &b }

func (b Retried) apply(s *State, _ Event) {
	if !s.Working() {
		s.reopen(func(call *CallState) bool { return !call.Started && call.Result.Outcome == CallInterrupted })
	}
	s.touchCall(b.Step).Result = nil
}

// StepCall is the call that stands for a step of the turn's plan, or nil.
func (t *Turn) StepCall(id string) *CallState {
	calls := t.Calls()
	if at := slices.IndexFunc(calls, func(call *CallState) bool { return call.ID == id }); at >= 0 && t.Plan != nil {
		return calls[at]
	}
	return nil
}
