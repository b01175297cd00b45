package shell

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"drover/backend/sandbox"
)

// process is a command under way. It implements tool.Process, so that it can outlive its call.
type process struct {
	*capture
	// reachable is set if it shares this machine's network.
	reachable bool
	left      atomic.Bool
	cancel    context.CancelFunc
	// done is closed once outcome and err are set.
	done    chan struct{}
	outcome sandbox.Outcome
	err     error
}

// start runs the command until it ends or is stopped, whatever becomes of ctx.
func (a attempt) start(ctx context.Context, live func(string)) *process {
	run := sandbox.Run
	if !a.confinement.Works {
		run = sandbox.RunUnconfined
	}
	p := &process{capture: newCapture(live), reachable: a.command.Network || !a.confinement.Works, done: make(chan struct{})}
	ctx, p.cancel = context.WithCancel(context.WithoutCancel(ctx))
	a.command.LeftRunning = p.left.Load
	go func() {
		defer close(p.done)
		defer close(p.changed)
		p.outcome, p.err = run(ctx, a.command, p.capture)
	}()
	return p
}

func (p *process) Output() string {
	const shownBytes = 64 << 10
	return p.latest(shownBytes)
}

func (p *process) Address() string {
	if !p.reachable {
		return ""
	}
	return addressIn(p.first(announcementBytes * 8))
}

func (p *process) Changed() <-chan struct{} { return p.changed }

func (p *process) Stop() string {
	p.cancel()
	<-p.done
	switch {
	case errors.Is(p.err, context.Canceled):
		return "stopped"
	case p.err != nil:
		return "failed"
	default:
		return fmt.Sprint("exit ", p.outcome.ExitCode)
	}
}
