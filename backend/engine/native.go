package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/run"
)

// errEmptyReply is also what a call looks like that the server swallowed.
var errEmptyReply = errors.New("the model's reply was empty")

// nativeStep lets the model call tools in its own way.
func (r *runner) nativeStep(ctx context.Context) (run.Replied, error) {
	conversation := r.conversation()
	reply, err := r.ask(ctx, llm.Request{Messages: conversation.Messages(), Tools: conversation.Tools})
	step := run.Replied{Text: strings.TrimSpace(reply.Content), Thinking: reply.Thinking}
	switch {
	case len(conversation.Tools) > 0 && len(reply.Calls) > 0:
		step.Calls = r.meant(reply.Calls)
	case reply.CutOff:
		step.Shortfall = run.CutOff()
	case len(conversation.Tools) > 0:
		text, calls := toolcall.Recover(reply.Content, func(name string) bool {
			return slices.Contains(r.turn().Tools, r.meant([]llm.Call{{Name: name}})[0].Tool)
		})
		step.Text, step.Calls = text, r.meant(calls)
		if err == nil && len(calls) == 0 && toolcall.Attempted(text) {
			err = llm.ErrMalformedCall
		} else if err == nil && len(calls) > 0 {
			err = r.noteRecovery()
		}
	}
	return step, err
}

// repairedStep repeats a step that went wrong under a schema that allows any well-formed call or a final answer.
func (r *runner) repairedStep(ctx context.Context) (run.Replied, error) {
	conversation := r.conversation()
	form := toolcall.NewForm(conversation.Tools)
	messages := append(conversation.Messages(), llm.Message{Role: llm.User, Content: form.Instructions})
	reply, err := r.ask(ctx, llm.Request{Messages: messages, Format: form.Schema})
	answer, calls := form.Read(reply.Content)
	return run.Replied{Text: answer, Calls: r.meant(calls)}, err
}

// meant takes another system's name for a tool as ours, and a subagent's name as a delegation to it.
func (r *runner) meant(calls []llm.Call) []run.Call {
	var meant []run.Call
	for _, call := range calls {
		name := cmp.Or(agent.ToolCalled(call.Name), call.Name)
		if slices.Contains([]string{"taskbatch", "batch", "tasks"}, document.Fold(name)) {
			name = run.BatchTool
			if tasks, err := unbatch(call.Args); err == nil && r.delegates() {
				meant = append(meant, tasks...)
				continue
			}
		} else if slices.Contains([]string{run.TaskTool, "delegate", "subagent", "agent"}, strings.ToLower(name)) {
			name = run.TaskTool
		} else if definition, err := r.registry.Find(name); err == nil && r.tool(name) == nil {
			arguments := taskArguments.Peek(call.Args)
			arguments.Agent = definition.Name
			name, call.Args = run.TaskTool, arguments.encode()
		}
		meant = append(meant, run.Call{Tool: name, Args: call.Args})
	}
	return meant
}

// mayStaySilent lets a lead add nothing to a report, unless it spent tokens on a call that the server swallowed.
func (r *runner) mayStaySilent() bool {
	const endOfTurnTokens = 3
	reported := slices.ContainsFunc(r.turn().LastStep().Calls, func(c *run.CallState) bool { return c.Result.Report != nil })
	return (reported || r.turn().Briefing) && len(r.spent) > 0 && r.spent[len(r.spent)-1].OutputTokens <= endOfTurnTokens
}

// recoverFromSlip has the step taken again. If that fails too the model is guided from there on, and if it was, the
// turn fails.
func (r *runner) recoverFromSlip(slip error) error {
	switch turn := r.turn(); {
	case !turn.JustSlipped():
		return r.append(run.Noted{Kind: run.Slip, ForUser: "The model's reply was empty or unusable, so it was asked again.",
			ForModel: "Your last reply was empty or could not be read."})
	case !turn.Guided:
		guided := turn.Prepared
		guided.Guided = true
		return r.append(guided, run.Noted{Kind: run.Notice, ForUser: "The model slipped again, so Drover guides it through the rest of this turn."})
	default:
		return fmt.Errorf("%s gave no usable reply (%w). Retry, or pick another model.", r.model.Name, slip)
	}
}
