package engine

import (
	"context"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/mcpconfig"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/store"
)

// AgentPreview is what an agent's first request holds apart from its task.
type AgentPreview struct {
	Prompt string         `json:"prompt" doc:"The system prompt, as it is sent."`
	Shares []ContextShare `json:"shares" doc:"What takes the space. They add up to tokens."`
	Tokens int            `json:"tokens" doc:"An estimate that errs high, and the one by which runs are fitted to their window."`
	Window int            `json:"window"`
	Model  string         `json:"model"`
	Guided bool           `json:"guided" doc:"A guided model is told of a tool only at the step that offers it."`
	// Problem does not prevent a preview, which then assumes a model that calls tools.
	Problem string `json:"problem,omitempty" doc:"Why the agent could not start now, such as a missing model."`
}

// ContextShare is a part of a request.
type ContextShare struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
}

// Preview sets a draft's run up as a delegation would, in a chat that nobody sees, and stops before its first request.
func (e *Engine) Preview(ctx context.Context, workspace string, draft agent.Definition) (AgentPreview, error) {
	settings, err := config.Load(e.options.Home)
	if err != nil {
		return AgentPreview{}, invalid("%v", err)
	}
	c := e.newChat(newID(), store.NewMemory())
	c.feed, c.trial = feed.New(), &trial{draft: draft, previewing: true}
	err = c.commit(
		entry{c.id, run.Opened{Agent: run.Lead, Workspace: workspace}},
		entry{c.id, run.Configured{Mode: settings.Permissions.Mode}},
		entry{c.id, run.Asked{}})
	if err != nil {
		return AgentPreview{}, err
	}
	lead := e.newRunner(c, c.lead(), turnOptions{unattended: true})
	if err := lead.prepareLead(ctx); lead.host == nil {
		return AgentPreview{}, invalid("%v", err)
	}
	registry := lead.agents()
	if draft, err = registry.Find(draft.Name); err != nil {
		return AgentPreview{}, err
	}
	s, problem := lead.forSubagent(ctx, registry, draft, task{})
	r, err := lead.standIn(ctx, s)
	if err != nil {
		return AgentPreview{}, err
	}
	shares := sharesOf(r.conversation())
	if skills, err := r.loadDueSkills(ctx); err != nil {
		return AgentPreview{}, err
	} else if skills > 0 {
		shares = append(shares, ContextShare{"Loaded skills", skills})
	}

	conversation := r.conversation()
	preview := AgentPreview{
		Prompt: conversation.System.String(), Shares: shares, Tokens: conversation.Size(),
		Window: r.window, Model: r.model.Name, Guided: r.turn().Guided,
	}
	if problem == nil {
		_, problem = conversation.Fit(prompt.Room(r.window))
	}
	if problem != nil {
		preview.Problem = problem.Error()
	}
	return preview, nil
}

// standIn opens and equips a subagent's run in a chat that nobody sees, and does not start it.
func (r *runner) standIn(ctx context.Context, s setup) (*runner, error) {
	id := newID()
	entries := opening(id, r.head, s.definition, s.task, run.Asked{Text: s.task.Prompt})
	if err := r.chat.commit(append(entries, entry{id, s.prepared(s.definition.MaxTurns)})...); err != nil {
		return nil, err
	}
	child := r.engine.newRunner(r.chat, r.chat.runs[id], r.options)
	child.setup, child.parent = s, r
	return child, child.equip(ctx)
}

// loadDueSkills takes the step that a run opens with if its agent names skills, and returns the tokens that it adds.
func (r *runner) loadDueSkills(ctx context.Context) (int, error) {
	before := r.conversation().Size()
	_, err := r.loadSkills(ctx)
	for err == nil && len(r.turn().Unfinished()) > 0 {
		err = r.performCalls(ctx)
	}
	if err != nil {
		return 0, err
	}
	return r.conversation().Size() - before, nil
}

var sectionOwner = strings.NewReplacer("the agent's ", "", "the project's ", "", "the list of ", "", "the ", "")

// sharesOf counts what a chat template puts around the messages with the first section, and around the tools with the
// first of them.
func sharesOf(c prompt.Conversation) []ContextShare {
	var shares []ContextShare
	left := c.Size()
	add := func(name string, tokens int) {
		if at := slices.IndexFunc(shares, func(s ContextShare) bool { return s.Name == name }); at >= 0 {
			shares[at].Tokens += tokens
		} else {
			shares = append(shares, ContextShare{name, tokens})
		}
		left -= tokens
	}
	for _, section := range c.System {
		name := sectionOwner.Replace(section.Name)
		add(strings.ToUpper(name[:1])+name[1:], prompt.Tokens(section.Text))
	}
	for i, spec := range c.Tools {
		add(ownerOf(spec), prompt.Size(nil, c.Tools[:i+1])-prompt.Size(nil, c.Tools[:i]))
	}
	add(shares[0].Name, left)
	return shares
}

func ownerOf(spec llm.ToolSpec) string {
	if strings.HasPrefix(spec.Name, mcpconfig.Prefix) {
		return mcpconfig.ServerOf(spec.Name)
	}
	return "Tools"
}
