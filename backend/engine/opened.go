package engine

import (
	"fmt"
	"maps"
	"runtime/debug"
	"time"
	"weak"

	"drover/backend/run"
	"drover/backend/schedule"
)

const (
	// tidyAfter is how long nothing has to change before memory goes back to the system.
	tidyAfter = 5 * time.Second
	// keepOpen is how long an unused chat stays in memory. A client that follows one asks for it more often.
	keepOpen = 2 * time.Minute
)

// chat returns a chat, reading it from the store unless it is open.
func (e *Engine) chat(id string) (*chat, error) {
	if c := e.ifOpen(id); c != nil {
		return c, nil
	}
	c, err, _ := e.loading.Do(id, func() (any, error) { return e.load(id) })
	return c.(*chat), err
}

// withChat runs change with the chat locked.
func (e *Engine) withChat(id string, change func(*chat) error) error {
	c, err := e.chat(id)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return change(c)
}

func (e *Engine) load(id string) (*chat, error) {
	if c := e.ifOpen(id); c != nil {
		return c, nil
	}
	logs, err := e.disk.LoadWithoutBodies(id)
	if err != nil {
		return nil, fmt.Errorf("This chat cannot be read: %w.", err)
	}
	if len(logs) == 0 {
		return nil, notFound("There is no chat %q. `drover chats list` shows the ones that exist.", id)
	}
	c := e.newChat(id, e.disk)
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.restore(c, logs); err != nil {
		return nil, err
	}
	e.hold(c)
	return c, nil
}

func (e *Engine) ifOpen(id string) *chat {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.chats[id]
	if c == nil {
		c = e.dropped[id].Value()
	}
	if c != nil {
		e.hold(c)
	}
	return c
}

// hold keeps a chat open for a while. It needs the engine's mu.
func (e *Engine) hold(c *chat) {
	e.chats[c.id], c.usedAt = c, time.Now()
	delete(e.dropped, c.id)
}

// opened lists the chats that are in memory, by id. All that are at work are.
func (e *Engine) opened() map[string]*chat {
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.chats)
}

func (e *Engine) openedHeads() (heads []run.Head) {
	for _, c := range e.opened() {
		c.mu.Lock()
		heads = append(heads, c.lead().Head)
		c.mu.Unlock()
	}
	return heads
}

// tidy gives memory back whenever the engine has come to rest, or has let go of a chat.
func (e *Engine) tidy() {
	for e.awaitRest() {
		next := e.options.Feed.After("").Next
		debug.FreeOSMemory()
		for isAtRest := true; isAtRest; {
			select {
			case <-time.After(keepOpen):
				if e.dropUnused(keepOpen) {
					debug.FreeOSMemory()
				}
			case <-next:
				isAtRest = false
			case <-e.life.Done():
				return
			}
		}
	}
}

// awaitRest returns when nothing has changed for a while, or with false when the engine closes.
func (e *Engine) awaitRest() bool {
	for before := ""; ; {
		now := e.options.Feed.After("").Cursor
		if e.dropUnused(keepOpen); now == before {
			return true
		}
		if before = now; schedule.Sleep(e.life, tidyAfter) != nil {
			return false
		}
	}
}

// dropUnused lets go of the chats that nobody has asked for in a while, and that the store can give back as they are.
func (e *Engine) dropUnused(unusedFor time.Duration) (droppedAny bool) {
	for id, c := range e.opened() {
		c.mu.Lock()
		isAtRest := !c.isIncognito() && c.idle == nil && c.lead().OpenJobs == 0 && len(c.commands)+len(c.unsaved) == 0
		c.mu.Unlock()
		e.mu.Lock()
		if isAtRest && e.chats[id] == c && time.Since(c.usedAt) >= unusedFor {
			delete(e.chats, id)
			e.dropped[id], droppedAny = weak.Make(c), true
		}
		e.mu.Unlock()
	}
	return droppedAny
}
