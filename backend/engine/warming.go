package engine

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/schedule"
	"drover/backend/warm"
)

const (
	// pieceTime is how long a piece should take to read, and so how long a real request may have to wait for one.
	pieceTime = 400 * time.Millisecond
	// firstPiece is in tokens, and small enough for a processor alone. Each later one is at most pieceGrowth times the last.
	firstPiece, pieceGrowth = 24, 8
	// slowPiece shows a model that is too slow, or that reads every piece from the start.
	slowPiece = 5 * time.Second
	// A host that hangs is left to the real request, which can say so.
	stuckPiece, stuckLoad = 15 * time.Second, 5 * time.Minute
	// restBeforeWarming lets a script's next message go first.
	restBeforeWarming = time.Second
	rehearsalTime     = 10 * time.Second
)

// Typing is a message that is still being typed.
type Typing struct {
	Chat string `json:"chat,omitempty" doc:"Absent for a chat that is yet to be started, which the other fields then describe."`
	NewChat
	Text    string   `json:"text" maxLength:"4000" doc:"It says whose prompt to warm, and reaches no model."`
	Environ []string `json:"environ,omitempty" doc:"The client's environment."`
}

// warming lets one warm-up go on at a time: the one that was asked for last, unless real work has started since.
type warming struct {
	latest atomic.Int64
	mu     sync.Mutex
}

func (w *warming) callOff() { w.latest.Add(1) }

// Warm has the model loaded and the start of a draft's first request read, as far as that delays and evicts nothing.
// It returns at once, with a channel that is closed when no more will be done.
func (e *Engine) Warm(draft Typing) <-chan struct{} {
	draft.Text = strings.TrimSpace(draft.Text)
	return e.startWarming(draft, 0, (*runner).likeliest)
}

// warmAgain brings the lead's prompt back after the chat's subagents have displaced it. It needs the chat's lock.
func (e *Engine) warmAgain(c *chat, environ []string) {
	turn := c.lead().Turn()
	if turn == nil || c.idle != nil || c.lead().OpenJobs > 0 || turn.Guided || !turn.Delegated {
		return
	}
	e.startWarming(Typing{Chat: c.id, Environ: environ}, restBeforeWarming, func(lead *runner, ctx context.Context) (guess, error) {
		if loaded, err := lead.host.LoadedWindow(ctx, lead.model.Name); err != nil || loaded == 0 {
			return guess{}, errNotWarmed // only someone who is typing is worth a load
		}
		return lead.ownGuess()
	})
}

func (e *Engine) startWarming(draft Typing, after time.Duration, choose func(lead *runner, ctx context.Context) (guess, error)) <-chan struct{} {
	done, mine := make(chan struct{}), e.warming.latest.Add(1)
	wanted := func() bool { return e.warming.latest.Load() == mine && e.life.Err() == nil }
	if !wanted() {
		close(done)
		return done
	}
	e.turns.Go(func() {
		defer close(done)
		defer logPanic()
		_ = schedule.Sleep(e.life, after) // it is then not wanted
		e.warming.mu.Lock()
		defer e.warming.mu.Unlock()
		if !wanted() {
			return
		}
		ctx, cancel := context.WithTimeout(e.life, rehearsalTime)
		defer cancel()
		// What goes wrong here goes wrong again for the real message, and is reported then.
		if lead, err := e.rehearse(ctx, draft); err == nil {
			if guessed, err := choose(lead, ctx); err == nil && !guessed.by.model.Remote {
				guessed.warm(e.life, wanted)
			}
		}
	})
	return done
}

func logPanic() {
	if fault := recover(); fault != nil {
		slog.Error("a warm-up panicked", "fault", fault)
	}
}

// likeliest is the guess for a draft. Its words may yet change where it goes, so unless they address an agent they do
// not push out more of the chat's history than they would bring in.
func (r *runner) likeliest(ctx context.Context) (guess, error) {
	own, ownErr := r.ownGuess()
	if strings.HasPrefix(r.turn().Text, "/") {
		return guess{}, errNotWarmed // a command
	}
	diverted, err := r.divertedGuess(ctx)
	switch {
	case err != nil:
		return guess{}, err
	case diverted.by == nil:
		return own, ownErr
	case ownErr != nil || r.isAddressed() || diverted.by.destination() != r.destination():
		return diverted, nil
	}
	cache, err := r.host.Cache(ctx, r.model.Name)
	held, _ := r.lane().Held(own.request, cache)
	opening := own.request
	opening.Messages = opening.Messages[:min(1, len(opening.Messages))]
	if !cache.KeepsDisplaced && held-warm.Of(opening, false).Tokens() > warm.Of(diverted.request, false).Tokens() {
		return own, err
	}
	return diverted, err
}

// warm sends ever longer pieces, and looks again before each at what the host holds and who else wants it.
func (g guess) warm(ctx context.Context, wanted func() bool) {
	lane := g.by.lane()
	hasHistory := slices.ContainsFunc(g.request.Messages, func(m llm.Message) bool { return m.Role != llm.System })
	for size, reached := firstPiece, -1; wanted() && !lane.Needed(); {
		cache, err := g.by.host.Cache(ctx, g.request.Model)
		if err != nil || cache.Window < g.request.Window && !cache.Vacant {
			return // it would take a reload, or a load beside another model
		}
		prefix := warm.Of(g.request, cache.ToolsFirst)
		held, isKnown := lane.Held(g.request, cache)
		// A cache that Drover knows nothing of may hold this very chat, and a short piece would cut that off.
		if held <= reached || held == prefix.Tokens() && cache.Window > 0 || !isKnown && hasHistory {
			return
		}
		piece := prefix.Piece(held + size)
		piece.Window = max(piece.Window, cache.Window)
		took, isRead := g.send(ctx, piece, cache.Window == 0, wanted)
		if !isRead {
			return
		}
		size, reached = min(size*pieceGrowth, max(firstPiece, int(int64(size)*int64(pieceTime)/max(1, int64(took))))), held
	}
}

func (g guess) send(ctx context.Context, piece llm.Request, loads bool, wanted func() bool) (took time.Duration, isRead bool) {
	claim := schedule.Claim{Name: "the model's warm-up", Model: piece.Model}
	patience := stuckPiece
	if loads {
		claim.Name, patience = "the loading of "+piece.Model, stuckLoad
		defer g.by.engine.options.Feed.Publish(feed.Models)
	}
	ctx, giveUp := context.WithTimeout(ctx, patience)
	defer giveUp()
	ticket := g.by.lane().Borrow(claim, giveUp)
	if ticket == nil {
		return 0, false
	}
	defer ticket.Leave()
	if !wanted() {
		return 0, false
	}
	reply, err := g.by.host.Chat(ctx, warm.Sendable(piece), nil)
	if reply.Usage.Reading > slowPiece || errors.Is(err, context.DeadlineExceeded) {
		piece = g.request // so that it is not tried again
	} else if err != nil {
		return 0, false
	}
	g.by.lane().Note(g.by.head.ID, piece, loads)
	return reply.Usage.Reading, err == nil
}
