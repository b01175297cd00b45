package engine

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"drover/backend/feed"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

// Answer is the user's reply to an approval.
type Answer struct {
	Decision string   `json:"decision" enum:"once,chat,project,deny"`
	Reason   string   `json:"reason,omitempty" maxLength:"4000" doc:"Passed to the model with a denial."`
	Reading  []string `json:"reading,omitempty" doc:"For a question about marks: the tools that only read."`
}

// approval is a planned call that waits for the user. The answer binds to that plan alone.
type approval struct {
	view.Approval
	call    *run.CallState
	effects []policy.Effect
	grants  []policy.Grant
	// mark, if set, takes the answer to a question about marks. The call itself is judged after it.
	mark func(reading []string) error
	// holds reports whether the question would be put as it is now. It needs the chat locked.
	holds func() bool
	// answered gets the user's answer, or nil when the rights changed and the question should be put afresh.
	answered chan *Answer
}

// denial says why a call may not run.
type denial struct {
	reason string
	// needs is set when --allow would have let it.
	needs []string
}

func (d *denial) Error() string { return d.reason }

// result is the denied call's, after the output of any attempt that it made with fewer rights.
func (d *denial) result(call *run.CallState, output string) run.CallFinished {
	text := strings.TrimSpace(output + "\n" + d.reason)
	return run.CallFinished{Call: call.ID, Outcome: run.CallDenied, Summary: "denied", Text: text, Needs: d.needs, Ran: call.Started}
}

// authorize returns when a plan may run, or else a *denial.
func (r *runner) authorize(ctx context.Context, call *run.CallState, plan tool.Plan) error {
	for {
		waiting, err := r.judge(call, plan)
		if waiting == nil {
			return err
		}
		r.stepAside()
		select {
		case answer := <-waiting.answered:
			if answer != nil && answer.Decision == "deny" {
				return &denial{reason: strings.TrimSpace("The user denied this call. " + answer.Reason)}
			} else if answer != nil {
				return nil
			}
		case <-ctx.Done():
			r.chat.mu.Lock()
			r.chat.withdraw(waiting)
			r.chat.mu.Unlock()
			return ctx.Err()
		}
		if served, isServed := r.tool(call.Tool).(tool.Served); isServed && slices.ContainsFunc(plan.Effects, isUnmarked) {
			if plan, err = served.Plan(ctx, r.env(), call.Args); err != nil { // its marks may have changed
				return &denial{reason: err.Error()}
			}
		}
	}
}

func isUnmarked(effect policy.Effect) bool { return effect.Kind == policy.OtherMCP }

// askedOnce reports whether an approval of this kind always stands for the project.
func askedOnce(grant policy.Grant) bool {
	return grant.Kind == policy.Web || grant.Kind == policy.ProjectProgram
}

// judge applies the chat's present rights, and puts the call in the dock if they leave it to the user.
func (r *runner) judge(call *run.CallState, plan tool.Plan) (*approval, error) {
	c := r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	decision, err := r.decide(call, plan.Effects)
	if err != nil {
		return nil, err
	}
	marks, mark := r.marksFor(call, plan)
	effects, reads := plan.Effects, r.reads(call)
	first := decision
	holds := func() bool {
		again, err := r.decide(call, effects)
		unmarked, _ := r.marksFor(call, tool.Plan{Effects: effects})
		return err == nil && reflect.DeepEqual(again, first) && (unmarked == nil) == (marks == nil) && r.reads(call) == reads
	}
	switch {
	case decision.Verdict == policy.Allow:
		return nil, nil
	case marks != nil && !r.options.unattended:
		decision, plan = policy.Decision{}, tool.Plan{}
	case marks != nil && decision.Verdict == policy.Deny:
		return nil, &denial{reason: decision.Reason + " If the tool only reads, the user can mark it so on the Tools page."}
	case decision.Verdict == policy.Deny:
		return nil, &denial{reason: decision.Reason}
	case r.options.unattended:
		denied := &denial{reason: "This call needs the user's approval, and nobody is there to give it."}
		if decision.Preapprovable {
			denied.needs = []string{call.Tool}
		}
		return nil, denied
	}
	waiting := &approval{call: call, effects: plan.Effects, grants: decision.Grants, mark: mark, holds: holds, answered: make(chan *Answer, 1)}
	waiting.Approval = view.Approval{
		ID: newID(), Run: r.head.ID, Agent: r.head.Agent, Color: r.head.Color,
		Tool: call.Tool, Verb: view.Wants(call.Tool), Subject: call.Subject, Diff: plan.Diff, Reason: plan.Reason, Marks: marks,
	}
	if plan.Diff == "" || len(decision.Grants) == 0 {
		waiting.Reason = cmp.Or(plan.Reason, decision.Reason)
	}
	if len(decision.Grants) > 0 {
		waiting.Grant = policy.Describe(decision.Grants)
		waiting.Stands = !slices.ContainsFunc(decision.Grants, func(grant policy.Grant) bool { return !askedOnce(grant) })
	}
	c.approvals = append(c.approvals, waiting)
	r.run.live = newLive("needs_you", "Needs you")
	c.touchRun(r.run, feed.Chats)
	return waiting, nil
}

