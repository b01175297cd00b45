package engine

import (
	"context"
	"slices"

	"drover/backend/intent"
	"drover/backend/run"
	"drover/backend/tool"
)

// leavesToOthers reports whether a lead does without a tool, so that its prompt stays small. A guided one is not shown the clock.
func (r *runner) leavesToOthers(name string) bool {
	isSpecialists := slices.Contains([]string{"lsp", "web_search", "fetch_url", "memory_list"}, name)
	return r.isLead() && r.delegates() && (isSpecialists || name == "current_time" && !r.turn().Guided)
}

// equip settles the turn's tools, and logs them if they are not those that it began with.
func (r *runner) equip(ctx context.Context) error {
	env := r.env()
	r.tools = slices.DeleteFunc(slices.Clone(r.tools), func(t tool.Tool) bool {
		conditional, isConditional := t.(tool.Conditional)
		return r.leavesToOthers(t.Spec().Name) || isConditional && !conditional.Usable(env)
	})
	for _, add := range []func(context.Context) error{r.findSkills, r.connectServers, r.applyLimits} {
		if err := add(ctx); err != nil {
			return err
		}
	}
	prepared := r.turn().Prepared
	if slices.Equal(prepared.Tools, r.toolNames()) {
		return nil
	}
	prepared.Tools = r.toolNames()
	return r.append(prepared)
}

// env is the world of the run's next call.
func (r *runner) env() tool.Env {
	c := r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	return tool.Env{
		Workspace: r.folder, Project: c.lead().Workspace, Settings: r.settings, Chat: c.id, Incognito: c.isIncognito(),
		Mode: c.lead().Mode, Environ: r.options.environ, Seen: r.run.Seen(), Vouched: c.vouches,
	}
}

// vouches reports whether a web address came from the user or from the web, and so carries nothing that a model read.
func (c *chat) vouches(address string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	wrote := func(turn *run.Turn) bool {
		return slices.Contains(intent.Addresses(turn.Text+"\n"+turn.Attachment), address)
	}
	if slices.ContainsFunc(c.lead().Turns, wrote) {
		return true
	}
	for _, r := range c.runs {
		for _, row := range r.Rows {
			if call := row.Call; call != nil && call.Result != nil && slices.Contains(call.Result.Links, address) {
				return true
			}
		}
	}
	return false
}
