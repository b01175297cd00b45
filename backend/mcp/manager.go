// Package mcp runs MCP servers and offers their tools. A server starts when it is first needed, is shared by all runs,
// starts again after a crash, stops when idle, and never outlives Drover.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"drover/backend/mcpconfig"
	"drover/backend/tool"
)

// Options are what a Manager is built from.
type Options struct {
	Home string
	// Changed is called when a listing would differ.
	Changed func()
	// Idle is how long an unused server keeps running, and StartLimit how long one may take to start. Zero is the default.
	Idle, StartLimit time.Duration
}

// Manager holds every server. It is safe for concurrent use.
type Manager struct {
	options Options
	book    *book
	life    context.Context
	end     context.CancelCauseFunc
	serving sync.WaitGroup
	editing sync.Mutex

	mu        sync.Mutex
	instances []*instance // the most recently used is last
	declined  map[string]bool
}

// New starts nothing.
func New(options Options) *Manager {
	options.Idle = cmp.Or(options.Idle, 10*time.Minute)
	options.StartLimit = cmp.Or(options.StartLimit, 2*time.Minute) // npx and uvx may first have to download it
	m := &Manager{options: options, book: openBook(options.Home, options.Changed), declined: map[string]bool{}}
	m.life, m.end = context.WithCancelCause(context.Background())
	return m
}

var errStopped = errors.New("it was stopped")

// Close stops every server and waits until they are gone.
func (m *Manager) Close() {
	m.end(errStopped)
	m.serving.Wait()
}

// For returns the servers that an agent may use, and a sentence for each one that it should have and cannot.
func (m *Manager) For(env tool.Env, access mcpconfig.Access) (servers []tool.Server, problems []string) {
	if len(access.Own)+len(access.Allowed) == 0 {
		return nil, nil
	}
	if err := m.book.problem(); err != nil {
		return nil, []string{err.Error()}
	}
	entries, problems := m.catalog(env.Project).resolve(access)
	for _, entry := range entries {
		if !access.Reaches(entry.Name) || !m.book.enabled(entry) || m.isDeclined(env.Chat, entry) {
			continue
		}
		folder := env.Workspace.Root()
		if entry.FromProject && entry.Path != "" { // it was approved to run that folder's files, and no other's
			folder = env.Project
		}
		how, err := prepare(entry, folder, env.Environ)
		if err != nil {
			problems = append(problems, unusable(entry.Name, err).Error())
			continue
		}
		servers = append(servers, &offer{manager: m, launch: how, access: access, chat: env.Chat, mode: env.Mode})
	}
	return servers, problems
}

func unusable(server string, err error) error {
	return fmt.Errorf("The MCP server %s cannot be used. %w", server, err)
}

func (m *Manager) isDeclined(chat string, entry mcpconfig.Server) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.declined[chat+entry.Fingerprint()]
}

// instance returns the one that all runs share which would start the server in the same way.
func (m *Manager) instance(how launch) *instance {
	m.mu.Lock()
	defer m.mu.Unlock()
	var found *instance
	if at := slices.IndexFunc(m.instances, func(i *instance) bool { return i.key == how.key }); at >= 0 {
		found = m.instances[at]
		m.instances = slices.Delete(m.instances, at, at+1)
	} else {
		found = &instance{manager: m, key: how.key, fingerprint: how.fingerprint, log: &log{secrets: how.secrets, changed: m.options.Changed}}
	}
	m.instances = append(m.instances, found)
	return found
}

func (m *Manager) instancesOf(entry mcpconfig.Server) []*instance {
	fingerprint := entry.Fingerprint()
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.instances), func(i *instance) bool { return i.fingerprint != fingerprint })
}

// Stop ends a server. The next call starts it again.
func (m *Manager) Stop(entry mcpconfig.Server) {
	for _, running := range m.instancesOf(entry) {
		running.stop()
	}
}

// Start starts a server afresh, without waiting for it. The caller answers for the user's consent.
func (m *Manager) Start(entry mcpconfig.Server, workspace string) error {
	how, err := prepare(entry, workspace, nil)
	if err != nil {
		return unusable(entry.Name, err)
	}
	m.Stop(entry)
	shared := m.instance(how)
	connection := shared.take(how)
	go func() {
		<-connection.ready
		shared.release()
	}()
	return nil
}
