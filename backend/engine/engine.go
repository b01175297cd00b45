// Package engine runs chats: the loop, delegation, approvals and recovery. It knows models and tools only by their
// interfaces.
package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"weak"

	"golang.org/x/sync/singleflight"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/tool"
)

// The kinds of error that are the caller's doing.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
)

// Options are the parts that an engine is built from.
type Options struct {
	Home string
	Feed *feed.Feed
	// Host returns the model server that the settings name. environ is the client's, or nil.
	Host func(settings config.Settings, environ []string) llm.Host
	// NamedHost returns one of the other servers that the settings name.
	NamedHost func(host config.Host, environ []string) llm.Host
	// Tools returns the tools that can be used in a mode, in a fixed order.
	Tools func(mode policy.Mode) []tool.Tool
	// Errands are the tools that only jobs with no model call.
	Errands []tool.Tool
	// Notify, if set, tells the desktop something. It must not block.
	Notify func(title, text string)
	// Servers, if set, offers the tools of MCP servers.
	Servers Servers
	// Externals, if set, starts external agents.
	Externals Externals
	// Memory, if set, keeps what projects remember.
	Memory Memory
	// CallsTools, if set, says what a model's check found.
	CallsTools func(digest string) (reliably, checked bool)
}

// Engine holds every chat. Its methods are safe for concurrent use.
type Engine struct {
	options   Options
	disk      *store.File
	incognito *store.Memory
	// lanes holds a *lane for each host's URL.
	lanes       sync.Map
	warming     warming
	endings     endings
	jobs        places
	deskOpening sync.Mutex

	// life ends when the engine closes, and every turn with it.
	life    context.Context
	end     context.CancelCauseFunc
	turns   sync.WaitGroup
	working atomic.Int32

	// loading has each chat read once, without holding up the others.
	loading singleflight.Group

	mu    sync.Mutex
	chats map[string]*chat // those that are open
	// dropped finds a chat that was let go while something still had it, so that no log ever has two writers.
	dropped map[string]weak.Pointer[chat]
}

var errInterrupted = &run.Problem{Code: run.Interrupted, Message: "Drover stopped before this was finished. Resume it, or retry from the start."}

// Open opens the store in the home folder. Only one engine can have it open.
func Open(options Options) (*Engine, error) {
	disk, err := store.Open(filepath.Join(options.Home, "chats.db"))
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, disk: disk, incognito: store.NewMemory(), chats: map[string]*chat{}, dropped: map[string]weak.Pointer[chat]{}}
	e.life, e.end = context.WithCancelCause(context.Background())
	if options.Memory != nil {
		options.Memory.Use(disk)
	}
	e.LimitJobs(nil)
	if err := e.resumeJobs(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	e.sweepWorktrees()
	e.turns.Go(e.tidy)
	return e, nil
}

// Close interrupts all work and closes the store. Jobs go on when it is next opened.
func (e *Engine) Close() error {
	e.end(errInterrupted)
	e.turns.Wait()
	e.saveTheRest()
	e.sweepWorktrees()
	return e.disk.Close()
}

// Busy reports whether any turn is under way.
func (e *Engine) Busy() bool { return e.working.Load() > 0 }

// callerError is one of the kinds above, with a message for the user.
type callerError struct {
	kind    error
	message string
}

func (e callerError) Error() string { return e.message }
func (e callerError) Unwrap() error { return e.kind }

func notFound(format string, args ...any) error {
	return callerError{ErrNotFound, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return callerError{ErrInvalid, fmt.Sprintf(format, args...)}
}
