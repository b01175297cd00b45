package engine

import (
	"context"

	"drover/backend/run"
)

func loadsSkills(*run.Step) bool                    { return false }
func (r *runner) applyLimits(context.Context) error { return nil }
