package engine

import (
	"context"

	"drover/backend/config"
	"drover/backend/llm"
)

type hosting struct{}

func (r *runner) connect() { r.host = r.engine.options.Host(r.settings, r.options.environ) }
func (s *setup) useModelOn(ctx context.Context, _, name string, window config.Window) error {
	return s.useModel(ctx, name, window)
}
func (s *setup) describe(ctx context.Context, name string) (llm.Info, error) {
	return s.host.Describe(ctx, name)
}
func (s setup) leavesMachineUnlike(parent setup) bool {
	return s.model.Remote && s.model.Name != parent.model.Name
}
func (s setup) destination() string { return s.model.Name }
