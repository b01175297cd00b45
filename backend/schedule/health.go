package schedule

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"drover/backend/llm"
)

const (
	// quiet is how long a request is silent before its host is asked whether it is still there.
	quiet = 15 * time.Second
	// longSilence is past any prompt or tool call that is likely, even on a processor alone.
	longSilence = 15 * time.Minute

	firstRetry   = 100 * time.Millisecond
	slowestRetry = 5 * time.Second
)

// Health is what is known of a host during a request.
type Health int

// The states of health.
const (
	Well Health = iota
	// Unanswering is a host that answers nothing at all.
	Unanswering
	// LongSilent is one that answers other questions, and has said nothing to this request for very long.
	LongSilent
)

// Watch reports each change in a host's health while a request is under way. It never ends the request: a host that
// reads a long prompt or writes a long call is silent too, and one that hangs may go on. Call heard whenever something
// arrives. Once stop has returned, the last report was Well, if there was any.
func Watch(ctx context.Context, ping func(context.Context) error, report func(Health)) (heard, stop func()) {
	var last atomic.Pointer[time.Time]
	heard = func() { last.Store(new(time.Now())) }
	heard()
	ctx, cancel := context.WithCancel(ctx)
	silence := func() time.Duration { return time.Since(*last.Load()) }
	examine := func() Health {
		switch {
		case Sleep(ctx, quiet/3) != nil, silence() < quiet:
			return Well
		case errors.Is(ping(ctx), llm.ErrUnreachable) && silence() >= quiet:
			return Unanswering
		case silence() >= longSilence:
			return LongSilent
		default:
			return Well
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for reported := Well; ctx.Err() == nil || reported != Well; {
			if health := examine(); health != reported {
				report(health)
				reported = health
			}
		}
	}()
	return heard, func() { cancel(); <-done }
}

// Await repeats a call for as long as it finds the host unreachable, without limit. It calls down once if it has to.
func Await(ctx context.Context, call func() error, down func()) error {
	for delay := firstRetry; ; delay = min(2*delay, slowestRetry) {
		if err := call(); !errors.Is(err, llm.ErrUnreachable) {
			return err
		}
		if delay == firstRetry {
			down()
		}
		if err := Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}
