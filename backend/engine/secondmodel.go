package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
)

// second is the run's setup on the first of these models that can be used. A project's own files cannot send the work
// off this machine that way.
func (r *runner) second(ctx context.Context, choice *agent.Choice) (setup, bool) {
	for _, model := range choice.Models {
		other := r.setup
		other.impatient()
		err := other.use(ctx, model, r.setup)
		other.reached, other.unwatched = r.reached, r.unwatched
		isUsers := r.definition.IsUsers() && !choice.ByProject
		if err == nil && (isUsers || !other.leavesMachineUnlike(r.setup)) {
			return other, true
		}
	}
	return r.setup, false
}

// prewalk hands the run to its cheaper model once it has begun to edit: the plan is made by then.
func (r *runner) prewalk(ctx context.Context) (bool, error) {
	choice := r.definition.Prewalk
	edits := func(call *run.CallState) bool { return call.Tool == "edit" || call.Tool == "write" }
	if choice == nil || !slices.ContainsFunc(r.turn().Calls(), edits) {
		return false, nil
	}
	cheaper, found := r.second(ctx, choice)
	r.definition.Prewalk, cheaper.definition.Prewalk = nil, nil
	switch {
	case !found:
		return true, r.append(run.Noted{Kind: run.Notice, ForUser: "Its prewalk model cannot be used, so it stays on " + r.model.Name + "."})
	case cheaper.destination() == r.destination():
		return false, nil
	}
	r.resign()
	r.setup = cheaper
	r.resign = r.enlist()
	prepared, now := r.turn().Prepared, r.prepared(0)
	prepared.Host, prepared.Model, prepared.Digest, prepared.Window, prepared.Remote, prepared.Guided = now.Host, now.Model, now.Digest, now.Window, now.Remote, now.Guided
	return true, r.append(prepared, run.Noted{Kind: run.Notice, ForUser: "It has begun to edit, so " + r.model.Name + " takes over."})
}

// advisorPace is how many steps lie between two looks. Each may cost two model loads on one GPU.
const advisorPace = 5

const adviceForm = `{"type":"object","properties":{"verdict":{"enum":["fine","wrong"]},"advice":{"type":"string"}},"required":["verdict","advice"]}`

// advise has the run's advisor look at a step that was just taken, every few steps and at the first answer. It returns
// what the advisor has to say, if anything. An advisor that fails never fails the run.
func (r *runner) advise(ctx context.Context, step run.Replied) []run.Body {
	turn := r.turn()
	isAnswer := len(step.Calls) == 0
	if r.definition.Advisor == nil || turn.Note(run.WrapUp) != nil || isAnswer && turn.Note(run.Objection) != nil {
		return nil
	}
	advisor, found := *r, false
	if advisor.setup, found = r.second(ctx, r.definition.Advisor); !found {
		r.definition.Advisor = nil
		return []run.Body{run.Noted{Kind: run.Notice, ForUser: "Its advisor's model cannot be used, so it goes on alone."}}
	}
	r.stepAside()
	defer advisor.enlist()()
	advisor.spent = nil
	reply, _ := advisor.ask(ctx, llm.Request{Format: json.RawMessage(adviceForm), MaxTokens: 200, Messages: []llm.Message{
		{Role: llm.System, Content: "You watch an agent at work. If it misread its task, skipped part of it, or claims what its results do not show, " +
			`reply {"verdict":"wrong","advice":"what to do, in a sentence or two"}. Otherwise reply {"verdict":"fine","advice":""}.`},
		{Role: llm.User, Content: workSoFar(turn, step.Text, advisor.window/2)},
	}})
	for _, request := range advisor.spent {
		request.Host, request.Model = advisor.host.Name(), advisor.model.Name
		r.spent = append(r.spent, request)
	}
	var form struct{ Verdict, Advice string }
	if json.Unmarshal([]byte(reply.Content), &form) != nil || form.Verdict != "wrong" || strings.TrimSpace(form.Advice) == "" {
		return nil
	}
	note := run.Noted{Kind: run.Advice, ForModel: "An advisor who watched your work says: " + form.Advice, ForUser: "Advisor (" + advisor.model.Name + "): " + form.Advice}
	if isAnswer {
		note.Kind = run.Objection
	}
	return []run.Body{note}
}

// consultAdvisor takes the advisor's look between two steps.
func (r *runner) consultAdvisor(ctx context.Context) (bool, error) {
	steps := r.turn().Count(run.ByModel)
	if r.definition.Advisor == nil || steps == 0 || steps%advisorPace != 0 || steps == r.advisedAt || len(r.turn().LastStep().Calls) == 0 {
		return false, nil
	}
	r.advisedAt = steps
	if notes := r.advise(ctx, r.turn().LastStep().Replied); len(notes) > 0 {
		return true, r.append(notes...)
	}
	return false, nil
}

func workSoFar(turn *run.Turn, report string, room int) string {
	calls := turn.Calls()
	var lines []string
	for _, call := range calls {
		lines = append(lines, fmt.Sprintf("- %s %s: %s\n%s", call.Tool, prompt.Headline(call.Subject, 120), call.Result.Outcome,
			prompt.Clip(call.Result.Text, max(room/2/len(calls), 30))))
	}
	if report != "" {
		report = "It says:\n" + prompt.Clip(report, room/4)
	}
	return prompt.Paragraphs("Its task:\n"+prompt.Clip(turn.Text, room/4), "Its calls:\n"+prompt.Clip(strings.Join(lines, "\n"), room/2), report)
}
