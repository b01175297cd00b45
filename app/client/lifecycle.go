package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"drover/app/api"
	"drover/app/daemon"
)

const (
	// patience is how long an engine may take to start or to stop.
	patience     = 30 * time.Second
	pollInterval = 4 * time.Millisecond
)

// ErrQuit answers a client that was only watching when the engine was told to stop. Any other call starts it again.
var ErrQuit = errors.New("Drover's engine was stopped. It starts again when you next use it.")

// keepsWatching reports whether a request only polls the feed again. That is no sign of a user, so it must not undo
// a quit.
func (c *Client) keepsWatching(path string) bool {
	address, err := url.Parse(path)
	if err != nil || address.Path != "/api/feed" {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	chat, previous := address.Query().Get("chat"), c.watched
	c.watched = &chat
	return previous != nil && *previous == chat
}

// checkVersion makes sure, once, that this build's engine is running. From then on the client accepts any engine, so
// that a window left open during an upgrade does not fight the new version over it.
func (c *Client) checkVersion(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.versionChecked {
		return nil
	}
	var err error
	switch engine, absent := c.identify(ctx); {
	case absent != nil:
		err = c.start(ctx)
	case engine.Version != daemon.Version:
		err = c.replace(ctx, engine)
	}
	c.versionChecked = err == nil
	return err
}

func (c *Client) replace(ctx context.Context, engine api.EngineIdentity) error {
	err := c.quit(ctx, engine, true)
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Status == http.StatusConflict {
		return fmt.Errorf("This is Drover %s, and the engine of Drover %s is still at work. "+
			"Wait for it to finish, or run `drover quit`: its jobs then go on in this version.", daemon.Version, engine.Version)
	}
	if err != nil {
		return err
	}
	return c.start(ctx)
}

// restart starts the engine unless a concurrent call just did.
func (c *Client) restart(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := c.identify(ctx); err == nil {
		return nil
	}
	return c.start(ctx)
}

func (c *Client) start(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	failed, err := c.endpoint.Spawn()
	if err != nil {
		return err
	}
	return c.await(ctx, "start", func(ctx context.Context) (bool, error) {
		select {
		case err := <-failed:
			return false, err
		default:
			_, err := c.identify(ctx)
			return err == nil, nil
		}
	})
}

// Quit stops the engine, whatever its version, and waits until it has gone. It reports whether one was running.
func (c *Client) Quit(ctx context.Context) (bool, error) {
	engine, err := c.identify(ctx)
	if errors.Is(err, errNoEngine) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, c.quit(ctx, engine, false)
}

func (c *Client) quit(ctx context.Context, engine api.EngineIdentity, ifIdle bool) error {
	response, err := c.send(ctx, http.MethodPost, fmt.Sprintf("/api/engine/quit?if_idle=%t", ifIdle), nil)
	if err == nil {
		err = response.decode(nil)
	}
	if err != nil && !errors.Is(err, errNoEngine) {
		return err
	}
	return c.await(ctx, "stop", func(ctx context.Context) (bool, error) {
		successor, err := c.identify(ctx)
		return c.endpoint.Vacant() || err == nil && successor.PID != engine.PID, nil
	})
}

func (c *Client) identify(ctx context.Context) (api.EngineIdentity, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var engine api.EngineIdentity
	response, err := c.send(ctx, http.MethodGet, "/api/engine/identity", nil)
	if err == nil {
		err = response.decode(&engine)
	}
	return engine, err
}

// await polls until the engine has done what the verb says.
func (c *Client) await(ctx context.Context, verb string, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf(
		"Drover's engine did not %s within %s. See %s, end the \"drover engine\" process and try again.", verb, patience, c.endpoint.Log()))
	defer cancel()
	for {
		if finished, err := done(ctx); finished || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}
