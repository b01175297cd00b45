package engine

import (
	"context"

	"drover/backend/agent"
)

type trial struct{}

func (t *trial) shadow(registry agent.Registry) agent.Registry   { return registry }
func (r *runner) hasChosen() bool                                { return false }
func (r *runner) endWithoutChoice(context.Context) (bool, error) { return false, nil }
