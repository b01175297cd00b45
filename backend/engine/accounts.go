package engine

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"drover/backend/account"
	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
)

// keptEndings is how far a client that follows usage may fall behind.
const keptEndings = 10_000

// endings remembers where in the logs the latest turns ended.
type endings struct {
	mu     sync.Mutex
	latest []turnEnding
	// unsent waits for the one goroutine that is sending traces.
	unsent  []turnEnding
	sending bool
}

type turnEnding struct {
	revision feed.Revision
	chat     storedChat
	run      string
	seq      int
}

// storedChat finds a chat's logs without keeping the chat in memory.
type storedChat struct {
	id    string
	store store.Store
}

// noteEndings is told of records that were stored.
func (e *Engine) noteEndings(c *chat, records []store.Record) {
	e.endings.mu.Lock()
	defer e.endings.mu.Unlock()
	for _, record := range records {
		if _, isEnd := record.Event.Body.(run.Ended); isEnd {
			ending := turnEnding{e.options.Feed.Publish(), storedChat{c.id, c.store}, record.Run, record.Event.Seq}
			e.endings.latest = append(e.endings.latest[max(0, len(e.endings.latest)-keptEndings):], ending)
			if !c.isIncognito() {
				e.export(ending)
			}
		}
	}
}

// export has the ending's trace sent in the background. It needs the endings' lock.
func (e *Engine) export(ending turnEnding) {
	if e.endings.unsent = append(e.endings.unsent, ending); !e.endings.sending {
		e.endings.sending = true
		e.turns.Go(e.sendTraces)
	}
}

// sendTraces takes the endings in batches, since each batch costs a reading of its chats.
func (e *Engine) sendTraces() {
	for {
		e.endings.mu.Lock()
		batch := e.endings.unsent
		e.endings.unsent, e.endings.sending = nil, len(batch) > 0
		e.endings.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		if settings, err := config.Load(e.options.Home); err == nil && settings.Tracing.Endpoint != "" {
			if err := account.Export(context.Background(), settings.Tracing, stintsOf(batch...)); err != nil {
				slog.Warn("a trace was not sent", "error", err)
			}
		}
	}
}

func stintsOf(endings ...turnEnding) (ended []*account.Stint) {
	read := map[storedChat][]*account.Stint{}
	for _, ending := range endings {
		if read[ending.chat] == nil {
			logs, _ := ending.chat.store.Load(ending.chat.id) // a chat that is gone has nothing to tell
			read[ending.chat] = account.Stints(ending.chat.id, logs)
		}
		stints := read[ending.chat]
		if at := slices.IndexFunc(stints, func(s *account.Stint) bool { return s.Run == ending.run && s.Seq == ending.seq }); at >= 0 {
			ended = append(ended, stints[at])
		}
	}
	return ended
}

// SpentAfter lists what the runs spent that ended after a revision, and the feed's position that goes with the list.
func (e *Engine) SpentAfter(cursor string) ([]account.RunSpending, feed.Position) {
	e.endings.mu.Lock()
	position := e.options.Feed.After(cursor)
	since := slices.DeleteFunc(slices.Clone(e.endings.latest), func(ending turnEnding) bool { return ending.revision <= position.Since })
	e.endings.mu.Unlock()
	spent := []account.RunSpending{}
	if len(since) > 0 {
		settings, _ := config.Load(e.options.Home) // broken settings set no prices
		for _, stint := range stintsOf(since...) {
			spent = append(spent, stint.Spending(settings))
		}
	}
	return spent, position
}

// Stints reads the work of one chat, or with no id that of all that are stored.
func (e *Engine) Stints(id string) ([]*account.Stint, error) {
	if id != "" {
		c, err := e.chat(id)
		if err != nil {
			return nil, err
		}
		logs, err := c.store.Load(id)
		return account.Stints(id, logs), err
	}
	heads, err := e.disk.Heads()
	var stints []*account.Stint
	for _, head := range heads {
		logs, _ := e.disk.Load(head.ID) // opening that chat says why it cannot be read
		stints = append(stints, account.Stints(head.ID, logs)...)
	}
	return stints, err
}
