package engine

import "context"

// Skills finds the skills that a workspace can use.
type Skills interface{}

// skilled is a run's skills. A subagent starts from its parent's.
type skilled struct{}

// findSkills gives the run its skills, and the tool that loads them.
func (r *runner) findSkills(context.Context) error { return nil }
