package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"drover/backend/guide"
	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
)

// dispatch hands the parts of the user's request to subagents in the user's own words, and ends the turn on their
// reports. It leaves the turn to the lead's model at the first part that has no agent.
func (r *runner) dispatch(ctx context.Context) (bool, error) {
	turn := r.turn()
	done := turn.Calls()
	switch {
	case !r.isLead() || turn.Briefing:
		return false, nil
	case r.isRelayed():
		return true, r.appendStep(run.Replied{})
	case leadTookOver(turn):
		return false, nil
	}
	parts, err := r.parts()
	parts = route.Spread(parts)
	if err != nil || len(parts) == 0 {
		return false, err
	}
	fellShort := len(done) > 0 && turn.Conclude().Status != run.Completed
	if len(done) >= len(parts) || fellShort {
		return true, r.appendStep(run.Replied{})
	}
	var step run.Replied
	if !turn.Guided {
		step.Origin = run.ByDrover // even if the model picked the agent, the lead has not taken over
	}
	// A later part that needs a report cannot go on without it.
	mayDetach := !slices.ContainsFunc(parts, func(p route.Part) bool { return p.Follows })
	wantsJobs, chosen := taskFor("", turn.Text).InBackground, ""
	for i, part := range parts[len(done):] {
		if i > 0 && !part.Along && (part.Follows || part.Agent == "") {
			break
		}
		background := r.background(part)
		if part.Agent == "" && !part.Along {
			if chosen, err = r.chooseAgent(ctx, part.Text, background); err != nil || chosen == "" {
				return false, err
			}
		}
		given := taskFor(cmp.Or(part.Agent, chosen), part.Text)
		given.InBackground = (given.InBackground || wantsJobs) && mayDetach
		step.Calls = append(step.Calls, run.Call{Tool: run.TaskTool, Args: given.encode(), Background: background})
	}
	return true, r.appendStep(step)
}

// leadTookOver reports whether the turn holds any step but those that dispatch made.
func leadTookOver(turn *run.Turn) bool {
	return slices.ContainsFunc(turn.Steps, func(step *run.Step) bool {
		isDelegation := len(step.Calls) > 0 && step.Calls[0].Tool == run.TaskTool
		isNative := step.Origin == run.ByModel && !turn.Guided
		return !isDelegation || isNative
	})
}

// parts splits the request among the agents that it names.
func (r *runner) parts() ([]route.Part, error) {
	name, text := r.addressee()
	switch {
	case name != "" && !r.delegates():
		return nil, &run.Problem{Code: run.BadSettings, Message: "Subagents are turned off, so " + name + " cannot run. Turn them on in Settings."}
	case name != "" && text == "":
		return nil, errors.New("Say what " + name + " should do after its name.")
	case name != "":
		definition, err := r.registry.Find(name)
		return []route.Part{{Agent: definition.Name, Text: text}}, err
	case r.delegates():
		return route.Named(taskFor("", text).Prompt, r.registry)
	default:
		return nil, nil
	}
}

// addressee is the agent that the message was sent to, if any, and the message without its name. A word that is far from
// every agent's name is text, such as @Makefile or @staticmethod.
func (r *runner) addressee() (name, text string) {
	name, text = route.Addressed(r.turn().Text)
	if name == "" {
		return "", text
	}
	registry := r.registry
	if !r.delegates() {
		registry = r.agents()
	}
	_, unknown := registry.Find(name)
	file, err := r.folder.Resolve(name)
	if isFile := err == nil && file.Exists(); unknown != nil && (isFile || !route.Resembles(name, registry)) {
		return "", r.turn().Text
	}
	return name, text
}

// chooseAgent picks the agent for a part that names none. With "" the lead's model takes over.
func (r *runner) chooseAgent(ctx context.Context, text, background string) (string, error) {
	if !r.turn().Guided {
		if r.modelMissing != nil || !r.maySkipLead(text) || !r.concernsProject(ctx, text) {
			return "", nil
		}
		return r.guide().Triage(ctx, text, r.registry.Agents)
	}
	followsWork := background != "" && (len(r.turn().Steps) > 0 || len(r.previousTurn().Calls()) > 0)
	name, err := r.guide().Delegate(ctx, text, r.registry.Agents, followsWork || r.concernsProject(ctx, text))
	if errors.Is(err, guide.ErrOffSchema) {
		return "", nil
	}
	return name, err
}

// background is what a part needs of the chat: the reports that it follows or, if the user addressed the agent or
// refers back, the previous exchange. Nothing else of the chat reaches a subagent.
func (r *runner) background(part route.Part) string {
	if part.Follows && len(r.turn().Steps) > 0 {
		return r.foundSoFar()
	}
	if name, _ := r.addressee(); name == "" && !intent.RefersBack(part.Text) {
		return ""
	}
	return r.previousExchange()
}

func (r *runner) backgroundLimit() int { return r.window / 6 }

// foundSoFar is the reports of the turn's earlier subagents.
func (r *runner) foundSoFar() string {
	reports := r.turn().Answer()
	if reports == "" {
		return ""
	}
	return "Found so far:\n" + prompt.Clip(reports, r.backgroundLimit())
}

func (r *runner) previousExchange() string {
	previous := r.previousTurn()
	if previous == nil {
		return ""
	}
	return prompt.Paragraphs(
		"Earlier the user asked: "+prompt.Clip(previous.Text, r.backgroundLimit()/3),
		"The answer was: "+prompt.Clip(previous.End.Answer, r.backgroundLimit()),
		r.turn().Background)
}

// previousTurn is the latest earlier turn that has an answer, or nil.
func (r *runner) previousTurn() *run.Turn {
	for _, turn := range slices.Backward(r.run.Turns[:len(r.run.Turns)-1]) {
		if turn.End.Answer != "" {
			return turn
		}
	}
	return nil
}
