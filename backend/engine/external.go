package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/external"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
)

// Externals finds the program that does an external agent's work. It starts nothing.
type Externals func(agent.External) (external.Program, error)

// recalledTokens is how much of each earlier task and answer an external agent is told.
const recalledTokens = 4000

// admitExternal refuses what cannot start, before a worktree is made for it.
func (r *runner) admitExternal(context.Context) error {
	switch {
	case r.engine.options.Externals == nil:
		return errors.New("This engine runs no external agents.")
	case r.env().Mode == policy.ReadOnly:
		return &run.Problem{Code: run.ExternalDown, Message: r.head.Agent +
			" is an external agent, which Drover cannot keep from changing files, so a read-only chat does not start it. Change the chat's mode, or use another agent."}
	}
	return nil
}

// preparedExternal is what such a run's pane shows until the program has named its model.
func (s setup) preparedExternal() run.Prepared {
	return preparedFor(s.definition.External.ID, s.definition.External.Options["model"])
}

// preparedFor labels the run as external, since Drover cannot tell where the program's model runs.
func preparedFor(program, model string) run.Prepared {
	return run.Prepared{Host: program + " (external)", Model: cmp.Or(model, "its own model")}
}

// runExternal takes the turn from its task to its answer. The program's whole stint is one call, which holds the
// changes that were seen while it ran.
func (r *runner) runExternal(ctx context.Context) error {
	program, err := r.engine.options.Externals(*r.definition.External)
	if err = cmp.Or(err, r.applyLimits(ctx)); err != nil {
		return err
	}
	earlier, err := r.closeEarlierStints()
	if err != nil || earlier != nil && earlier.Succeeded() && r.turn().Answered() {
		return err
	}
	args, _ := json.Marshal(map[string]string{"command": program.Command()}) // texts cannot fail
	whole, err := r.logCall(run.Replied{Origin: run.ByDrover}, run.Call{Tool: run.ExternalTool, Args: args, Subject: program.Name()})
	if err != nil {
		return err
	}
	effects := []policy.Effect{{Kind: policy.ExternalAgent, Target: program.Command()}}
	err = r.allowExternal(ctx, program, whole, earlier, effects)
	if denied, ok := errors.AsType[*denial](err); ok {
		return r.append(denied.result(whole, ""))
	} else if err != nil {
		return err
	}
	return newStint(ctx, r, program, whole).work(effects, r.briefExternal(earlier != nil))
}

// closeEarlierStints gives a result to the calls that an interruption left open, and returns the last stint that began.
func (r *runner) closeEarlierStints() (last *run.CallState, err error) {
	for _, call := range r.turn().Calls() {
		if call.Tool == run.ExternalTool && call.Started {
			last = call
		}
	}
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	if closing := closingCalls(r.run); len(closing) > 0 {
		err = r.chat.commit(closing...)
	}
	return last, err
}

// allowExternal returns when the program may start, or else a *denial.
func (r *runner) allowExternal(ctx context.Context, program external.Program, whole, earlier *run.CallState, effects []policy.Effect) error {
	entry := r.definition.External
	described := []string{program.Command()}
	for _, name := range slices.Sorted(maps.Keys(entry.Options)) {
		if entry.Options[name] != program.Command() {
			described = append(described, name+": "+entry.Options[name])
		}
	}
	risk := "It would run with all your rights, outside the sandbox. It may change files without asking, and send what it reads to its own provider.\n\n" + strings.Join(described, "\n")
	if r.definition.InProject {
		asking := &run.CallState{Call: run.Call{ID: whole.ID, Tool: run.TrustExternal, Subject: whole.Subject}}
		target := fmt.Sprintf("%s (%s) %s", r.definition.Name, program.Command(), mcpconfig.Digest(entry))
		plan := tool.Plan{Effects: []policy.Effect{{Kind: policy.ProjectProgram, Target: target}}, Reason: "It is defined in " + r.definition.Path + ". " + risk}
		if err := r.authorize(ctx, asking, plan); err != nil {
			return err
		}
	}
	plan := tool.Plan{Effects: effects, Reason: risk}
	if earlier != nil {
		plan.Effects = slices.Concat(effects, recovering)
		plan.Reason = "It was interrupted, and may have done part of its task. If you allow it, it starts afresh and is told so. " + risk
	}
	if err := r.authorize(ctx, whole, plan); err != nil {
		return err
	}
	return r.allowOnMovedBranch(ctx, whole, plan)
}

// briefExternal is all that a new session is told. It reads the project's instructions itself.
func (r *runner) briefExternal(wasInterrupted bool) string {
	parts := []string{r.instructions}
	for _, turn := range r.run.Turns {
		parts = append(parts, turn.Background)
		if turn == r.turn() {
			parts = append(parts, "Your task:\n"+turn.Text)
		} else {
			parts = append(parts, "Earlier you were asked:\n"+prompt.Clip(turn.Text, recalledTokens))
		}
		if turn.Attachment != "" {
			parts = append(parts, "Attached input:\n"+prompt.Fenced(turn.Attachment))
		}
		for _, step := range turn.Steps {
			if step.Note != nil {
				parts = append(parts, step.Note.ForModel)
			}
		}
		if turn.End != nil && turn.End.Answer != "" {
			parts = append(parts, "You answered:\n"+prompt.Clip(turn.End.Answer, recalledTokens))
		}
	}
	if wasInterrupted {
		parts = append(parts, "An earlier attempt at this task was interrupted. Check what it has done already before you repeat any of it.")
	}
	return prompt.Paragraphs(parts...)
}

// logCall appends a step with one call, whose subject is given.
func (r *runner) logCall(step run.Replied, call run.Call) (*run.CallState, error) {
	call.ID = newCallID()
	step.Calls = []run.Call{call}
	if err := r.append(step); err != nil {
		return nil, err
	}
	return r.turn().LastStep().Calls[0], nil
}

// goesToExternal reports whether a job, or a message that is addressed to an agent, needs no model of Drover's.
func (r *runner) goesToExternal() bool {
	name := r.head.Agent
	if r.isLead() {
		name, _ = r.addressee()
	} else if r.head.Kind != "" {
		return false
	}
	definition, err := r.registry.Find(name)
	return name != "" && err == nil && definition.External != nil
}
