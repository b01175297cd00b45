package lsp

import (
	"context"
	"sync"
	"time"

	"drover/backend/tool"
)

// idleLimit is how long a server stays ready after a call. Tests shorten it.
var idleLimit = 5 * time.Minute

// slots holds a *slot for each slotKey. Tools are assembled for every turn, and servers outlast them.
var slots sync.Map

type slotKey struct{ home, root, command string }

// slot is the place of one folder's server for one language.
type slot struct {
	// free holds a value while no call uses the slot. Whoever takes it may touch the other fields.
	free   chan struct{}
	server *server
	idle   *time.Timer
}

// acquire returns a running server for the caller's sole use, until it calls release.
func acquire(ctx context.Context, home string, env tool.Env, chosen installed) (running *server, release func(), err error) {
	fresh := &slot{free: make(chan struct{}, 1)}
	fresh.free <- struct{}{}
	stored, _ := slots.LoadOrStore(slotKey{home, env.Workspace.Root(), chosen.command}, fresh)
	place := stored.(*slot)
	select {
	case <-place.free:
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	if place.idle != nil {
		place.idle.Stop()
	}
	if place.server == nil || !place.server.isAlive() {
		place.empty()
		if place.server, err = start(ctx, home, env, chosen); err != nil {
			place.free <- struct{}{}
			return nil, nil, err
		}
	}
	return place.server, func() {
		place.idle = time.AfterFunc(idleLimit, place.stop)
		place.free <- struct{}{}
	}, nil
}

func (s *slot) stop() {
	<-s.free
	s.empty()
	s.free <- struct{}{}
}

func (s *slot) empty() {
	if s.server != nil {
		s.server.close()
		s.server = nil
	}
}

// StopServers stops every language server, each once its call has ended.
func StopServers() {
	for _, place := range slots.Range {
		place.(*slot).stop()
	}
}
