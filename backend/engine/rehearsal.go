package engine

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/store"
)

var errNotWarmed = errors.New("nothing is warmed for this message")

// unsent is what a run gets for a request in a chat that asks nothing.
type unsent struct{ request llm.Request }

func (unsent) Error() string { return "a preview makes no request" }

// guess is how the first request for a message would start, up to the message itself.
type guess struct {
	by      *runner
	request llm.Request
}

// unseenCopy is a chat in which a draft can be tried. Nothing that happens there is stored or shown.
func (e *Engine) unseenCopy(draft Typing) (copied *chat, err error) {
	blank := func(id string, incognito bool) *chat {
		var in store.Store = store.NewMemory()
		if !incognito {
			in = struct{ store.Store }{in} // an incognito chat has other tools
		}
		c := e.newChat(id, in)
		c.feed, c.trial = feed.New(), &trial{previewing: true}
		return c
	}
	if draft.Chat == "" {
		opened, configured, err := e.firstEvents(draft.NewChat)
		if err != nil {
			return nil, err
		}
		copied = blank(newID(), draft.Incognito)
		return copied, copied.commit(entry{copied.id, opened}, entry{copied.id, configured})
	}
	err = e.withChat(draft.Chat, func(c *chat) error {
		if c.idle != nil || c.lead().Unlisted {
			return errNotWarmed
		}
		copied = blank(c.id, c.isIncognito())
		c.lead().cueingTurns()
		copied.runs[c.id] = &tracked{State: c.lead().Fork(), cues: c.lead().cues, outputs: map[string]string{}}
		return nil
	})
	return copied, err
}

// rehearse sets the lead up for a draft as a real turn would.
func (e *Engine) rehearse(ctx context.Context, draft Typing) (*runner, error) {
	c, err := e.unseenCopy(draft)
	if err != nil {
		return nil, err
	}
	if err := c.commit(entry{c.id, run.Asked{Text: draft.Text}}); err != nil {
		return nil, err
	}
	lead := e.newRunner(c, c.lead(), turnOptions{unattended: true, speculative: true, environ: draft.Environ})
	for _, phase := range []func(context.Context) error{lead.prepareLead, lead.enterFolder, lead.equip} {
		if err := phase(ctx); err != nil {
			return nil, err
		}
	}
	return lead, nil
}

// ownGuess is the start of the request that the run's model would get now.
func (r *runner) ownGuess() (guess, error) {
	if r.modelMissing != nil {
		return guess{}, r.modelMissing
	}
	if err := r.compact(prompt.Room(r.window)); err != nil {
		return guess{}, err
	}
	conversation := r.conversation()
	return r.guessFrom(r.complete(llm.Request{Messages: conversation.Messages(), Tools: conversation.Tools})), nil
}

// guessFrom leaves out the last of the user's messages, which holds the draft.
func (r *runner) guessFrom(request llm.Request) guess {
	draft := len(request.Messages)
	for i, message := range slices.Backward(request.Messages) {
		if draft = i; message.Role == llm.User {
			break
		}
	}
	request.Model, request.Window, request.Messages = r.model.Name, r.window, request.Messages[:draft]
	return guess{r, request}
}

// divertedGuess is for a message that would not go to the lead's own conversation first. For any other it is zero.
func (r *runner) divertedGuess(ctx context.Context) (guess, error) {
	taken, err := r.dispatch(ctx)
	if choice, isAsked := errors.AsType[unsent](err); isAsked {
		return r.guessFrom(choice.request), nil
	}
	if err != nil || !taken {
		return guess{}, err
	}
	calls := r.turn().Unfinished()
	if len(calls) == 0 || calls[0].Tool != run.TaskTool {
		return guess{}, errNotWarmed
	}
	given, definition, err := r.checkTask(calls[0], r.registry)
	if err != nil || definition.External != nil {
		return guess{}, errNotWarmed
	}
	s, err := r.forSubagent(ctx, r.registry, definition, given)
	if err != nil {
		return guess{}, err
	}
	child, err := r.standIn(ctx, s)
	if err != nil {
		return guess{}, err
	}
	guessed, err := child.ownGuess()
	if child.destination() == r.destination() { // the lead has a say in the window while it waits
		guessed.request.Window = max(child.window, r.window)
	}
	return guessed, err
}

// keepToThisMachine keeps a rehearsal from contacting another machine, and from starting or awaiting a server.
func (r *runner) keepToThisMachine() {
	open := r.hosting.open
	r.hosting.open = func(place config.Host) llm.Host { return localHost{open(place)} }
}

type localHost struct{ llm.Host }

func (h localHost) Describe(ctx context.Context, model string) (llm.Info, error) {
	if address, err := url.Parse(h.URL()); err != nil || !llm.OnThisMachine(address) || h.Ping(ctx) != nil {
		return llm.Info{}, errNotWarmed
	}
	return h.Host.Describe(ctx, model)
}
