package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/schedule"
)

const (
	maxReplyTokens = 8192
	minReplyTokens = 64
	// maxSends bounds how often one request is sent, since it may be what brings the server down. Waiting for a
	// server to come back has no bound.
	maxSends = 6
)

// ask gets one reply, when the host has a slot for this run, and shows its progress.
func (r *runner) ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	request = r.complete(request)
	if r.isPreview() {
		return llm.Reply{}, unsent{request}
	}
	defer r.ticket.Pause()
	for attempt, since := 1, time.Now(); ; attempt++ {
		claim := schedule.Claim{Name: r.head.Agent, Background: r.inJob()}
		loaded, err := r.takeSlot(ctx, r.ticket, claim, &request)
		if err != nil {
			return llm.Reply{}, err
		}
		reply, err := r.exchange(ctx, request, loaded, since)
		since = time.Now()
		if err == nil || attempt == maxSends || !r.outlast(ctx, err, attempt) {
			return reply, r.explain(err, r.model.Name)
		}
	}
}

// exchange sends a request that has waited since a given time, and notes what it cost.
func (r *runner) exchange(ctx context.Context, request llm.Request, loaded int, since time.Time) (llm.Reply, error) {
	body, err := r.host.Encode(request)
	if err != nil {
		return llm.Reply{}, err
	}
	r.chat.mu.Lock()
	r.run.reading = prompt.Size(request.Messages, request.Tools)
	r.chat.mu.Unlock()
	spent := run.NewRequest(r.run.lastBody, string(body))
	spent.At, spent.Queued, spent.Loaded = time.Now(), time.Since(since), loaded != request.Window

	endWait := r.showWait(ctx, loaded, request.Window)
	heard, endWatch := schedule.Watch(ctx, r.host.Ping, r.showHealth())
	stream := r.showStream(request.Format == nil)
	reply, err := r.chatUnlessStuck(ctx, request, func(delta llm.Delta) {
		endWait()
		heard()
		stream(delta)
	})
	endWait()
	endWatch()
	if err == nil {
		r.reached.Store(r.host.URL(), true)
	}
	said := llm.Message{Role: llm.Assistant, Content: strings.TrimSpace(reply.Content), Thinking: reply.Thinking}
	request.Messages = append(slices.Clip(request.Messages), said) // the server caches what it wrote, too
	r.lane().Note(r.head.ID, request, spent.Loaded)

	usage := reply.Usage
	spent.Took, spent.PromptTokens, spent.OutputTokens = time.Since(spent.At), usage.PromptTokens, usage.OutputTokens
	spent.Loading, spent.Reading, spent.Writing = usage.Loading, usage.Reading, usage.Writing
	r.spent, r.run.lastBody = append(r.spent, spent), string(body)
	return reply, err
}

// outlast waits for the end of a failure that passes, and reports whether the request should be sent again. A reply
// that a living server cut short is not one of these.
func (r *runner) outlast(ctx context.Context, failure error, attempt int) bool {
	backOff := func(state string) bool {
		delay := time.Second << attempt
		r.waiting(fmt.Sprintf("%s %s. Trying again in %d s", r.host.Name(), state, int(delay.Seconds())))
		return schedule.Sleep(ctx, delay) == nil
	}
	ping, unreachable := func() error { return r.host.Ping(ctx) }, errors.Is(failure, llm.ErrUnreachable)
	switch {
	case errors.Is(failure, llm.ErrBusy):
		return backOff("is busy")
	case !unreachable && !errors.Is(failure, llm.ErrCutStream), !r.isPatient():
		return false
	case errors.Is(ping(), llm.ErrUnreachable):
		return r.persist(ctx, ping) == nil
	default:
		return unreachable && backOff("did not answer")
	}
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
