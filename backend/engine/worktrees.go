package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path"
	"path/filepath"
	"slices"

	"drover/backend/run"
	"drover/backend/view"
	"drover/backend/workspace"
	"drover/backend/worktree"
)

// parked is a run's worktree, with what is needed of the chat to read it while the chat is not locked.
type parked struct {
	home, chat, run string
	// written lists the files that its runs wrote themselves. They count even if git ignores them.
	written []string
	name    func(path string) string
}

func (e *Engine) parked(c *chat, owner *tracked) parked {
	origin := owner.Journal.Place.Folder
	top := c.locate(origin, workspace.Change{})
	p := parked{home: e.options.Home, chat: c.id, run: owner.ID, name: func(file string) string { return path.Join(top.name(), file) }}
	for _, r := range c.runs {
		inner, err := filepath.Rel(origin, r.Journal.Place.Folder)
		if r.Journal.Place.Worktree != owner.ID || err != nil {
			continue
		}
		for _, call := range finishedCalls(r.Turns...) {
			for _, change := range call.Result.Changes {
				p.written = append(p.written, path.Join(filepath.ToSlash(inner), change.Path))
			}
		}
	}
	return p
}

func (p parked) pending(ctx context.Context) (*worktree.Worktree, []workspace.Step, error) {
	tree, found := worktree.Find(p.home, p.chat, p.run)
	if !found {
		return nil, nil, invalid("The worktree is no longer in Drover's home, so it can only be discarded.")
	}
	steps, err := tree.Pending(ctx, p.written)
	return tree, steps, err
}

func (p parked) names(steps []workspace.Step) (names []string) {
	for _, step := range steps {
		names = append(names, p.name(step.Path))
	}
	return names
}

func (p parked) fill(ctx context.Context, shown *view.RunChanges, only string) {
	tree, steps, err := p.pending(ctx)
	if err != nil {
		shown.Problem = err.Error()
		return
	}
	shown.Worktree = tree.Counterpart(tree.Origin)
	for _, step := range steps {
		if name := p.name(step.Path); cmp.Or(only, name) == name {
			change := workspace.Change{Lost: step.Refusal}
			if step.Refusal == "" {
				change = step.Change()
				change.Path = name
			}
			shown.Files = append(shown.Files, view.OfChanges(name, change))
		}
	}
}

// usesWorktree reports whether any run but the given one is at work in a run's worktree.
func (c *chat) usesWorktree(owner string, except *tracked) bool {
	for _, r := range c.runs {
		if r != except && r.Working() && r.Journal.Place.Worktree == owner {
			return true
		}
	}
	return false
}

// withWorktree runs settle with the chat locked, so that no run can enter the worktree meanwhile.
func (e *Engine) withWorktree(id, runID string, settle func(*chat, *tracked) error) error {
	return e.withChat(id, func(c *chat) error {
		owner := c.runs[runID]
		switch {
		case owner == nil:
			return notFound("This chat has no run %q. `drover chats changes %s` lists its worktrees.", runID, id)
		case !owner.Journal.HasWorktree:
			return invalid("%s has no worktree that waits to be applied or discarded.", owner.Agent)
		case c.usesWorktree(runID, nil):
			return invalid("A subagent is still at work in this worktree. Stop it or wait for it.")
		}
		return settle(c, owner)
	})
}

// Apply merges a worktree's changes into the user's folder. Unless the choice says otherwise, it takes all or none.
// What it does not take stays in the worktree, which is removed once nothing is left.
func (e *Engine) Apply(ctx context.Context, id, runID string, choice Choice) (outcome view.Outcome, err error) {
	ctx = context.WithoutCancel(ctx) // A client that goes away must not leave it half done.
	err = e.withWorktree(id, runID, func(c *chat, owner *tracked) error {
		p := e.parked(c, owner)
		tree, pending, err := p.pending(ctx)
		if err = cmp.Or(err, choice.check(p.names(pending))); err != nil {
			return err
		}
		folder, err := workspace.Open(tree.Origin)
		if err != nil {
			return err
		}
		steps := make([]workspace.Step, len(pending))
		for i := range pending {
			steps[i] = tree.Merge(ctx, folder, pending[i])
		}
		isPreview := choice.Preview
		if !choice.All && len(choice.Files) == 0 && slices.ContainsFunc(steps, func(s workspace.Step) bool { return s.Refusal+s.Doubt != "" }) {
			choice.Preview = true
		}
		files, taken := choice.take(folder, steps, p.name)
		outcome.Files = append([]view.FileOutcome{}, files...)
		if len(taken) > 0 {
			told := run.Told{Text: fmt.Sprintf("[The user applied %s's changes to %s.]", owner.Agent, run.NameFiles(p.names(taken), namedInNews))}
			if len(taken) == len(steps) {
				told.About = runID // Nothing waits any more.
			}
			c.force(entry{runID, applied(taken, c.journalRoom())}, entry{id, told})
		}
		if len(taken) == len(steps) && !isPreview {
			return e.removeWorktree(c, runID, nil)
		}
		var settled []string
		for _, step := range taken {
			settled = append(settled, step.Path)
		}
		if len(settled) == 0 {
			return nil
		}
		return tree.Settle(ctx, settled)
	})
	return outcome, err
}

func applied(taken []workspace.Step, room int) run.Applied {
	var changes []workspace.Change
	for _, step := range taken {
		if !step.IsIdle() {
			changes = append(changes, step.Change())
		}
	}
	return run.Applied{Changes: workspace.Fit(changes, room)}
}

// Discard removes a worktree with the changes that have not been applied.
func (e *Engine) Discard(ctx context.Context, id, runID string) error {
	return e.withWorktree(id, runID, func(c *chat, owner *tracked) error {
		p := e.parked(c, owner)
		_, pending, _ := p.pending(ctx) // One that cannot be read can still be discarded.
		text := fmt.Sprintf("[The user discarded the changes in %s's worktree. They never reached the project.]", owner.Agent)
		c.force(entry{id, run.Told{Text: text, About: runID}})
		return e.removeWorktree(c, runID, p.names(pending))
	})
}

func (e *Engine) removeWorktree(c *chat, owner string, discarded []string) error {
	c.stopCommandsIf(func(left *command) bool { return c.runs[left.run].Journal.Place.Worktree == owner })
	c.force(entry{owner, run.WorktreeRemoved{Discarded: discarded}})
	if err := worktree.Remove(e.options.Home, c.id, owner); err != nil {
		return fmt.Errorf("Some of the worktree could not be deleted (%w). Deleting the chat tries again.", err)
	}
	return nil
}

// sweepWorktrees removes the worktrees of chats that no longer exist. Incognito chats end with the engine, and those of
// an engine that crashed are swept by the next.
func (e *Engine) sweepWorktrees() {
	err := worktree.Sweep(e.options.Home, func(chat string) bool {
		heads, err := e.heads()
		if e.life.Err() != nil {
			heads, err = e.disk.Heads()
		}
		return err != nil || slices.ContainsFunc(heads, func(head run.Head) bool { return head.ID == chat })
	})
	if err != nil {
		slog.Error("a worktree could not be removed", "error", err)
	}
}
