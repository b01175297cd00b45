// Package daemon is the engine's process. A home has at most one, which the first client starts and which leaves soon
// after it has neither clients nor work. Only the home's owner can reach its socket.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"drover/app/api"
)

const (
	defaultIdleExit = 30 * time.Second
	// lockPatience covers an earlier engine that is still stopping.
	lockPatience = 15 * time.Second
	drainTime    = 3 * time.Second
)

var errAlreadyServed = errors.New("another engine serves this home")

// Run serves the home until the context ends, a client asks it to quit, or it goes unused.
func Run(ctx context.Context, endpoint Endpoint) error {
	idleExit, err := idleExit()
	if err != nil {
		return err
	}
	lock, err := endpoint.claim(ctx)
	if errors.Is(err, errAlreadyServed) {
		return nil
	}
	if err != nil {
		return err
	}
	defer lock.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	parts, err := assemble(ctx, endpoint.Home)
	if err != nil {
		return err
	}
	p := &process{endpoint: endpoint, stop: stop, door: &door{busy: parts.busy, lastActive: time.Now()}}
	parts.Process = p
	return errors.Join(p.serve(ctx, api.Handler(parts.Services), idleExit), parts.close())
}

func idleExit() (time.Duration, error) {
	value := os.Getenv("DROVER_IDLE_EXIT")
	if value == "" {
		return defaultIdleExit, nil
	}
	duration, err := time.ParseDuration(value)
	if err != nil || duration < time.Second {
		return 0, fmt.Errorf("DROVER_IDLE_EXIT is %q. Set it to a time of at least a second, such as 30s or 10m.", value)
	}
	return duration, nil
}

// claim takes the home's lock, which the system releases however the process ends.
func (e Endpoint) claim(ctx context.Context) (io.Closer, error) {
	if err := e.prepare(); err != nil {
		return nil, err
	}
	lock := e.lock()
	for deadline := time.Now().Add(lockPatience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if locked, err := lock.TryLock(); locked || err != nil {
			return lock, errors.Join(err, ctx.Err())
		}
		if connection, err := e.Dial(ctx); err == nil {
			connection.Close()
			return nil, errAlreadyServed
		}
	}
	return nil, fmt.Errorf("Another engine holds %s and does not answer. End the \"drover engine\" process and try again.", e.Home)
}

type process struct {
	endpoint Endpoint
	door     *door
	stop     context.CancelFunc
}

func (p *process) Identity() api.EngineIdentity {
	return api.EngineIdentity{Version: Version, PID: os.Getpid()}
}

func (p *process) Quit(ifIdle bool) bool {
	if !p.door.close(ifIdle) {
		return false
	}
	if err := os.WriteFile(p.endpoint.quitMark(), nil, 0o600); err != nil {
		log.Print(err)
	}
	p.stop()
	return true
}

func (p *process) serve(ctx context.Context, handler http.Handler, idleExit time.Duration) error {
	listener, err := p.endpoint.listen()
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:     p.door.guard(handler),
		BaseContext: func(net.Listener) context.Context { return ctx }, // ends the feed's long polls
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Printf("engine %s started as process %d", Version, os.Getpid())

	err = p.await(ctx, failed, idleExit)
	p.stop()
	_ = os.Remove(p.endpoint.socket()) // the next engine removes it otherwise
	draining, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	if server.Shutdown(draining) != nil {
		server.Close()
	}
	return err
}

// await returns when it is time to stop.
func (p *process) await(ctx context.Context, failed <-chan error, idleExit time.Duration) error {
	ticks := time.Tick(min(idleExit/4, time.Second))
	for {
		select {
		case err := <-failed:
			return err
		case <-ctx.Done():
			p.Quit(false)
			log.Print("engine stopping on request")
			return nil
		case <-ticks:
			if p.door.closeIfUnused(idleExit) {
				log.Print("engine stopping with no client and no work")
				return nil
			}
		}
	}
}
