package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"
)

// instance is a server across its starts and stops.
type instance struct {
	manager          *Manager
	key, fingerprint string
	log              *log

	mu      sync.Mutex
	current *connection
	users   int
	idle    *time.Timer
	hung    error
}

// take returns the connection, which may still be starting, and keeps it from idling out until release.
func (i *instance) take(how launch) *connection {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.users++
	if previous := i.current; previous == nil || previous.life.Err() != nil {
		next := &connection{launch: how, log: i.log, ready: make(chan struct{}), gone: make(chan struct{})}
		next.life, next.end = context.WithCancelCause(i.manager.life)
		i.current = next
		i.manager.serving.Go(func() { i.serve(next, previous) })
	}
	return i.current
}

func (i *instance) release() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.users--
	if i.idle != nil {
		i.idle.Stop()
	}
	i.idle = time.AfterFunc(i.manager.options.Idle, func() { i.endIfUsers(0, errStopped) })
}

func (i *instance) endIfUsers(users int, cause error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.users == users {
		i.current.end(cause)
	}
}

func (i *instance) latest() *connection {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.current
}

func (i *instance) stop() {
	if c := i.latest(); c != nil {
		c.end(errStopped)
	}
}

// serve sees a connection through. It begins when the one before is gone, so a server never runs twice.
func (i *instance) serve(c, previous *connection) {
	changed := i.manager.options.Changed
	changed()
	if previous != nil {
		<-previous.gone
	}
	if c.life.Err() == nil {
		limit := time.AfterFunc(i.manager.options.StartLimit, func() { c.end(errSlow) })
		if err := i.start(c); err != nil {
			c.fail(err)
		}
		limit.Stop()
	}
	c.started = c.life.Err() == nil
	i.noteStart(c)
	close(c.ready)
	changed()
	<-c.life.Done()
	c.close()
	close(c.gone)
	changed()
}

func (i *instance) start(c *connection) error {
	c.log.begin()
	if err := c.open(c.life); err != nil {
		return err
	}
	var listing sync.Mutex // so that an older list never replaces a newer
	learn := func() error {
		listing.Lock()
		defer listing.Unlock()
		tools, err := c.listTools(c.life)
		if err == nil {
			i.manager.book.learn(c.fingerprint, tools)
		}
		return err
	}
	c.client.OnNotification(func(n protocol.JSONRPCNotification) {
		if n.Method == protocol.MethodNotificationToolsListChanged {
			go func() { _ = learn() }() // the last list stands
		}
	})
	return learn()
}

// await returns when the connection can be used.
func (c *connection) await(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-c.ready:
	}
	if !c.started {
		return unusable(c.written.Name, c.explain())
	}
	return nil
}

// call is made once, unless the server says that it has forgotten the session and so did nothing.
func (i *instance) call(ctx context.Context, how launch, name string, args map[string]any, onStart func()) (*protocol.CallToolResult, error) {
	for attempt := 0; ; attempt++ {
		c := i.take(how)
		if !isClosed(c.ready) {
			onStart()
		}
		result, err := i.callOn(ctx, c, name, args)
		i.release()
		if err == nil || attempt > 0 || !errors.Is(context.Cause(c.life), transport.ErrSessionTerminated) {
			return result, err
		}
	}
}

func (i *instance) callOn(ctx context.Context, c *connection, name string, args map[string]any) (*protocol.CallToolResult, error) {
	if err := c.await(ctx); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, c.callLimit())
	defer cancel()
	var result *protocol.CallToolResult
	answered := make(chan error, 1)
	go func() { // a write to a server that has stopped reading heeds no context
		var err error
		result, err = c.client.CallTool(limited, protocol.CallToolRequest{Params: protocol.CallToolParams{Name: name, Arguments: args}})
		answered <- err
	}()
	var err error
	select {
	case err = <-answered:
	case <-limited.Done():
		err = limited.Err()
	}
	switch _, isBroken := errors.AsType[*transport.Error](err); {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		i.endIfUsers(1, errSlow)
		return nil, fmt.Errorf("The MCP server %s did not answer within %v, and the call may have taken effect. "+
			`To wait longer, the user can set "timeout" in its entry.`, c.written.Name, c.callLimit())
	case isBroken:
		c.fail(err)
		return nil, fmt.Errorf("The MCP server %s was lost, and the call may have taken effect. The next call starts it again. %w", c.written.Name, c.explain())
	}
	return nil, errors.New(c.secrets.Redact("The server refused the call: " + err.Error()))
}
