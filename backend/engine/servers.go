package engine

import "context"

// Servers offers the tools of MCP servers.
type Servers interface{}

// connectServers adds the tools of the run's MCP servers to its own.
func (r *runner) connectServers(context.Context) error { return nil }
