package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/schedule"
	"drover/backend/view"
)

const (
	maxReplyTokens = 8192
	minReplyTokens = 64
	loadPoll       = 250 * time.Millisecond
)

// ask makes one request, when the host's slot is this run's, and shows its progress.
func (r *runner) ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	loaded, err := r.engine.takeSlot(ctx, r.setup, r.ticket, &request, func(label string) { r.show("queued", label) })
	if err != nil {
		return llm.Reply{}, err
	}
	defer r.ticket.Pause()
	request = r.complete(request)
	body, err := r.host.Encode(request)
	if err != nil {
		return llm.Reply{}, err
	}
	r.chat.mu.Lock()
	r.run.reading = prompt.Size(request.Messages, request.Tools)
	r.chat.mu.Unlock()
	stopWatching := r.showWait(ctx, loaded, request.Window)
	stream := r.showStream(request.Format == nil)
	reply, err := r.host.Chat(ctx, request, func(delta llm.Delta) {
		stopWatching()
		stream(delta)
	})
	stopWatching()

	spent, usage := run.NewRequest(r.run.lastBody, string(body)), reply.Usage
	spent.Loaded = loaded != request.Window
	spent.PromptTokens, spent.OutputTokens = usage.PromptTokens, usage.OutputTokens
	spent.Loading, spent.Reading, spent.Writing = usage.Loading, usage.Reading, usage.Writing
	r.spent, r.run.lastBody = append(r.spent, spent), string(body)
	return reply, modelError(err, r.model.Name)
}

// takeSlot waits for the host, and then gives the request its model and the window that all of that model's users share.
// It returns the window at which the model is loaded now. Pause the ticket after the request.
func (e *Engine) takeSlot(ctx context.Context, s setup, ticket *schedule.Ticket, request *llm.Request, queued func(label string)) (int, error) {
	err := ticket.Acquire(ctx, func(holder string) {
		if holder == run.Lead {
			holder = "a chat"
		}
		queued("Queued behind " + holder)
	})
	if err != nil {
		return 0, err
	}
	loaded, err := s.host.LoadedWindow(ctx, s.model.Name)
	if err != nil {
		ticket.Leave()
	}
	request.Model, request.Window = s.model.Name, e.windows.Size(s.model.Name, loaded)
	return loaded, err
}

// complete fills in what every request of this run has in common.
func (r *runner) complete(request llm.Request) llm.Request {
	left := r.window - prompt.Size(request.Messages, request.Tools)
	request.MaxTokens = min(cmp.Or(request.MaxTokens, maxReplyTokens), max(left, minReplyTokens))
	request.Effort, request.Sampling = r.effort, r.sampling
	if request.Format != nil {
		// Servers apply a schema late or never to a model that thinks.
		request.Effort, request.Sampling.Temperature = llm.EffortOff, new(0.0)
	}
	if r.turn().Guided && r.isSmall() {
		request.Sampling.Temperature = cmp.Or(request.Sampling.Temperature, new(0.0))
	}
	return request
}

func newLive(phase, label string) *view.Live {
	return &view.Live{Phase: phase, Label: label, Since: time.Now()}
}

// show says what the run is doing or waiting for.
func (r *runner) show(phase, label string) {
	r.chat.mu.Lock()
	defer r.chat.mu.Unlock()
	r.run.live = newLive(phase, label)
	r.chat.touchRun(r.run)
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
			r.run.live = newLive(phase, label)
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
