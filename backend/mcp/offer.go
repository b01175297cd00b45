package mcp

import (
	"context"
	"errors"
	"slices"

	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/tool"
)

// offer is a server as one run sees it.
type offer struct {
	launch
	manager *Manager
	access  mcpconfig.Access
	chat    string
	mode    policy.Mode
}

func (o *offer) Name() string { return o.written.Name }

// Approval is the effect that the user must approve before a project's entry is started.
func Approval(entry mcpconfig.Server) policy.Effect {
	return policy.Effect{Kind: policy.ProjectProgram, Target: "MCP server " + entry.Name + " " + entry.Fingerprint()}
}

func (o *offer) Consent() tool.Plan {
	if !o.written.FromProject {
		return tool.Plan{}
	}
	origin := "This is a ready entry that you have not added."
	if o.written.Path != "" {
		origin = "It is defined in " + o.written.Path + "."
	}
	risk := "It would run with all your rights, outside the sandbox:"
	if o.Type != mcpconfig.Stdio {
		risk = "What agents send it would go to:"
	}
	return tool.Plan{Effects: []policy.Effect{Approval(o.written)}, Reason: origin + " " + risk + "\n\n" + o.written.Describe()}
}

func (o *offer) Decline() {
	o.manager.mu.Lock()
	defer o.manager.mu.Unlock()
	o.manager.declined[o.chat+o.fingerprint] = true
}

// Remembered leaves out what could never run: a tool that is not granted or is off, or one that the mode forbids.
func (o *offer) Remembered() (tools []tool.Served, known bool) {
	book := o.manager.book
	all := book.remembered(o.fingerprint)
	var names []string
	for _, t := range all {
		reads, marked := book.reads(o.fingerprint, t.definition)
		name := mcpconfig.ToolName(o.Name(), t.Name)
		if o.access.Permits(o.Name(), t.Name) && o.Offers(t.Name) && book.toolEnabled(o.written, t.Name) &&
			(reads || !marked || o.mode != policy.ReadOnly) && !slices.Contains(names, name) {
			tools, names = append(tools, served{o, t}), append(names, name)
		}
	}
	return tools, all != nil
}

// Discover waits for a server that hangs only once. Later runs go on without it while it is tried again.
func (o *offer) Discover(ctx context.Context) ([]tool.Served, error) {
	shared := o.manager.instance(o.launch)
	connection := shared.take(o.launch)
	defer shared.release()
	if err := shared.hang(); err != nil && !isClosed(connection.ready) {
		return nil, unusable(o.Name(), err)
	}
	if err := connection.await(ctx); err != nil {
		return nil, err
	}
	tools, _ := o.Remembered()
	return tools, nil
}

// hang is the explanation of the last start, if that took too long.
func (i *instance) hang() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.hung
}

func (i *instance) noteStart(c *connection) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.hung = nil; errors.Is(context.Cause(c.life), errSlow) {
		i.hung = c.explain()
	}
}
