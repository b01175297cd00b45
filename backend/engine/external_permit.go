package engine

import (
	"context"
	"errors"
	"strings"

	"drover/backend/external"
	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

// Permit judges a request by the rights table, as if the call were Drover's own and had no sandbox.
func (s *stint) Permit(asked context.Context, call external.Call) bool {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	defer context.AfterFunc(asked, cancel)()
	s.mu.Lock()
	row := s.rowOf(call)
	s.mu.Unlock()
	if row == nil || ctx.Err() != nil {
		return false
	}
	plan, err := s.planOf(call)
	if err == nil {
		err = s.r.authorize(ctx, askingAbout(row, s.asCall(call)), plan)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.showWork()
	if denied, ok := errors.AsType[*denial](err); ok && row.Result == nil {
		result := denied.result(row, "")
		result.Ran = false
		s.log(result)
		if row.Objection != "" { // the protocol's answer has no room for it
			s.log(run.Queued{Message: run.Asked{ID: newID(), Text: row.Objection}})
		}
	} else if err == nil && row.Result == nil {
		s.log(run.CallStarted{Call: row.ID, Effects: plan.Effects})
	}
	return err == nil && ctx.Err() == nil
}

// askingAbout puts the request itself to the user, where the row that was logged earlier says something else.
func askingAbout(row *run.CallState, request run.Call) *run.CallState {
	if request.Tool == run.ExternalCall || request.Tool == row.Tool && request.Subject == row.Subject {
		return row
	}
	request.ID = row.ID
	return &run.CallState{Call: request}
}

// planOf gives a request the strictest kind that fits all that it names.
func (s *stint) planOf(call external.Call) (plan tool.Plan, err error) {
	plan.Diff, _ = describeChanges(s.changesOf(call))
	paths := s.pathsOf(call)
	for _, path := range paths {
		switch {
		case path.Withheld || path.Frozen && call.Tool != "read" && call.Tool != "grep":
			return plan, &denial{reason: "This project's settings withhold " + path.Name + "."}
		case call.Tool == "read" && path.Inside && !path.Secret:
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.Read, Target: path.Name})
		case call.Tool == "read":
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.PrivateRead, Target: path.Abs})
		case call.Tool == "edit" && path.Protected:
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.ProtectedChange, Target: path.Name})
		case call.Tool == "edit" && path.Inside && !path.Secret:
			plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.Edit, Target: path.Name})
		}
	}
	switch {
	case call.Tool == "bash" && call.Target != "":
		plan.Effects = []policy.Effect{{Kind: policy.UnconfinedCommand, Target: call.Target}}
	case call.Tool == "fetch_url" && call.Target != "":
		plan.Effects = []policy.Effect{{Kind: policy.ComposedFetch, Target: call.Target}}
	case len(paths) == 0 || len(plan.Effects) < len(paths):
		plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.ExternalCall, Target: call.Title})
		plan.Reason = prompt.Paragraphs(s.program.Name()+" would do this with all your rights: "+call.Title, strings.Join(namesOf(paths), "\n"), view.InWords(call.Args))
	}
	return plan, nil
}