// decide needs the chat locked.
func (r *runner) decide(call *run.CallState, effects []policy.Effect) (policy.Decision, error) {
	c := r.chat
	grants, err := r.engine.allGrants()
	if err != nil {
		return policy.Decision{}, err
	}
	rights := policy.Rights{Mode: c.lead().Mode, Preapproved: slices.ContainsFunc(r.options.allow, func(name string) bool {
		return name == call.Tool || mcpconfig.Matches(name, call.Tool)
	})}
	for _, grant := range grants {
		// A trial's chat is erased with its undo, so no earlier approval lets it write.
		ofProject := grant.Chat == "" && grant.Workspace == c.lead().Workspace && (c.trial == nil || !writes([]policy.Effect{policy.Effect(grant.Grant)}))
		if grant.Chat == c.id || ofProject {
			rights.Grants = append(rights.Grants, grant.Grant)
		}
	}
	return policy.Decide(rights, effects), nil
}

func (c *chat) withdraw(waiting *approval) {
	c.approvals = slices.DeleteFunc(c.approvals, func(a *approval) bool { return a == waiting })
	c.touchRun(c.runs[waiting.Run], feed.Chats)
}

// reconsiderApprovals has the waiting calls judged again, after a new grant or another mode. A question that is the
// same stays as it is, since the user may be answering it.
func (c *chat) reconsiderApprovals() {
	for _, waiting := range slices.Clone(c.approvals) {
		if !waiting.holds() {
			c.withdraw(waiting)
			waiting.answered <- nil
		}
	}
}

// Reconsider has the waiting calls of every chat judged again, after a change that holds beyond one chat.
func (e *Engine) Reconsider() {
	e.mu.Lock()
	chats := slices.Collect(maps.Values(e.chats))
	e.mu.Unlock()
	for _, c := range chats {
		c.mu.Lock()
		c.reconsiderApprovals()
		c.mu.Unlock()
	}
}

// Decide answers an approval. Only the first answer counts.
func (e *Engine) Decide(id, approvalID string, answer Answer) error {
	reachesOthers := false
	err := e.withChat(id, func(c *chat) (err error) {
		at := slices.IndexFunc(c.approvals, func(a *approval) bool { return a.ID == approvalID })
		if at < 0 {
			return notFound("That call is not waiting for an answer any more.")
		}
		waiting := c.approvals[at]
		if waiting.mark != nil && answer.Decision != "deny" {
			reachesOthers = true
			return waiting.mark(answer.Reading)
		}
		if waiting.Stands && answer.Decision != "deny" {
			answer.Decision = "project"
		}
		if reachesOthers, err = e.grant(c, waiting.grants, answer.Decision); err != nil {
			return err
		}
		decided := run.Decided{Call: waiting.call.ID, Effects: waiting.effects, Decision: answer.Decision, Reason: answer.Reason}
		if err := c.commit(entry{waiting.Run, decided}); err != nil {
			return err
		}
		c.withdraw(waiting)
		waiting.answered <- &answer
		if answer.Decision == "chat" {
			c.reconsiderApprovals()
		}
		return nil
	})
	if reachesOthers {
		e.Reconsider()
	}
	return err
}
