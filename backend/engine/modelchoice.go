package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/run"
)

// chooseModel replaces the parent's model by the first of the subagent's that can be used, and then by the task's.
func (s *setup) chooseModel(ctx context.Context, useLeadModel bool) error {
	parent := *s
	passed, err := s.useFirstOf(ctx, s.definition.Models, parent, useLeadModel)
	if s.task.Model != "" {
		own := *s
		if reason := s.useTaskModel(ctx); reason == "" {
			passed, err = nil, nil
		} else {
			*s, passed = own, append(passed, reason)
		}
	}
	if s.passedOver = ""; len(passed) > 0 && err == nil {
		s.passedOver = fmt.Sprintf("%s So %s runs on %s.", strings.Join(passed, " "), s.definition.Name, s.model.Name)
	}
	return err
}

func (s *setup) modelNotice() []run.Body {
	if s.passedOver == "" {
		return nil
	}
	return []run.Body{run.Noted{Kind: run.Notice, ForUser: s.passedOver}}
}

func (s *setup) use(ctx context.Context, model agent.Model, parent setup) error {
	window := cmp.Or(s.definition.ContextWindow, s.settings.Model.ContextWindow)
	s.effort = cmp.Or(s.definition.Effort, model.Effort, parent.effort)
	if model.Name == "" {
		s.place, s.host = parent.place, parent.host
		return s.useModel(ctx, parent.model.Name, window)
	}
	return s.useModelOn(ctx, cmp.Or(model.Host, config.DefaultHost), model.Name, window)
}

// useFirstOf returns a sentence for each model that it passed over. The parent's model stands in unasked only for hosts
// that are not set up. For a model that is missing, the user chooses between that and a download.
func (s *setup) useFirstOf(ctx context.Context, choice agent.Choice, parent setup, useLeadModel bool) (passed []string, err error) {
	passed = slices.Clone(choice.Passed)
	// A list that came with a project or a plugin is not the user's word that work may leave this machine.
	mayLeave := s.definition.IsUsers()
	var wanted setup
	var firstErr error
	for i, model := range choice.Models {
		attempt := *s
		if i+1 < len(choice.Models) {
			attempt.impatient()
		}
		err := attempt.use(ctx, model, parent)
		attempt.reached, attempt.unwatched = s.reached, s.unwatched
		if err == nil && firstErr != nil && !mayLeave && attempt.leavesMachineUnlike(wanted) {
			continue
		} else if err == nil {
			*s = attempt
			return passed, nil
		}
		switch problem := problemOf(err); {
		case problem.Code == run.BadSettings && (attempt.place.Provider.Cloud || !parent.model.Remote):
			passed = append(passed, fmt.Sprintf("The host of %s is not set up.", model))
			continue
		case problem.Code == run.ModelMissing:
			passed = append(passed, fmt.Sprintf("%s is not installed.", attempt.model.Name))
		case errors.Is(err, llm.ErrUnreachable):
			passed = append(passed, fmt.Sprintf("The host of %s does not answer.", attempt.model.Name))
		default:
			*s = attempt
			return passed, err
		}
		if firstErr == nil {
			wanted, firstErr = attempt, err
		}
	}
	if firstErr == nil && choice.UnknownHost && parent.model.Remote && !useLeadModel {
		return passed, &run.Problem{Code: run.BadSettings, Message: strings.Join(passed, " ") +
			" The lead's model is remote, so it does not stand in. Add that host in Settings, or change the model of " + s.definition.Name + "."}
	}
	problem, isProblem := errors.AsType[*run.Problem](firstErr)
	if firstErr == nil || useLeadModel && isProblem {
		return passed, s.use(ctx, agent.Model{}, parent)
	}
	if *s = wanted; isProblem && problem.Model != "" && problem.Model != parent.model.Name {
		problem.Agent = s.definition.Name
		problem.Message = s.definition.Name + " uses " + problem.Model + ", which is not installed. Download it, or use the lead's model."
	}
	return passed, firstErr
}

// impatient keeps a host that does not answer from being waited for, since another model can take its place.
func (s *setup) impatient() {
	s.reached, s.unwatched = new(sync.Map), func() bool { return false }
}

// useTaskModel moves to the model that the delegation asked for, or says why not. A model wrote that name, so it never
// takes the work to another host, or off this machine.
func (s *setup) useTaskModel(ctx context.Context) (refusal string) {
	own, choice := *s, s.registry.Choose(s.task.Model)
	model := choice.First()
	switch {
	case s.definition.External != nil:
		return "An external agent takes no model from its task."
	case !s.place.IsDefault() && !strings.HasPrefix(s.task.Model, "@") && len(choice.Models) == 0:
		model.Name = s.task.Model // a cloud's name, on a host that may have it
	case len(choice.Models) == 0:
		return strings.Join(choice.Passed, " ")
	case model.Name == "":
		return fmt.Sprintf("The task names no model but %.80q.", s.task.Model)
	}
	isElsewhere := model.Host != "" && model.Host != s.place.Name
	model.Host = s.place.Name
	if isElsewhere || s.use(ctx, model, own) != nil || s.model.Remote && !own.model.Remote {
		return fmt.Sprintf("The task asked for the model %.80q, which this agent's host does not have on this machine.", s.task.Model)
	}
	return ""
}
