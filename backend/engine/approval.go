package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"drover/backend/feed"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/tool"
	"drover/backend/view"
)

// Answer is the user's reply to an approval.
type Answer struct {
	Decision string `json:"decision" enum:"once,chat,project,deny"`
	Reason   string `json:"reason,omitempty" maxLength:"4000" doc:"Passed to the model with a denial."`
}

// approval is a planned call that waits for the user. The answer binds to that plan alone.
type approval struct {
	view.Approval
	call    *run.CallState
	effects []policy.Effect
	grants  []policy.Grant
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
	}
}

// judge applies the chat's present rights, and puts the call in the dock if they leave it to the user.
func (r *runner) judge(call *run.CallState, plan tool.Plan) (*approval, error) {
	c := r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	grants, err := r.engine.allGrants()
	if err != nil {
		return nil, err
	}
	rights := policy.Rights{Mode: c.lead().Mode, Preapproved: slices.Contains(r.options.allow, call.Tool)}
	for _, grant := range grants {
		if grant.Chat == c.id || grant.Chat == "" && grant.Workspace == c.lead().Workspace {
			rights.Grants = append(rights.Grants, grant.Grant)
		}
	}
	decision := policy.Decide(rights, plan.Effects)
	switch {
	case decision.Verdict == policy.Allow:
		return nil, nil
	case decision.Verdict == policy.Deny:
		return nil, &denial{reason: decision.Reason}
	case r.options.unattended:
		denied := &denial{reason: "This call needs the user's approval, and nobody is there to give it."}
		if decision.Preapprovable {
			denied.needs = []string{call.Tool}
		}
		return nil, denied
	}
	waiting := &approval{call: call, effects: plan.Effects, grants: decision.Grants, answered: make(chan *Answer, 1)}
	waiting.Approval = view.Approval{
		ID: newID(), Run: r.head.ID, Agent: r.head.Agent, Color: r.head.Color,
		Tool: call.Tool, Verb: view.Wants(call.Tool), Subject: call.Subject, Diff: plan.Diff, Reason: plan.Reason,
	}
	if plan.Diff == "" || len(decision.Grants) == 0 {
		waiting.Reason = cmp.Or(plan.Reason, decision.Reason)
	}
	if len(decision.Grants) > 0 {
		waiting.Grant = decision.Grants[0].Label()
	}
	c.approvals = append(c.approvals, waiting)
	r.run.live = newLive("needs_you", "Needs you")
	c.touchRun(r.run, feed.Chats)
	return waiting, nil
}

func (c *chat) withdraw(waiting *approval) {
	c.approvals = slices.DeleteFunc(c.approvals, func(a *approval) bool { return a == waiting })
	c.touchRun(c.runs[waiting.Run], feed.Chats)
}

// reconsiderApprovals has every waiting call judged again, after a new grant or another mode.
func (c *chat) reconsiderApprovals() {
	for _, waiting := range slices.Clone(c.approvals) {
		c.withdraw(waiting)
		waiting.answered <- nil
	}
}

// Decide answers an approval. Only the first answer counts.
func (e *Engine) Decide(id, approvalID string, answer Answer) error {
	return e.withChat(id, func(c *chat) error {
		at := slices.IndexFunc(c.approvals, func(a *approval) bool { return a.ID == approvalID })
		if at < 0 {
			return notFound("That call is not waiting for an answer any more.")
		}
		waiting, standing := c.approvals[at], answer.Decision == "chat" || answer.Decision == "project"
		if standing {
			if err := e.grant(c, waiting.grants, answer.Decision); err != nil {
				return err
			}
		}
		decided := run.Decided{Call: waiting.call.ID, Effects: waiting.effects, Decision: answer.Decision, Reason: answer.Reason}
		if err := c.commit(entry{waiting.Run, decided}); err != nil {
			return err
		}
		c.withdraw(waiting)
		waiting.answered <- &answer
		if standing {
			c.reconsiderApprovals()
		}
		return nil
	})
}

func (e *Engine) grant(c *chat, grants []policy.Grant, scope string) error {
	if len(grants) == 0 {
		return invalid("This call can only be allowed once.")
	}
	in, chatID := c.store, c.id
	if scope == "project" {
		in, chatID = e.disk, ""
	}
	stored := make([]store.Grant, len(grants))
	for i, grant := range grants {
		stored[i] = store.Grant{ID: newID(), Chat: chatID, Workspace: c.lead().Workspace, Grant: grant}
	}
	defer e.options.Feed.Publish(feed.Grants)
	return in.AddGrants(stored)
}

func (e *Engine) allGrants() ([]store.Grant, error) {
	stored, err := e.disk.Grants()
	incognito, _ := e.memory.Grants() // memory cannot fail
	return append(stored, incognito...), err
}

// Grants lists the standing approvals.
func (e *Engine) Grants() ([]view.Grant, error) {
	grants, err := e.allGrants()
	if err != nil {
		return nil, err
	}
	chats, err := e.Chats()
	shown := make([]view.Grant, len(grants))
	for i, grant := range grants {
		shown[i] = view.Grant{ID: grant.ID, Label: grant.Grant.Label(), Target: grant.Grant.Target, Scope: "project", Where: grant.Workspace}
		if at := slices.IndexFunc(chats, func(c view.Chat) bool { return c.ID == grant.Chat }); at >= 0 {
			shown[i].Scope, shown[i].Where = "chat", chats[at].Title
		}
	}
	return shown, err
}

// Revoke withdraws a standing approval. The next call that relied on it asks again.
func (e *Engine) Revoke(id string) error {
	defer e.options.Feed.Publish(feed.Grants)
	_ = e.memory.Revoke(id) // memory cannot fail
	if err := e.disk.Revoke(id); err != nil {
		return fmt.Errorf("The approval could not be revoked: %w.", err)
	}
	return nil
}
