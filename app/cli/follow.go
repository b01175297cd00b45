package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/view"
)

// feedPace merges a fast model's tokens into one update.
const feedPace = 15 * time.Millisecond

// follower watches one turn from the moment it was sent.
type follower struct {
	drover        *client.Client
	chat, message string
	runs          transcript
	latest        view.ChatUpdate
}

// follow shows a turn until it ends. The end of the context stops the turn, and its end is still awaited.
func (r *runner) follow(interrupt context.Context, message string) (runResult, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupt))
	defer cancel()
	f := &follower{drover: r.drover, chat: r.chat, message: message, runs: transcript{}}
	screen := newScreen(wantsJSON(r.cmd))
	defer screen.settle()
	activity := &activity{screen: screen, shown: map[rowKey]progress{}}
	dock := &dock{drover: r.drover, chat: r.chat, keyboard: r.keyboard, screen: screen, answered: map[string]bool{}}

	updates, interrupted, seconds := f.watch(ctx), interrupt.Done(), time.Tick(time.Second)
	for {
		var err error
		select {
		case polled := <-updates:
			err = f.apply(polled)
		case line, open := <-dock.typed():
			err = dock.hear(ctx, line, open)
		case <-interrupted:
			interrupted, err = nil, f.stop(ctx)
		case <-seconds:
		}
		if err != nil {
			return runResult{}, err
		}

		turn, begun := f.turn()
		if !begun {
			screen.wait("Waiting for the chat's earlier messages")
			continue
		}
		if dock.stillAsking(f.questions()) {
			continue
		}
		activity.show(f.runs, turn)
		if turn.Items[len(turn.Items)-1].End != nil {
			result := resultOf(f.runs, turn)
			return result, screen.finish(result)
		}
		if !dock.askNext(f.questions()) {
			activity.showLive(f.runs, f.latest.RunIDs)
		}
	}
}

type polled struct {
	api.Changes
	err error
}

func (f *follower) watch(ctx context.Context) <-chan polled {
	updates := make(chan polled)
	go func() {
		query := url.Values{"chat": {f.chat}, "message": {f.message}, "from": {"-1"}} // earlier turns are not fetched
		for ; ctx.Err() == nil; time.Sleep(feedPace) {
			changes, err := client.Get[api.Changes](ctx, f.drover, "/api/feed?"+query.Encode())
			if query.Set("cursor", changes.Cursor); changes.Update != nil {
				query.Set("from", strconv.Itoa(changes.Update.From))
			}
			select {
			case updates <- polled{changes, err}:
			case <-ctx.Done():
			}
		}
	}()
	return updates
}

func (f *follower) apply(p polled) error {
	switch {
	case errors.Is(p.err, client.ErrQuit):
		return fmt.Errorf("The engine was stopped before the run ended. See how far it got with: drover chats show %s", f.chat)
	case p.err != nil:
		return p.err
	case p.Gone:
		return errors.New("The chat was deleted before the run ended.")
	case p.Update == nil:
		return nil
	}
	f.latest = *p.Update
	f.runs.apply(f.latest)
	if _, begun := f.turn(); !begun && !f.queued() {
		return errors.New("The message was withdrawn before it was answered.")
	}
	return nil
}

// questions is what waits for the user. A retried turn first waits to hear whether to undo the last try's edits.
func (f *follower) questions() []view.Approval {
	live := f.runs[f.chat].Live
	if f.latest.Undo == nil || len(f.latest.Approvals) > 0 || live == nil || live.Phase != "needs_you" {
		return f.latest.Approvals
	}
	return []view.Approval{{ID: undoQuestion, Agent: "Drover", Verb: "undo the last try's edits to", Subject: strings.Join(f.latest.Undo.Files, ", ")}}
}

func (f *follower) queued() bool {
	return slices.ContainsFunc(f.latest.Queued, func(queued view.QueuedMessage) bool { return queued.ID == f.message })
}

// turn is the lead's run, cut down to the items of this turn.
func (f *follower) turn() (view.Run, bool) {
	lead := f.runs[f.chat]
	first := slices.IndexFunc(lead.Items, func(item view.Item) bool { return item.Message != nil && item.Message.ID == f.message })
	if first < 0 {
		return view.Run{}, false
	}
	lead.Items = lead.Items[first:]
	if last := slices.IndexFunc(lead.Items, func(item view.Item) bool { return item.End != nil }); last >= 0 {
		lead.Items = lead.Items[:last+1]
	}
	return lead, true
}

// stop withdraws a message that is still queued, and so leaves another client's turn alone.
func (f *follower) stop(ctx context.Context) error {
	if _, begun := f.turn(); !begun && f.drover.Unqueue(ctx, f.chat, f.message) == nil {
		return context.Canceled
	}
	return f.drover.Stop(ctx, f.chat)
}
