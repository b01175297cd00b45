package engine

import (
	"context"
	"fmt"
	"slices"

	"drover/backend/prompt"
	"drover/backend/route"
	"drover/backend/run"
	"drover/backend/skill"
)

// skilled is a run's skills. A subagent starts from its parent's.
type skilled struct {
	// installed is nil until a run has needed it.
	installed *skill.Installed
	// skills is those that this run may load, and due those that it loads before its first request.
	skills []skill.Skill
	due    []string
	// passedOver tells the user why the run is not on the model that was written first.
	passedOver string
}

// findSkills gives the run its skills, and the tool that loads them. A guided model would not call that tool, so it
// has it only for what Drover loads on its behalf.
func (r *runner) findSkills(context.Context) error {
	r.skills, r.due = nil, nil
	notices := r.modelNotice()
	if r.maySkill() || len(r.definition.Skills) > 0 {
		if r.installed == nil {
			r.installed = new(skill.Load(r.engine.options.Home, r.head.Workspace))
		}
		notices = append(notices, r.autoload()...)
	}
	if r.maySkill() {
		r.skills = r.installed.Skills
		r.due = append(r.due, r.requestedSkills()...)
	}
	if len(r.due) > 0 || len(r.choosableSkills()) > 0 && !r.turn().Guided {
		r.tools = append(slices.Clip(r.tools), skill.Tool(r.skills))
	}
	if len(notices) > 0 && len(r.turn().Steps) == 0 {
		if err := r.append(notices...); err != nil {
			return err
		}
	}
	return r.settleLists()
}

func (r *runner) maySkill() bool {
	return r.isLead() || slices.Contains(r.definition.Tools, skill.ToolName)
}

// autoload takes the skills that the definition names, whatever its tools are.
func (r *runner) autoload() (notices []run.Body) {
	for _, name := range r.definition.Skills {
		if found, err := skill.Find(r.installed.Skills, name); err == nil {
			r.skills, r.due = append(r.skills, found), append(r.due, found.Name)
		} else {
			notices = append(notices, run.Noted{Kind: run.Notice, ForUser: fmt.Sprintf("The skill %s is not installed, so it was not loaded.", name)})
		}
	}
	return notices
}

// requestedSkills is those that the message names. For a guided model one that clearly matches it will do.
func (r *runner) requestedSkills() (names []string) {
	matches := route.Best(r.turn().Text, entriesOf(r.skills), maxHinted)
	for i, match := range matches {
		found := r.skills[match.Index]
		isClear := i == 0 && !found.OnlyByName && (len(matches) == 1 || match.Score > 1.5*matches[1].Score)
		if (match.Named || isClear && r.turn().Guided) && !slices.Contains(r.due, found.Name) && !r.holdsSkill(found.Name) {
			names = append(names, found.Name)
		}
	}
	return names
}

// holdsSkill reports whether an earlier turn loaded a skill, and the model still sees it.
func (r *runner) holdsSkill(name string) bool {
	conversation := prompt.Conversation{Keep: r.turn().Keep}
	return !r.turn().Guided && slices.ContainsFunc(r.run.Turns[:len(r.run.Turns)-1], func(turn *run.Turn) bool {
		return slices.ContainsFunc(conversation.Steps(turn), func(step *run.Step) bool {
			return slices.ContainsFunc(step.Calls, func(c *run.CallState) bool { return c.Tool == skill.ToolName && c.Subject == name && c.Succeeded() })
		})
	})
}

func entriesOf(skills []skill.Skill) []route.Entry {
	entries := make([]route.Entry, len(skills))
	for i, found := range skills {
		entries[i] = route.Entry{Name: found.Name, Description: found.Description}
	}
	return entries
}

// choosableSkills is those that a model may be told of.
func (r *runner) choosableSkills() []skill.Skill {
	if !r.maySkill() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.skills), func(s skill.Skill) bool { return s.OnlyByName })
}

// listedSkills is those that the prompt lists.
func (r *runner) listedSkills() []route.Entry {
	if r.tool(skill.ToolName) == nil {
		return nil
	}
	all := r.choosableSkills()
	if names := r.frozen(func(turn *run.Turn) []string { return turn.Skills }); names != nil {
		all = slices.DeleteFunc(all, func(s skill.Skill) bool { return !slices.Contains(names, s.Name) })
	}
	all = uncrowded(all, func(s *skill.Skill) bool { return s.Source == skill.FromProject }, func(*skill.Skill) bool { return false })
	return entriesOf(all[:min(len(all), prompt.MaxSkills)])
}

// loadSkills opens a turn by loading the skills that are due, which needs no model.
func (r *runner) loadSkills(context.Context) (taken bool, err error) {
	if len(r.due) == 0 || len(r.turn().Steps) > 0 || r.tool(skill.ToolName) == nil {
		return false, nil
	}
	step := run.Replied{Origin: run.ByGrounding}
	for _, name := range r.due {
		step.Calls = append(step.Calls, run.Call{Tool: skill.ToolName, Args: skill.Arguments(name)})
	}
	return true, r.appendStep(step)
}

func loadsSkills(step *run.Step) bool {
	return step.Origin == run.ByGrounding && len(step.Calls) > 0 && step.Calls[0].Tool == skill.ToolName
}
