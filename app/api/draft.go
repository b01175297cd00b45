package api

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/agent"
	"drover/backend/agentfile"
)

// AgentDraft is a definition that may not be saved yet: a text, and changes to some of its keys.
type AgentDraft struct {
	Workspace string       `json:"workspace"`
	Text      string       `json:"text" maxLength:"1048576" doc:"Markdown with frontmatter."`
	Changed   []string     `json:"changed,omitempty" maxItems:"50" doc:"The keys that take their value from values, or are removed if it has none."`
	Values    agent.Keys   `json:"values,omitzero"`
	Path      string       `json:"path,omitempty" doc:"The file that it is a draft of."`
	Place     agent.Source `json:"place,omitempty" enum:"project,home" doc:"Where one with no file is to go. The project by default."`
	Agent     string       `json:"agent,omitempty" doc:"Takes this agent as it is, whatever its format, instead of a text."`
}

// AgentReview is a draft as Drover reads it.
type AgentReview struct {
	Text    string          `json:"text" doc:"With the changes made."`
	Written agent.Keys      `json:"written"`
	HasKeys bool            `json:"has_keys" doc:"False if the frontmatter cannot be read, so that only the text can be edited."`
	Flaws   []agent.KeyFlaw `json:"flaws"`
	Agent   *Agent          `json:"agent,omitempty" doc:"Absent while there are flaws."`
	Rival   *Rival          `json:"rival,omitempty"`

	definition agent.Definition
}

// Rival is another definition of a draft's name.
type Rival struct {
	agent.Origin
	Wins bool `json:"wins" doc:"Set if it hides the draft, and not the draft it."`
}

func (s Services) review(draft AgentDraft) (AgentReview, error) {
	registry, settings := s.registryOf(draft.Workspace)
	if draft.Agent != "" {
		d, _, err := s.definitionOf(draft.Workspace, draft.Agent)
		return AgentReview{
			Text: d.Written.Markdown(), Written: d.Written, HasKeys: true, Flaws: []agent.KeyFlaw{},
			Agent: new(describeAgent(d, settings.Model)), definition: d,
		}, err
	}
	if i := slices.IndexFunc(draft.Changed, func(key string) bool { return key != "instructions" && agent.CanonicalKey(key) != key }); i >= 0 {
		return AgentReview{}, huma.Error400BadRequest(fmt.Sprintf("An agent has no key called %.60q to change.", draft.Changed[i]))
	}
	text, err := agentfile.Edit(draft.Text, draft.Values, draft.Changed)
	if err != nil {
		text = draft.Text
	}
	d, flaws := registry.Parse(draft.Path, text)
	if err != nil {
		flaws = append(flaws, agent.KeyFlaw{Reason: err.Error()})
	}
	// Only a file in the user's home is known to be the user's own. All else asks before it starts or contacts anything.
	source := agentfile.FoldersOf(s.Home, draft.Workspace).SourceOf(draft.Path)
	d.Source, d.Path, d.InProject = cmp.Or(source, draft.Place, agent.FromProject), draft.Path, source != agent.FromHome

	review := AgentReview{Text: text, Written: d.Written, HasKeys: agentfile.HasKeys(text), Flaws: append([]agent.KeyFlaw{}, flaws...), definition: d}
	if other, err := registry.Lookup(d.Name); err == nil {
		for i, origin := range append([]agent.Origin{{Source: other.Source, Path: other.Path}}, other.Hides...) {
			switch {
			case origin.Path == d.Path && d.Path != "":
			case origin.Source == d.Source:
				reason := fmt.Sprintf("An agent named %s is already defined in %s. Choose another name.", d.Name, origin.Path)
				review.Flaws = append(review.Flaws, agent.KeyFlaw{Key: "name", Line: d.Line, Reason: reason})
			case review.Rival == nil:
				review.Rival = &Rival{origin, i == 0 && d.Source == agent.FromHome && other.InProject && other.Plugin == ""}
			}
		}
	}
	if len(review.Flaws) == 0 {
		d, _ = registry.With(d).Find(d.Name) // as it would run, with the user's overrides
		d.Notes = append(slices.Clip(d.Notes), agentfile.Mismatches(d)...)
		review.Agent = new(describeAgent(d, settings.Model))
	}
	return review, nil
}

// accept is review for a draft that has to be sound.
func (s Services) accept(draft AgentDraft) (AgentReview, error) {
	review, err := s.review(draft)
	if err == nil && len(review.Flaws) > 0 {
		err = huma.Error400BadRequest(review.Flaws[0].Reason)
	}
	return review, err
}
