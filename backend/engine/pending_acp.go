package engine

import (
	"context"

	"drover/backend/run"
)

// Externals starts the programs that do the work of external agents.
type Externals interface{}

// admitExternal takes the place of chooseModel and trust for an agent whose work another program does.
func (r *runner) admitExternal(context.Context) error { return nil }

// preparedExternal is what such a run's pane shows from its first moment.
func (s setup) preparedExternal() run.Prepared { return run.Prepared{} }

// runExternal takes the turn from its task to its answer.
func (r *runner) runExternal(context.Context) error { return nil }
