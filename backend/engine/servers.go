package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/guide"
	"drover/backend/mcpconfig"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

// Servers offers the tools of MCP servers.
type Servers interface {
	// For returns the servers that an agent may use, and a sentence for each one that it should have and cannot. It
	// starts nothing.
	For(env tool.Env, access mcpconfig.Access) (servers []tool.Server, problems []string)
}

// connectServers adds the tools of the run's MCP servers to its own. A server that cannot be had costs only its tools.
// A lead that delegates gets none, so that its prompt stays small.
func (r *runner) connectServers(ctx context.Context) error {
	if r.engine.options.Servers == nil {
		return nil
	}
	r.introduceServers()
	access := r.definition.MCP
	if r.isLead() && !r.delegates() {
		access = mcpconfig.Global()
	}
	servers, problems := r.engine.options.Servers.For(r.env(), access)
	for _, server := range servers {
		tools, err := r.toolsOf(ctx, server)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			problems = append(problems, err.Error())
		}
		for _, served := range tools {
			r.tools = append(r.tools, served)
		}
	}
	return r.reportServers(problems)
}

func (r *runner) toolsOf(ctx context.Context, server tool.Server) ([]tool.Served, error) {
	tools, known := server.Remembered()
	if r.isPreview() {
		return tools, nil
	}
	if consent := server.Consent(); len(consent.Effects) > 0 {
		asking := &run.CallState{Call: run.Call{Tool: mcpconfig.Trust + server.Name()}}
		if err := r.authorize(ctx, asking, consent); err != nil {
			return nil, declined(server, err)
		}
	}
	if known {
		return tools, nil
	}
	r.show("preparing", "Starting the MCP server "+server.Name())
	return server.Discover(ctx)
}

func declined(server tool.Server, err error) error {
	denied, isDenial := errors.AsType[*denial](err)
	switch {
	case !isDenial:
		return err
	case len(denied.needs) > 0:
		return fmt.Errorf("The MCP server %s was left out, because it is not approved for this project. "+
			"Approve it on the Tools page, or pass --allow %s.", server.Name(), denied.needs[0])
	}
	server.Decline()
	return fmt.Errorf("The MCP server %s is left out of this chat, because it was denied.", server.Name())
}

// reportServers says each thing once in a run, and never between a step and its results.
func (r *runner) reportServers(problems []string) error {
	var notices []run.Body
	for _, problem := range problems {
		isSaid := slices.ContainsFunc(r.run.Rows, func(row run.Row) bool {
			return row.Step != nil && row.Step.Note != nil && row.Step.Note.ForUser == problem
		})
		if !isSaid {
			notices = append(notices, run.Noted{Kind: run.Notice, ForUser: problem})
		}
	}
	if len(notices) == 0 || len(r.turn().Steps) > 0 {
		return nil
	}
	return r.append(notices...)
}

// introduceServers tells the roster which servers each agent has.
func (r *runner) introduceServers() {
	env := r.env()
	alike := map[string]*agent.Definition{} // most agents have the same access, and For reads files
	for i := range r.registry.Agents {
		definition := &r.registry.Agents[i]
		if len(definition.MCP.Own) == 0 {
			access := strings.Join(definition.MCP.Allowed, ",") + "\n" + strings.Join(definition.MCP.Denied, ",")
			if same := alike[access]; same != nil {
				definition.Servers, definition.ServerTools = same.Servers, same.ServerTools
				continue
			}
			alike[access] = definition
		}
		definition.Servers, definition.ServerTools = nil, nil
		servers, _ := r.engine.options.Servers.For(env, definition.MCP) // the agent's own run reports problems
		for _, server := range servers {
			definition.Servers = append(definition.Servers, server.Name())
			tools, _ := server.Remembered()
			for _, served := range tools {
				definition.ServerTools = append(definition.ServerTools, guide.Purpose(served.Spec()))
			}
		}
	}
}

// served says what a guide should know of the run's MCP tools.
func (r *runner) served() map[string]guide.Served {
	known := map[string]guide.Served{}
	for _, t := range r.tools {
		if served, isServed := t.(tool.Served); isServed {
			name := t.Spec().Name
			known[name] = guide.Served{Reads: served.Reads(), Dedicated: r.definition.MCP.Dedicates(mcpconfig.ServerOf(name))}
		}
	}
	return known
}

// marksFor returns the question to put before a call to a server whose tools the user has not marked, or nil.
func (r *runner) marksFor(call *run.CallState, plan tool.Plan) (*view.Marks, func(reading []string) error) {
	served, isServed := r.tool(call.Tool).(tool.Served)
	if !isServed || !slices.ContainsFunc(plan.Effects, isUnmarked) {
		return nil, nil
	}
	server, tools := served.Unmarked()
	if len(tools) == 0 {
		return nil, nil
	}
	marks := &view.Marks{Server: server}
	for _, mark := range tools {
		marks.Tools = append(marks.Tools, view.Mark(mark))
	}
	return marks, served.Mark
}

// reads reports whether a call is to an MCP tool that only reads.
func (r *runner) reads(call *run.CallState) bool {
	served, isServed := r.tool(call.Tool).(tool.Served)
	return isServed && served.Reads()
}
