package run

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// LastStep is the latest step or note. It is never nil.
func (t *Turn) LastStep() *Step {
	if len(t.Steps) == 0 {
		return &Step{}
	}
	return t.Steps[len(t.Steps)-1]
}

// Calls lists the turn's calls in order.
func (t *Turn) Calls() []*CallState {
	calls := make([]*CallState, 0, len(t.Steps))
	for _, step := range t.Steps {
		calls = append(calls, step.Calls...)
	}
	return calls
}

// Unfinished lists the calls that have no result yet.
func (t *Turn) Unfinished() []*CallState {
	return slices.DeleteFunc(slices.Clone(t.LastStep().Calls), func(c *CallState) bool { return c.Result != nil })
}

// Answered reports whether the latest step is an answer.
func (t *Turn) Answered() bool {
	last := t.LastStep()
	return last.Origin != "" && len(last.Calls) == 0
}

// Count is the number of steps with the given origin.
func (t *Turn) Count(origin Origin) int {
	count := 0
	for _, step := range t.Steps {
		if step.Origin == origin {
			count++
		}
	}
	return count
}

// Note is the turn's first note of a kind, or nil.
func (t *Turn) Note(kind NoteKind) *Noted {
	for _, step := range t.Steps {
		if step.Note != nil && step.Note.Kind == kind {
			return step.Note
		}
	}
	return nil
}

// JustSlipped reports whether the last attempt at a step came to nothing.
func (t *Turn) JustSlipped() bool { return t.LastStep().Note != nil && t.LastStep().Note.Kind == Slip }

// Repeats is how often the model has made a call of the latest step with the same result since a file last changed.
// Counting over the whole stretch catches alternating calls too.
func (t *Turn) Repeats() int {
	most, calls := 0, t.Calls()
	for _, latest := range t.LastStep().Calls {
		repeats := 0
		for _, call := range slices.Backward(calls) {
			if len(call.Result.Changes) > 0 {
				break
			}
			if call.Origin == ByModel && call.Tool == latest.Tool && call.Subject == latest.Subject && call.Result.Text == latest.Result.Text {
				repeats++
			}
		}
		most = max(most, repeats)
	}
	return most
}

// Needs lists the tools that --allow would have let run, in this run and those under it.
func (t *Turn) Needs() []string {
	var needs []string
	for _, call := range t.Calls() {
		if call.Result != nil {
			needs = append(needs, call.Result.Needs...)
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// Requests lists every model request of the turn.
func (t *Turn) Requests() []*Request {
	requests := make([]*Request, 0, len(t.Steps))
	add := func(made []Request) {
		for i := range made {
			requests = append(requests, &made[i])
		}
	}
	add(t.discarded)
	for _, step := range t.Steps {
		add(step.Requests)
	}
	if t.End != nil {
		add(t.End.Requests)
	}
	return requests
}

// Answer is what the turn has to show: its subagents' reports, and then its own closing words.
func (t *Turn) Answer() string {
	if t.Plan != nil {
		return t.LastStep().Text
	}
	var reports []*CallState
	for _, call := range t.Calls() {
		if call.Result != nil && call.Result.Report != nil && call.Result.Report.Answer != "" {
			reports = append(reports, call)
		}
	}
	var parts []string
	if t.Briefing {
		for _, result := range t.Results {
			parts = append(parts, "**"+result.Agent+"**: "+result.Title+"\n\n"+cmp.Or(result.Excerpt, result.Account))
		}
	}
	for _, call := range reports {
		report := call.Result.Report.Answer
		if len(reports) > 1 {
			report = headingOf(call, reports) + "\n\n" + report
		}
		parts = append(parts, report)
	}
	if t.Answered() && t.LastStep().Text != "" {
		parts = append(parts, t.LastStep().Text)
	}
	return strings.Join(parts, "\n\n")
}

// headingOf names a report's agent, and its task too if that agent has given several.
func headingOf(call *CallState, reports []*CallState) string {
	const most = 80
	heading := "**" + call.Subject + "**"
	var task struct{ Prompt string }
	isShared := slices.ContainsFunc(reports, func(other *CallState) bool { return other != call && other.Subject == call.Subject })
	if !isShared || json.Unmarshal(call.Args, &task) != nil || task.Prompt == "" {
		return heading
	}
	words := []rune(strings.Join(strings.Fields(task.Prompt), " "))
	if len(words) > most {
		words = append(words[:most-1], '…')
	}
	return heading + ": " + string(words)
}

// Conclude judges an answered turn by its log, never by what the model says of it.
func (t *Turn) Conclude() Ended {
	ended := Ended{Status: Completed, Answer: t.Answer()}
	if setback := t.setback(); setback != nil {
		switch report := setback.Result.Report; {
		case report != nil:
			ended.Status, ended.Problem = report.Status, report.Problem
			if ended.Answer != "" && (report.Status == Failed || report.Status == Stopped) {
				ended.Status = Partial
			}
		case setback.Result.Outcome == CallDenied:
			ended.Status = Denied
		default:
			ended.Status, ended.Problem = Partial, &Problem{Code: Other, Message: "A change to " + setback.Subject + " failed and was not made."}
		}
	}
	if shortfall := t.LastStep().Shortfall; shortfall != nil {
		ended.Status, ended.Problem = shortfall.Status, &Problem{Code: HitLimit, Message: shortfall.Reason}
	}
	return ended
}

// setback finds a denied call, a failed change or an unfinished delegation that no later step made good.
func (t *Turn) setback() *CallState {
	done, changedLater := map[string]bool{}, false
	for _, step := range slices.Backward(t.Steps) {
		calls := slices.DeleteFunc(slices.Clone(step.Calls), func(c *CallState) bool { return c.Result == nil }) // a trial ends before its calls
		for _, call := range calls {
			result := call.Result
			switch {
			case call.Origin == ByGrounding:
			case result.Outcome == CallDenied, result.Report != nil && result.Report.Status != Completed:
				if !done[call.Subject] {
					return call
				}
			case (call.Tool == "edit" || call.Tool == "write") && !call.Succeeded() && !changedLater:
				return call
			}
		}
		for _, call := range calls {
			// Reading a file does not make up for a change to it, and Drover's own delegations are separate parts.
			isRedo := call.Result.Page == nil && (call.Tool != TaskTool || call.Origin == ByModel)
			done[call.Subject] = done[call.Subject] || isRedo && call.Succeeded()
			changedLater = changedLater || len(call.Result.Changes) > 0 || (call.Run != "" || call.Tool == "edit") && call.Succeeded()
		}
	}
	return nil
}

// Succeeded reports whether the call has run and did what it was asked.
func (c *CallState) Succeeded() bool { return c.Result != nil && c.Result.Outcome == CallOK }
