package engine

import (
	"context"
	"slices"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/view"
)

// maxLookups is how many steps a lead may spend on looking around before it counts as doing the work itself.
const maxLookups = 3

// trial makes a chat one that tries an agent. It never changes.
type trial struct {
	draft agent.Definition
	// choosing ends the lead's turn as soon as it has decided who does the work.
	choosing bool
	// previewing marks a chat in which nothing is asked, started or contacted.
	previewing bool
}

// LeadChoice is whom the lead gave a request to.
type LeadChoice struct {
	Agents  []string `json:"agents" doc:"Empty if the lead would do the work itself."`
	Problem string   `json:"problem,omitempty" doc:"Why the lead could not choose."`
}

// StartTrial opens a chat in which a draft stands in for the agent of its name. The chat is kept in memory and not
// listed. With choosing set, its lead takes a message as far as its choice of an agent, and no work is done.
// Follow it with Attend.
func (e *Engine) StartTrial(workspace string, draft agent.Definition, choosing bool) (view.Chat, error) {
	request := NewChat{Workspace: workspace, Incognito: true, trial: &trial{draft: draft, choosing: choosing}}
	if settings, _ := config.Load(e.options.Home); settings.Permissions.Mode == policy.Auto {
		request.Mode = string(policy.Ask) // its edits cannot be undone once it is erased
	}
	return e.CreateChat(request)
}

// Attend keeps a trial until ctx ends or its lead has chosen, and then stops and erases it. So no trial outlives its
// client, waiting for an approval that nobody can see.
func (e *Engine) Attend(ctx context.Context, id string) (LeadChoice, error) {
	c, err := e.chat(id)
	if err != nil || c.trial == nil {
		return LeadChoice{}, notFound("There is no trial %q. Start another.", id)
	}
	defer func() { _ = e.DeleteChat(id) }() // memory cannot fail
	for {
		changed := e.options.Feed.After("").Next
		if choice, isMade := c.choice(); isMade {
			return choice, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return LeadChoice{Agents: []string{}}, nil
		}
	}
}

func (c *chat) choice() (choice LeadChoice, isMade bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	choice.Agents = []string{}
	lead := c.lead()
	if !c.trial.choosing || len(lead.Turns) == 0 || lead.Working() {
		return choice, c.deleted
	}
	turn := lead.Turn()
	for _, call := range turn.LastStep().Calls {
		if call.Tool == run.TaskTool && !slices.Contains(choice.Agents, call.Subject) {
			choice.Agents = append(choice.Agents, call.Subject)
		}
	}
	if turn.End.Status == run.Failed && len(choice.Agents) == 0 && len(turn.LastStep().Calls) == 0 {
		choice.Problem = turn.End.Reason()
	}
	return choice, true
}

// shadow puts the draft among the agents, if there is one.
func (t *trial) shadow(registry agent.Registry) agent.Registry {
	if t == nil || t.draft.Name == "" {
		return registry
	}
	return registry.With(t.draft)
}

func (r *runner) isChoosing() bool { return r.chat.trial != nil && r.chat.trial.choosing }

func (r *runner) isPreview() bool { return r.chat.trial != nil && r.chat.trial.previewing }

// hasChosen reports whether the lead's next call would be the work: a delegation, or anything but a look at the project.
func (r *runner) hasChosen() bool {
	return r.isChoosing() && slices.ContainsFunc(r.turn().Unfinished(), func(call *run.CallState) bool {
		return !slices.Contains([]string{"read", "ls", "glob", "grep", "skill", "current_time", "memory_recall"}, call.Tool)
	})
}

// endWithoutChoice ends the turn of a lead that would go on to answer. A guided one delegates only at its first step.
func (r *runner) endWithoutChoice(context.Context) (bool, error) {
	if turn := r.turn(); !r.isChoosing() || !turn.Guided && turn.Count(run.ByModel) < maxLookups || r.modelMissing != nil {
		return false, nil
	}
	return true, r.appendStep(run.Replied{})
}
