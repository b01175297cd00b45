package engine

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/view"
	"drover/backend/workspace"
)

// NewChat starts a chat.
type NewChat struct {
	Workspace string `json:"workspace" minLength:"1" doc:"An absolute path."`
	Model     string `json:"model,omitempty" maxLength:"300"`
	Mode      string `json:"mode,omitempty" enum:"read-only,ask,auto"`
	Incognito bool   `json:"incognito,omitempty" doc:"Kept in memory only."`

	trial *trial
}

// ChatChange sets the fields that are given.
type ChatChange struct {
	Title string `json:"title,omitempty" maxLength:"200"`
	Model string `json:"model,omitempty" maxLength:"300"`
	Mode  string `json:"mode,omitempty" enum:"read-only,ask,auto"`
}

// Chats lists the chats, newest first.
func (e *Engine) Chats() ([]view.Chat, error) { return e.LatestChats(math.MaxInt) }

// LatestChats is Chats with no more than so many of each workspace, apart from those that are at work.
func (e *Engine) LatestChats(limit int) ([]view.Chat, error) {
	heads, err := e.heads()
	chats, counts, opened := []view.Chat{}, map[string]int{}, e.opened()
	for _, head := range heads {
		if head.Unlisted {
			continue
		}
		shown := chatOf(head)
		if c := opened[head.ID]; c != nil {
			c.mu.Lock()
			shown = e.show(c)
			c.mu.Unlock()
		}
		if counts[head.Workspace]++; counts[head.Workspace] <= limit || shown.State != "idle" || shown.Jobs > 0 {
			chats = append(chats, shown)
		}
	}
	return chats, err
}

// heads lists every chat's, the latest to change first.
func (e *Engine) heads() ([]run.Head, error) {
	stored, err := e.disk.Heads()
	incognito, _ := e.incognito.Heads() // memory cannot fail
	heads := slices.Concat(stored, incognito)
	slices.SortFunc(heads, func(a, b run.Head) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return heads, err
}

// CreateChat starts an empty chat. Broken settings do not prevent it, so that the first message has a place to be kept.
func (e *Engine) CreateChat(request NewChat) (view.Chat, error) {
	opened, configured, err := e.firstEvents(request)
	if err != nil {
		return view.Chat{}, err
	}
	var in store.Store = e.disk
	if request.Incognito {
		in = e.incognito
	}
	c := e.newChat(newID(), in)
	c.trial = request.trial
	return e.openChat(c, opened, configured)
}

func (e *Engine) firstEvents(request NewChat) (run.Opened, run.Configured, error) {
	if !filepath.IsAbs(request.Workspace) {
		return run.Opened{}, run.Configured{}, invalid("The workspace must be an absolute path, and %q is not.", request.Workspace)
	}
	folder, err := workspace.Open(request.Workspace)
	if err != nil {
		return run.Opened{}, run.Configured{}, invalid("%v", err)
	}
	mode := policy.Mode(request.Mode)
	if mode == "" {
		mode = policy.ReadOnly // what unreadable settings grant
		if settings, err := config.Load(e.options.Home); err == nil {
			mode = settings.Permissions.Mode
		}
	}
	return run.Opened{Agent: run.Lead, Workspace: folder.Root(), Unlisted: request.trial != nil}, run.Configured{Model: request.Model, Mode: mode}, nil
}

func (e *Engine) openChat(c *chat, opened run.Opened, configured run.Configured) (view.Chat, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := c.commit(entry{c.id, opened}, entry{c.id, configured}); err != nil {
		return view.Chat{}, err
	}
	e.hold(c)
	return e.show(c), nil
}

// ChangeChat renames a chat or sets its model or mode. A mode applies at once, and a model from the next message.
func (e *Engine) ChangeChat(id string, change ChatChange) (shown view.Chat, err error) {
	err = e.withChat(id, func(c *chat) error {
		title := strings.Join(strings.Fields(change.Title), " ")
		err := c.commit(entry{id, run.Configured{Title: title, Model: change.Model, Mode: policy.Mode(change.Mode)}})
		c.reconsiderApprovals()
		shown = e.show(c)
		return err
	})
	return shown, err
}

// DeleteChat stops a chat and erases it. It also erases a chat that can no longer be read.
func (e *Engine) DeleteChat(id string) error {
	var from store.Store = e.disk
	c, err := e.chat(id)
	if errors.Is(err, ErrNotFound) {
		return err
	}
	if c != nil {
		c.control.Lock()
		defer c.control.Unlock()
		e.shut(c)
		from = c.store
	}
	err = from.Delete(id)
	e.forget(id)
	e.sweepWorktrees()
	return err
}

// shut ends all of a chat's work, after which nothing is added to it. It needs the chat's control.
func (e *Engine) shut(c *chat) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.halt()
	c.haltJobs(0)
	c.stopCommands()
	c.deleted = true
	for _, shared := range e.lanes.Range {
		shared.(*lane).Forget(func(runID string) bool { return c.runs[runID] != nil })
	}
}

func (e *Engine) forget(id string) {
	e.mu.Lock()
	delete(e.chats, id)
	delete(e.dropped, id)
	e.mu.Unlock()
	e.options.Feed.Publish(feed.Chats, feed.Grants, feed.Jobs, feed.Memories)
}

func chatOf(head run.Head) view.Chat {
	return view.Chat{
		ID: head.ID, Title: head.Title, Workspace: head.Workspace, Model: head.Model,
		Mode: string(cmp.Or(head.Mode, policy.Ask)), State: "idle", Jobs: head.OpenJobs, UpdatedAt: head.UpdatedAt,
	}
}

func (e *Engine) show(c *chat) view.Chat {
	shown := chatOf(c.lead().Head)
	shown.Incognito = c.isIncognito()
	if len(c.approvals) > 0 {
		shown.State = "needs_you"
	} else if c.lead().Working() {
		shown.State = "working"
	}
	return shown
}
