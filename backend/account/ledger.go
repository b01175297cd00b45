// Package account works out from run logs what was done and what it cost, and sends that to a tracing service.
package account

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"drover/backend/policy"
	"drover/backend/run"
)

// Stint is one stretch of a run's work: a turn, or the part of one after it was resumed.
type Stint struct {
	Chat, Run, Agent, Title string
	// Seq numbers the event that ended it, and is 0 while it goes on.
	Seq          int
	Start, End   time.Time
	Status       run.Status
	Task, Answer string
	// Requests each name their host and model.
	Requests []run.Request
	Calls    []*AuditEntry
	// Parent is the stint that delegated this one, or nil.
	Parent *Stint
}

// AuditEntry is one tool call with the user's decisions about it.
type AuditEntry struct {
	At        time.Time       `json:"at"`
	Chat      string          `json:"chat"`
	Run       string          `json:"run"`
	Agent     string          `json:"agent"`
	Tool      string          `json:"tool" doc:"Empty for a decision about the run itself."`
	Subject   string          `json:"subject,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Origin    run.Origin      `json:"origin,omitempty" enum:"model,grounding,drover" doc:"Who chose to make it."`
	Effects   []policy.Effect `json:"effects,omitempty" doc:"What it was allowed to do, if it ran."`
	Decisions []AuditDecision `json:"decisions,omitempty" doc:"With none, the chat's mode or a standing approval decided."`
	Outcome   run.Outcome     `json:"outcome,omitempty" enum:"ok,failed,denied,interrupted"`
	Summary   string          `json:"summary,omitempty"`
	Changed   []string        `json:"changed,omitempty"`
	Seconds   float64         `json:"seconds"`

	started time.Time
	child   string
	result  string
}

// AuditDecision is the user's answer to an approval.
type AuditDecision struct {
	At       time.Time       `json:"at"`
	Decision string          `json:"decision" enum:"once,chat,project,deny"`
	Reason   string          `json:"reason,omitempty"`
	Effects  []policy.Effect `json:"effects"`
}

// Stints reads a chat's logs, oldest first. It includes the turns that were edited away, whose calls were still made.
func Stints(chat string, logs map[string][]run.Event) []*Stint {
	var stints []*Stint
	for id, log := range logs {
		stints = append(stints, stintsOf(chat, id, log)...)
	}
	slices.SortStableFunc(stints, func(a, b *Stint) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Run, b.Run)) })
	delegator := map[string]*Stint{}
	for _, stint := range stints {
		for _, call := range stint.Calls {
			delegator[call.child] = cmp.Or(delegator[call.child], stint)
		}
	}
	for _, stint := range stints {
		stint.Parent = delegator[stint.Run]
	}
	return stints
}

func stintsOf(chat, id string, log []run.Event) (stints []*Stint) {
	head, prepared, stint := run.Head{}, run.Prepared{}, &Stint{}
	calls := map[string]*AuditEntry{}
	begin := func(at time.Time, task string) {
		stint = &Stint{Chat: chat, Run: id, Agent: head.Agent, Title: head.Title, Start: at, Task: task}
		stints = append(stints, stint)
	}
	add := func(at time.Time, entry AuditEntry) *AuditEntry {
		entry.At, entry.Chat, entry.Run, entry.Agent = at, chat, id, head.Agent
		stint.Calls = append(stint.Calls, &entry)
		return &entry
	}
	// A call that had its result and is taken up again is a call of its own.
	current := func(at time.Time, call string) *AuditEntry {
		if earlier := cmp.Or(calls[call], &AuditEntry{}); earlier.Outcome != "" || call == "" {
			calls[call] = add(at, AuditEntry{Tool: earlier.Tool, Subject: earlier.Subject, Arguments: earlier.Arguments, Origin: earlier.Origin})
		}
		return calls[call]
	}
	spend := func(cost run.Cost) {
		for _, request := range cost.Requests {
			request.Host, request.Model = cmp.Or(request.Host, prepared.Host), cmp.Or(request.Model, prepared.Model)
			stint.Requests = append(stint.Requests, request)
		}
	}
	for _, event := range log {
		head = head.After(event)
		switch body := event.Body.(type) {
		case run.Asked:
			begin(event.At, body.Text)
		case run.Resumed, run.Retried:
			if stint.Seq > 0 {
				begin(event.At, stint.Task)
			}
		case run.Prepared:
			prepared = body
		case run.Replied:
			spend(body.Cost)
			for _, call := range body.Calls {
				calls[call.ID] = add(event.At, AuditEntry{Tool: call.Tool, Subject: call.Subject, Arguments: call.Args, Origin: body.Origin})
			}
		case run.Decided:
			entry := current(event.At, body.Call)
			entry.Decisions = append(entry.Decisions, AuditDecision{event.At, body.Decision, body.Reason, append([]policy.Effect{}, body.Effects...)})
		case run.CallStarted:
			entry := current(event.At, body.Call)
			entry.started, entry.Effects, entry.child = event.At, body.Effects, body.Run
		case run.CallFinished:
			current(event.At, body.Call).finish(event.At, body)
		case run.Ended:
			spend(body.Cost)
			stint.Seq, stint.End, stint.Status, stint.Answer = event.Seq, event.At, body.Status, body.Answer
		}
	}
	return stints
}

func (e *AuditEntry) finish(at time.Time, result run.CallFinished) {
	e.started = cmp.Or(e.started, at)
	e.Outcome, e.Summary, e.result, e.Seconds = result.Outcome, result.Summary, result.Text, at.Sub(e.started).Seconds()
	for _, change := range result.Changes {
		e.Changed = append(e.Changed, change.Path)
	}
}

// Audit lists the calls of some stints in the order in which they were asked for.
func Audit(stints []*Stint) []AuditEntry {
	entries := []AuditEntry{}
	for _, stint := range stints {
		for _, call := range stint.Calls {
			entries = append(entries, *call)
		}
	}
	slices.SortStableFunc(entries, func(a, b AuditEntry) int { return a.At.Compare(b.At) })
	return entries
}
