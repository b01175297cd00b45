package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/view"
)

// chat is a lead's run and the runs under it.
type chat struct {
	id     string
	store  store.Store
	feed   *feed.Feed
	stored func(*chat, []store.Record)
	// lost is called once the store no longer holds all that the chat does.
	lost func(*chat)
	// tell, if set, shows a desktop notification.
	tell func(title, text string)
	// trial is set from the start in a chat that tries an unsaved agent.
	trial *trial
	// usedAt is when it was last asked for. The engine's mu guards it.
	usedAt time.Time

	// control makes a rewind or a deletion one step, although it lets go of mu while it waits for the turn to stop.
	control sync.Mutex

	// mu guards all below, and the runs. Only a run's own turn appends to its turns, so it reads them without mu.
	mu        sync.Mutex
	runs      map[string]*tracked
	approvals []*approval
	commands  []*command
	// options holds, by message, what came with it and is never stored.
	options map[string]turnOptions
	// idle is closed when the turn under way has ended. It is nil when there is none.
	idle chan struct{}
	// held keeps queued messages from starting.
	held          bool
	deleted       bool
	onUndoSettled func()
	// unsaved holds events that had to take effect although the store refused them. They go with the next commit.
	unsaved  []store.Record
	revision feed.Revision
	tally    tally
}

// tracked is a run with what the log does not hold.
type tracked struct {
	*run.State
	// revisions holds the feed's revision for each event, and revision that of the last change of any kind.
	revisions []feed.Revision
	revision  feed.Revision
	// detachedAt is the revision at which it last became a job.
	detachedAt feed.Revision
	// shown is what follows from its log as of the event numbered shownAt, so that a token costs no more in a long run.
	shown   view.Run
	shownAt int

	live *view.Live
	// trail holds the phases of the step under way, for the timeline.
	trail []view.Live
	// reading estimates the tokens of the latest request, until the server has counted them.
	reading int
	outputs map[string]string // of running calls
	// listening is set while a subagent would still read a message, or a workflow take a retry.
	listening bool
	stop      context.CancelCauseFunc
	lastBody  string
	cues      cues

	// The rest is a subagent's. done is closed when its turn has ended.
	done    chan struct{}
	place   *place
	waiter  *waiter
	options turnOptions
	// detached is set while it is a job, and unwatched if nobody is waiting at the keyboard for that.
	detached, unwatched atomic.Bool
	// retried wakes a workflow when one of its steps is to go on.
	retried    chan struct{}
	reportedAt time.Time
}

