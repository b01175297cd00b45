// Package builtin assembles the tools that every Drover has.
package builtin

import (
	"context"
	"encoding/json"
	"time"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool"
	"drover/backend/tool/clock"
	"drover/backend/tool/files"
	"drover/backend/tool/lsp"
	"drover/backend/tool/shell"
	"drover/backend/tool/watched"
	"drover/backend/tool/web"
)

// Tools returns the tools that can be used in the mode, always in the same order, so that prompts stay cacheable.
// The home is Drover's: the tools guard it, and the sandbox keeps its build caches there.
func Tools(home string, mode policy.Mode) []tool.Tool { return assemble(home, mode, sandbox.Status()) }

// Close stops the programs that the tools keep running between calls.
func Close() { lsp.StopServers() }

func assemble(home string, mode policy.Mode, confinement sandbox.Availability) []tool.Tool {
	tools := []tool.Tool{files.Read(), files.Ls(), files.Glob(), files.Grep()}
	if mode != policy.ReadOnly {
		tools = append(tools, files.Edit(), files.Write())
	}
	if mode != policy.ReadOnly || confinement.Works {
		tools = append(tools, watched.Tool(shell.Bash(home, confinement)))
	}
	if confinement.Works {
		tools = append(tools, lsp.Tool(home))
	}
	tools = append(tools, web.Search(), web.Fetch(), clock.CurrentTime(time.Now))
	for i, unguarded := range tools {
		tools[i] = guarding{unguarded, home}
	}
	return tools
}

// guarding keeps a tool out of Drover's home, should the workspace hold it.
type guarding struct {
	tool.Tool
	home string
}

func (g guarding) Plan(ctx context.Context, env tool.Env, args json.RawMessage) (tool.Plan, error) {
	env.Workspace = env.Workspace.Guarding(g.home)
	return g.Tool.Plan(ctx, env, args)
}

func (g guarding) Usable(env tool.Env) bool {
	conditional, isConditional := g.Tool.(tool.Conditional)
	return !isConditional || conditional.Usable(env)
}
