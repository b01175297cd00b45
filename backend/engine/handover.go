package engine

import (
	"drover/backend/intent"
	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
)

// maySkipLead reports whether a request can go to a subagent before a lead that calls tools has read it. The lead
// must know nothing that a subagent would lack, and the words must ask for nothing that only the lead can arrange.
func (r *runner) maySkipLead(text string) bool {
	turn, request := r.turn(), intent.Parse(text)
	leadKnowsMore := len(r.run.Turns) > 1 || r.instructions != "" || turn.Attachment != "" ||
		len(turn.Images)+len(turn.Results)+len(turn.Steps) > 0 || r.remembersOf(text)
	needsLead := len(r.taskOptions)+len(r.workflows)+len(r.due) > 0 || intent.MentionsTeamwork(text) || request.Changes() && intent.WantsWeb(text)
	isUnderstood := request.Changes() || request.Has(intent.Question) && !request.Has(intent.Unclear) && !request.Has(intent.Command)
	return !leadKnowsMore && !needsLead && isUnderstood
}

// remembersOf reports whether the project's memory bears on a request.
func (r *runner) remembersOf(text string) bool {
	memory := r.engine.options.Memory
	return memory != nil && r.tool("memory_recall") != nil && memory.Knows(r.env().Project, intent.Gist(text))
}

// handsOver reports whether a task of the lead's model leaves the user's message to speak for itself.
func (t task) handsOver() bool { return t.Prompt == "" && t.Description == "" }

// inUsersWords completes a task that the lead gave no prompt.
func (r *runner) inUsersWords(given task) task {
	own := taskFor(given.Agent, r.turn().Text)
	given.Prompt, given.InBackground = own.Prompt, given.InBackground || own.InBackground
	if given.Description != "" {
		given.Prompt = prompt.Paragraphs(given.Prompt, "Your part of that: "+given.Description)
	}
	return given
}

// isRelayed reports whether the lead's last step handed the whole request to one agent that could do all of it, and did.
// The report is then the answer, and the lead's model has nothing to add.
func (r *runner) isRelayed() bool {
	turn := r.turn()
	calls := turn.LastStep().Calls
	if len(calls) != 1 || calls[0].Tool != run.TaskTool || calls[0].Result.Report == nil || calls[0].Result.Report.Status != run.Completed {
		return false
	}
	given, request := taskArguments.Peek(calls[0].Args), intent.Parse(turn.Text)
	definition, err := r.registry.Find(given.Agent)
	if parts, _ := r.parts(); err != nil || !given.handsOver() || len(parts) != 1 || request.Changes() && intent.WantsWeb(turn.Text) {
		return false
	}
	// Words that cannot be placed may ask for a change.
	return route.CanDo(definition.Tools, request) && (route.CanEdit(definition.Tools) || !request.Has(intent.Unclear))
}
