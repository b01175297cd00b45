// Package feed numbers every change in the engine, so that a client can ask what happened since it last looked.
package feed

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Topic is a listing that clients fetch again when it changes.
type Topic string

// The topics.
const (
	Agents    Topic = "agents"
	Chats     Topic = "chats"
	Drafts    Topic = "drafts"
	Jobs      Topic = "jobs"
	Memories  Topic = "memories"
	Servers   Topic = "servers"
	Workflows Topic = "workflows"
	Grants    Topic = "grants"
	Models    Topic = "models"
	Settings  Topic = "settings"
)

var allTopics = []Topic{Agents, Chats, Drafts, Grants, Jobs, Memories, Models, Servers, Settings, Workflows}

// Revision orders changes. Zero is before all of them.
type Revision int64

// Feed is the engine's one sequence of changes. It is safe for concurrent use.
type Feed struct {
	epoch string

	mu      sync.Mutex
	latest  Revision
	topics  map[Topic]Revision
	changed chan struct{}
}

// New starts a feed in a new epoch.
func New() *Feed {
	f := &Feed{epoch: rand.Text()[:8], topics: map[Topic]Revision{}, changed: make(chan struct{})}
	f.Publish(allTopics...)
	return f
}

// Publish records a change, to the given topics if any, and wakes all who wait.
func (f *Feed) Publish(topics ...Topic) Revision {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest++
	for _, topic := range topics {
		f.topics[topic] = f.latest
	}
	close(f.changed)
	f.changed = make(chan struct{})
	return f.latest
}

// Position is the feed at one moment.
type Position struct {
	Cursor string
	// Since is the revision that the client had reached. It is zero for a cursor of another epoch.
	Since  Revision
	Topics []Topic
	// Next is closed by the next change.
	Next <-chan struct{}
}

// After reports what changed after a cursor. Read it before the state that it stands for: a change in between is
// then sent twice, which is harmless, and never missed.
func (f *Feed) After(cursor string) Position {
	f.mu.Lock()
	defer f.mu.Unlock()
	position := Position{Cursor: fmt.Sprintf("%s-%d", f.epoch, f.latest), Next: f.changed}
	if number, sameEpoch := strings.CutPrefix(cursor, f.epoch+"-"); sameEpoch {
		since, _ := strconv.ParseInt(number, 10, 64) // a damaged cursor starts over
		position.Since = Revision(since)
	}
	position.Topics = slices.DeleteFunc(slices.Clone(allTopics), func(t Topic) bool { return f.topics[t] <= position.Since })
	return position
}
