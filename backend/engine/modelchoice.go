package engine

import (
	"cmp"
	"context"
	"errors"

	"drover/backend/run"
)

// chooseModel replaces the parent's model by the subagent's.
func (s *setup) chooseModel(ctx context.Context, useLeadModel bool) error {
	lead, definition := s.model.Name, s.definition
	window := cmp.Or(definition.ContextWindow, s.settings.Model.ContextWindow)
	err := s.useModel(ctx, cmp.Or(definition.Model, lead), window)
	if problem, ok := errors.AsType[*run.Problem](err); ok && problem.Code == run.ModelMissing && definition.Model != "" {
		if useLeadModel {
			err = s.useModel(ctx, lead, window)
		} else {
			problem.Agent = definition.Name
			problem.Message = definition.Name + " uses " + definition.Model + ", which is not installed. Download it, or use the lead's model."
		}
	}
	return err
}