// entry is an event that is yet to be numbered.
type entry struct {
	run  string
	body run.Body
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

func newCallID() string { return "call_" + newID()[:8] }

func (e *Engine) newChat(id string, in store.Store) *chat {
	return &chat{id: id, store: in, feed: e.options.Feed, tell: e.options.Notify, stored: e.noteEndings, lost: e.letGo, runs: map[string]*tracked{}, options: map[string]turnOptions{}}
}

func (c *chat) lead() *tracked { return c.runs[c.id] }

func (c *chat) isIncognito() bool {
	_, inMemory := c.store.(*store.Memory)
	return inMemory
}

// commit stores events, all or none, and only then lets them take effect.
func (c *chat) commit(entries ...entry) error {
	if c.deleted {
		return notFound("This chat was deleted.")
	}
	records, head := c.number(entries)
	if err := c.store.Append(head, append(c.unsaved, records...)); errors.Is(err, store.ErrLost) {
		c.deleted = true
		go c.lost(c)
		return errors.New("The store was damaged, and this chat or its last step was lost. Open it again from the list, if it is there.")
	} else if err != nil {
		return &run.Problem{Code: run.NotSaved, Message: fmt.Sprintf("Drover could not save the chat (%v). Check that the disk has room, then retry.", err)}
	}
	c.stored(c, append(c.unsaved, records...))
	c.unsaved = nil
	c.apply(records, listingsOf(records)...)
	return nil
}

// force is commit for events that end work, which must take effect even on a full disk.
func (c *chat) force(entries ...entry) {
	if len(entries) > 0 && c.commit(entries...) != nil {
		records, _ := c.number(entries)
		c.unsaved = append(c.unsaved, records...)
		c.apply(records, listingsOf(records)...)
	}
}

func (c *chat) number(entries []entry) ([]store.Record, run.Head) {
	head, now := run.Head{ID: c.id}, time.Now()
	if lead := c.lead(); lead != nil {
		head = lead.Head
	}
	records, latest := make([]store.Record, len(entries)), map[string]int{}
	for i, entry := range entries {
		if existing := c.runs[entry.run]; existing != nil {
			latest[entry.run] = cmp.Or(latest[entry.run], existing.Seq)
		}
		latest[entry.run]++
		records[i] = store.Record{Run: entry.run, Event: run.Event{Seq: latest[entry.run], At: now, Body: entry.body}}
		if entry.run == c.id {
			head = head.After(records[i].Event)
		}
	}
	return records, head
}

// listingsOf is the listings that new events change.
func listingsOf(records []store.Record) (topics []feed.Topic) {
	for _, record := range records {
		switch record.Event.Body.(type) {
		case run.Opened, run.Configured, run.Asked, run.Ended, run.Resumed:
			topics = append(topics, feed.Chats)
		case run.Detached, run.Settled, run.Rewound:
			topics = append(topics, feed.Chats, feed.Jobs)
		}
	}
	return topics
}

func (c *chat) apply(records []store.Record, topics ...feed.Topic) {
	c.touch(topics...)
	for _, record := range records {
		if c.runs[record.Run] == nil {
			c.runs[record.Run] = &tracked{State: run.Fold(record.Run, nil), outputs: map[string]string{}}
		}
		r := c.runs[record.Run]
		r.Apply(record.Event)
		r.revisions, r.revision = append(r.revisions, c.revision), c.revision
		if job, isDetached := record.Event.Body.(run.Detached); isDetached && c.runs[job.Run] != nil {
			c.runs[job.Run].detachedAt = c.revision
		}
		c.tally.count(r, record.Event.Body)
	}
}

// touch tells clients that the chat changed.
func (c *chat) touch(topics ...feed.Topic) { c.revision = c.feed.Publish(topics...) }

// touchRun tells clients that a run's live state changed.
func (c *chat) touchRun(r *tracked, topics ...feed.Topic) {
	if job := c.jobAbove(r); job != nil && slices.Contains(topics, feed.Chats) { // it asks, or has its answer
		topics = append(topics, feed.Jobs)
		if slices.ContainsFunc(c.approvals, func(a *approval) bool { return a.Run == r.ID }) && job.unwatched.Load() {
			c.notify(job, "needs you")
		}
	}
	c.touch(topics...)
	r.revision = c.revision
}

// ending closes a turn with its open calls.
func ending(r *tracked, ended run.Ended) []entry { return append(closingCalls(r), entry{r.ID, ended}) }

// closingCalls gives a result to every call of the latest turn that has none.
func closingCalls(r *tracked) (entries []entry) {
	for _, call := range r.Turn().Calls() {
		if call.Result != nil {
			continue
		}
		text := "The run ended before this call was made."
		if call.Started {
			text = "The run ended while this call was running. Whether it had its effect is unknown."
		}
		entries = append(entries, entry{r.ID, run.CallFinished{Call: call.ID, Outcome: run.CallInterrupted, Text: text, Summary: "interrupted", Ran: call.Started}})
	}
	return entries
}

// children lists the runs under the given turns, each before its own.
func (c *chat) children(turns []*run.Turn) []*tracked {
	var children []*tracked
	for _, turn := range turns {
		if !turn.Delegated {
			continue
		}
		for _, call := range turn.Calls() {
			if child := c.runs[call.Run]; child != nil {
				children = append(append(children, child), c.children(child.Turns)...)
			}
		}
	}
	return children
}

// await waits for runs to end, and starts no turn meanwhile. It needs control and mu, and lets go of mu.
func (c *chat) await(ends ...chan struct{}) {
	c.held = true
	c.mu.Unlock()
	for _, end := range ends {
		<-end
	}
	c.mu.Lock()
	c.held = false
}
