package daemon

import (
	"context"
	"log"

	"drover/app/api"
	"drover/app/notify"
	"drover/backend/acp"
	"drover/backend/agentfile"
	"drover/backend/check"
	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/generate"
	"drover/backend/hosts"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/mcp"
	"drover/backend/memory"
	"drover/backend/models"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/builtin"
)

// parts are the backend, put together. This file is the only place that chooses the engine's host and tools.
type parts struct{ api.Services }

func assemble(ctx context.Context, home string) (*parts, error) {
	changes := feed.New()
	manager, checked, library := models.New(home, changes), check.RecordsIn(home), memory.New(changes)
	servers := mcp.New(mcp.Options{Home: home, Changed: func() { changes.Publish(feed.Servers) }})
	core, err := engine.Open(engine.Options{
		Home: home,
		Feed: changes,
		Host: func(settings config.Settings, environ []string) llm.Host {
			return startedHost{ollama.New(ollama.Address(settings.Model.BaseURL, environ)), manager, environ}
		},
		NamedHost:  hosts.Named,
		Memory:     library,
		Tools:      func(mode policy.Mode) []tool.Tool { return append(builtin.Tools(home, mode), library.Tools(home)...) },
		Errands:    []tool.Tool{manager.Errand()},
		Notify:     notify.Send,
		Servers:    servers,
		Externals:  acp.Find,
		CallsTools: checked.CallsTools,
	})
	if err != nil {
		manager.Close()
		return nil, err
	}
	go func() {
		if err := manager.EnsureRunning(ctx); err != nil && ctx.Err() == nil {
			log.Print(err)
		}
	}()
	return &parts{api.Services{
		Generator: generate.New(core, changes),
		Watcher:   agentfile.NewWatcher(home, func() { changes.Publish(feed.Agents) }),
		Home:      home, Feed: changes, Engine: core, Models: manager, Servers: servers, Checks: check.New(core, checked, changes), Memory: library,
	}}, nil
}

func (p *parts) busy() bool {
	return p.Engine.Busy() || p.Models.Busy() || p.Checks.Busy() || p.Generator.Busy()
}

func (p *parts) close() error {
	p.Checks.Close()
	p.Generator.Close()
	p.Watcher.Close()
	defer p.Servers.Close()
	defer builtin.Close()
	defer p.Models.Close() // after the jobs that follow its downloads, so that those are resumed and not failed
	return p.Engine.Close()
}
