package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/schedule"
	"drover/backend/view"
)

const (
	loadPoll = 250 * time.Millisecond
	maxTrail = 64
)

func newLive(phase, label string) *view.Live {
	return &view.Live{Phase: phase, Label: label, Since: time.Now()}
}

// show says what the run is doing or waiting for.
func (r *runner) show(phase, label string) {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	r.enter(phase, label)
	r.chat.touchRun(r.run)
}

// enter begins a phase, and keeps the latest ones for the timeline, since the log learns of a request only when its
// step is complete. The chat is locked.
func (r *runner) enter(phase, label string) {
	if before := r.run.live; before != nil {
		r.run.trail = append(r.run.trail[max(0, len(r.run.trail)-maxTrail):], view.Live{Phase: before.Phase, Label: before.Label, Since: before.Since})
	}
	r.run.live = newLive(phase, label)
}

// showHealth returns the function that says what is wrong with the host during a request, in place of the phase.
func (r *runner) showHealth() func(schedule.Health) {
	var usual, shown string
	return func(health schedule.Health) {
		trouble := map[schedule.Health]string{
			schedule.Unanswering: r.outage(),
			schedule.LongSilent:  "No reply from " + r.host.Name() + " for a long time. If it is stuck, restart it and the work goes on",
		}[health]
		r.lane().Report(trouble)
		r.chat.mu.Lock()
		defer r.chat.mu.Unlock()
		if r.run.live.Label != shown {
			usual = r.run.live.Label
		}
		r.run.live.Label, shown = cmp.Or(trouble, usual), trouble
		r.chat.touchRun(r.run)
	}
}

// showWait tells loading from reading, which look the same on the stream. Nothing is shown after stop returns.
func (r *runner) showWait(ctx context.Context, loaded, window int) (stop func()) {
	const reading = "Reading the prompt"
	switch loaded {
	case window:
		r.show("reading", reading)
		return func() {}
	case 0:
		r.show("loading", "Loading "+r.model.Name)
	default:
		r.show("loading", fmt.Sprintf("Reloading %s with a window of %d tokens", r.model.Name, window))
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer r.chat.feed.Publish(feed.Models)
		for ticks := time.Tick(loadPoll); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			if now, _ := r.host.LoadedWindow(ctx, r.model.Name); now == window {
				r.show("reading", reading)
				return
			}
		}
	}()
	return func() { cancel(); <-done }
}

// showStream returns the function that shows a reply as it arrives. A form's text is not for people.
func (r *runner) showStream(forUser bool) func(llm.Delta) {
	var text, thinking strings.Builder
	var began time.Time
	chunks := 0
	return func(delta llm.Delta) {
		if chunks++; chunks == 1 {
			began = time.Now()
		}
		thinking.WriteString(delta.Thinking)
		phase, label := "writing", "Choosing the next step"
		if forUser {
			text.WriteString(delta.Content)
			label = "Writing"
		}
		if delta.Content == "" && text.Len() == 0 && thinking.Len() > 0 {
			phase, label = "thinking", "Thinking"
		}
		r.chat.mu.Lock()
		defer r.chat.mu.Unlock()
		if r.run.live.Phase != phase {
			r.enter(phase, label)
		}
		live := r.run.live
		live.Text, live.Thinking = text.String(), thinking.String()
		if elapsed := time.Since(began); elapsed > time.Second/2 {
			live.TokensPerSecond = float64(chunks-1) / elapsed.Seconds() // a chunk is a token
		}
		r.chat.touchRun(r.run)
	}
}

// keepUnfinishedText logs what a stopped run had written, which the user has seen and may want.
func (r *runner) keepUnfinishedText() {
	r.chat.mu.Lock()
	live := *r.run.live
	r.chat.mu.Unlock()
	if text := strings.TrimSpace(live.Text); text != "" {
		_ = r.appendStep(run.Replied{Text: text, Thinking: live.Thinking}) // the turn ends either way
	}
}
