package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/workflow"
	"drover/backend/workspace"
)

// order is the arguments with which a workflow is run.
type order struct {
	Name         string         `json:"name"`
	Inputs       map[string]any `json:"inputs,omitempty"`
	InBackground bool           `json:"run_in_background,omitempty"`
}

func readOrder(args json.RawMessage) (ordered order, err error) {
	if json.Unmarshal(args, &ordered) != nil || ordered.Name == "" {
		err = errors.New(`The arguments do not fit. A valid run_workflow call: {"name":"deep-research","inputs":{"topic":"Is SQLite enough?"}}`)
	}
	return ordered, err
}

func (o order) call() run.Call {
	args, _ := json.Marshal(o) // it holds only what JSON gave
	return run.Call{Tool: run.WorkflowTool, Args: args, Subject: o.Name}
}

// Workflows lists those that a workspace can use.
func (e *Engine) Workflows(workspace string) workflow.Registry {
	return workflow.Load(e.options.Home, workspace, e.AgentCheck(workspace))
}

// AgentCheck returns the function that says why a workflow's step cannot use an agent.
func (e *Engine) AgentCheck(workspace string) func(name string) error {
	settings, _ := config.Load(e.options.Home) // a run reports broken settings
	registry := agent.Load(e.options.Home, workspace, settings)
	return func(name string) error {
		_, err := registry.Find(name)
		return err
	}
}

var workflowCommand = regexp.MustCompile(`(?is)^(?:/([\pL\pN_-]+)(?:\s+|$)|(?:please,? )?(?:run|start|use) (?:the |my )?([\pL\pN_-]+) workflow(?:[:,.]?\s+(?:(?:on|for|about|with|to) )?|\.?$))(.*)`)

// orderIn reads a message that starts a workflow by its name. Any other gives nil.
func (e *Engine) orderIn(text, workspace string) (*order, error) {
	wish := taskFor("", text)
	match := workflowCommand.FindStringSubmatch(wish.Prompt)
	if match == nil {
		return nil, nil
	}
	named, unknown := e.Workflows(workspace).Find(match[1] + match[2])
	if unknown != nil {
		return nil, nil //nolint:nilerr // the words mean something else, such as a path or a CI workflow
	}
	given, err := named.ReadInputs(match[3])
	ordered := &order{Name: named.Name, Inputs: map[string]any{}, InBackground: wish.InBackground}
	for name, value := range given {
		ordered.Inputs[name] = value
	}
	if err == nil {
		_, err = named.Plan(given)
	}
	return ordered, err
}

// startWorkflow runs the workflow that the user's message names, and ends the turn on its output. No model is asked.
func (r *runner) startWorkflow(context.Context) (bool, error) {
	turn := r.turn()
	if !r.isLead() || turn.Briefing {
		return false, nil
	}
	if calls := turn.Calls(); len(turn.Steps) > 0 {
		if len(calls) != 1 || calls[0].Tool != run.WorkflowTool || calls[0].Origin != run.ByDrover {
			return false, nil
		}
		if calls[0].Run == "" {
			return false, errors.New(calls[0].Result.Text)
		}
		return true, r.appendStep(run.Replied{})
	}
	ordered, err := r.engine.orderIn(turn.Text, r.head.Workspace)
	switch {
	case ordered == nil || err != nil:
		return false, err
	case !r.delegates():
		return false, errNoSubagents
	}
	return true, r.appendStep(run.Replied{Calls: []run.Call{ordered.call()}})
}

var errNoSubagents = &run.Problem{Code: run.BadSettings, Message: "Subagents are turned off, and this needs them. Turn them on in Settings."}

// offeredWorkflows is those that the lead's model is told of: all, once the user has spoken of one.
func (r *runner) offeredWorkflows() workflow.Registry {
	const most = 20
	if !r.delegates() || !slices.ContainsFunc(r.run.cueingTurns(), speaksOfWorkflows) {
		return nil
	}
	sound := slices.DeleteFunc(r.engine.Workflows(r.head.Workspace), func(w workflow.Workflow) bool { return len(w.Flaws) > 0 })
	return sound[:min(len(sound), most)]
}

func speaksOfWorkflows(turn *run.Turn) bool {
	return strings.Contains(document.Fold(turn.Text[:min(len(turn.Text), 2000)]), "workflow")
}

func workflowSpec(workflows workflow.Registry) llm.ToolSpec {
	lines := []string{"Run a workflow of several subagents."}
	for _, w := range workflows {
		lines = append(lines, w.Synopsis())
	}
	enum, _ := json.Marshal(workflows.Names()) // strings always encode
	return llm.ToolSpec{Name: run.WorkflowTool, Description: strings.Join(lines, "\n"), Parameters: fmt.Appendf(nil,
		`{"type":"object","properties":{"name":{"type":"string","enum":%s},"inputs":{"type":"object"},"run_in_background":{"type":"boolean"}},"required":["name"]}`, enum)}
}

// callWorkflow makes a lead's call to run one, and waits for it unless it is a job.
func (r *runner) callWorkflow(ctx context.Context, call *run.CallState, limit int) error {
	r.stepAside()
	id, entries := call.Run, []entry(nil)
	ordered, err := readOrder(call.Args)
	if err == nil && ordered.InBackground && r.turn().Briefing {
		err = errBriefing
	}
	if err == nil && id == "" {
		id = newID()
		entries, err = r.engine.workflowOpening(id, r.head, ordered, r.turn().Attachment)
	}
	if err != nil {
		result := failure(err)
		result.Call = call.ID
		return r.append(result)
	}
	d := delegation{places: &places{limit: 1}, reportLimits: wholeReport(limit)}
	w, err := r.launch(ctx, call, d, launching{id: id, opening: entries, inBackground: ordered.InBackground, adopt: func(child *runner) {
		child.prepare = child.prepareJob
	}})
	if w != nil {
		r.show("delegating", "Waiting for "+ordered.Name)
		<-w.answered
	}
	return err
}

// workflowOpening is the first events of a workflow's run.
func (e *Engine) workflowOpening(id string, lead run.Head, ordered order, attachment string) ([]entry, error) {
	named, err := e.Workflows(lead.Workspace).Find(ordered.Name)
	if err != nil {
		return nil, err
	}
	given := workflow.AsText(ordered.Inputs)
	var asked []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		asked = append(asked, name+": "+given[name])
	}
	plan, err := named.Plan(given)
	if err != nil {
		return nil, err
	}
	title, steps := named.Description, run.Replied{Origin: run.ByDrover}
	if len(named.Inputs) > 0 {
		title = plan.Inputs[strings.ToLower(named.Inputs[0].Name)]
	}
	for _, step := range plan.Steps {
		args := task{Agent: step.Agent, Prompt: step.Prompt, Description: step.ID}.encode()
		steps.Calls = append(steps.Calls, run.Call{ID: step.ID, Tool: run.TaskTool, Args: args, Subject: step.Agent})
	}
	return []entry{
		{id, run.Opened{Kind: run.Workflow, Agent: named.Name, Title: titleOf(title), Parent: lead.ID, Workspace: lead.Workspace}},
		{id, run.Asked{ID: newID(), Text: strings.Join(append([]string{named.Name}, asked...), "\n"), Attachment: attachment, Branch: workspace.Branch(lead.Workspace)}},
		{id, plan}, {id, steps},
	}, nil
}
