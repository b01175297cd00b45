package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workspace"
	"drover/backend/worktree"
)

// isolation is where a run works. It is zero in the chat's own workspace, and a subagent starts with its parent's.
type isolation struct {
	site run.Entered
}

// withIsolation moves a request for a worktree from the task's words, where it would mislead, to its flag.
func (t task) withIsolation() task {
	rest, asked := worktree.Requested(t.Prompt)
	t.Prompt, t.Isolated = rest, t.Isolated || asked
	return t
}

// allowFolder returns when the user allows the folder that a delegation names, or else a *denial. A folder that
// cannot be used is left for the subagent to report, so that the parent's model can put it right.
func (r *runner) allowFolder(ctx context.Context, call *run.CallState, given task) error {
	if given.ProjectPath == "" {
		return nil
	}
	// A hidden folder asks too, since what is guarded in one is known by names that start above it.
	folder, err := r.folderOf(given)
	if err != nil || folder.Inside && (folder.Name == "." || !strings.Contains("/"+folder.Name, "/.")) {
		return nil
	}
	return r.authorize(ctx, call, tool.Plan{
		Effects: []policy.Effect{{Kind: policy.OtherFolder, Target: folder.Abs}},
		Reason:  fmt.Sprintf("It would work in %s, with the rights that this chat has in its own folder.", folder.Abs),
	})
}

// folderOf resolves a task's project_path among the user's own folders, also for a parent that is in a worktree.
func (r *runner) folderOf(given task) (workspace.Path, error) {
	home := r.engine.options.Home
	from, err := workspace.Open(cmp.Or(r.site.Folder, r.folder.Root()))
	if err != nil {
		return workspace.Path{}, err
	}
	folder, err := from.Guarding(home).Resolve(given.ProjectPath)
	if err != nil {
		return folder, err
	}
	droverHome, _ := from.Resolve(home)
	_, isProject := workspace.Default(folder.Abs)
	limits, _ := agent.LimitsOf(r.head.Workspace) // The run reports limits that cannot be read.
	isLimited := len(limits.Hidden)+len(limits.Frozen) > 0
	switch {
	case folder.Abs == from.Root():
	case !folder.IsFolder():
		err = fmt.Errorf("project_path %s is not a folder. Give one that exists, or leave it out.", given.ProjectPath)
	case folder.Secret || folder.Protected || workspace.Contains(droverHome.Abs, folder.Abs) && !workspace.Contains(droverHome.Abs, from.Root()):
		err = fmt.Errorf("project_path %s holds secrets or settings, so no subagent can work there. Give a project's folder.", given.ProjectPath)
	case isLimited && (workspace.Contains(r.head.Workspace, folder.Abs) || workspace.Contains(folder.Abs, r.head.Workspace)):
		err = errors.New("This project's settings withhold files by their paths from its root, so no subagent can start elsewhere in it. Leave project_path out.")
	case !isProject:
		err = fmt.Errorf("project_path %s holds far more than a project. Give the project's own folder.", given.ProjectPath)
	}
	return folder, err
}

// enterFolder moves the run into its task's folder or worktree. A resumed run finds the one that it had.
func (r *runner) enterFolder(ctx context.Context) (err error) {
	if r.isLead() {
		return r.keepLeadOut()
	}
	r.chat.mu.Lock()
	site := r.run.Journal.Place
	r.chat.mu.Unlock()
	if site.Folder == "" {
		if site, err = r.choosePlace(); err != nil || site.Folder == "" {
			return err
		}
	}
	folder, err := workspace.Open(site.Folder)
	if err == nil && site.Worktree != "" {
		folder, err = r.enterWorktree(ctx, site, folder)
	} else if err == nil {
		err = r.append(site)
	}
	if err != nil {
		return err
	}
	r.site, r.folder = site, folder.Guarding(r.engine.options.Home)
	r.project, err = config.ProjectInstructions(site.Folder)
	return err
}

// keepLeadOut has a lead that was asked for a worktree delegate, since its own edits would land in the user's folder.
func (r *runner) keepLeadOut() error {
	if _, asked := worktree.Requested(r.turn().Text); !asked {
		return nil
	}
	if !r.delegates() {
		return errors.New("Only a subagent can work in a worktree, and subagents are turned off. Turn them on in Settings, or ask again without isolation.")
	}
	r.tools = slices.DeleteFunc(slices.Clone(r.tools), func(t tool.Tool) bool {
		return slices.Contains([]string{"edit", "write", "bash"}, t.Spec().Name)
	})
	return nil
}

// choosePlace returns no folder for a run that simply works where the chat does.
func (r *runner) choosePlace() (run.Entered, error) {
	site := r.site
	if r.task.ProjectPath != "" {
		folder, err := r.folderOf(r.task)
		if err != nil {
			return site, err
		}
		if site.Folder = folder.Abs; !folder.Inside && site.Worktree != "" {
			site.Worktree = r.head.ID // Work that was to be kept apart stays so.
		}
	}
	c := r.chat
	c.mu.Lock()
	defer c.mu.Unlock()
	asking := c.turnThatStarted(r.run)
	_, userAsked := worktree.Requested(asking.Text)
	if site.Worktree != "" || !r.task.Isolated && !userAsked {
		return site, nil
	}
	site = run.Entered{Folder: cmp.Or(site.Folder, r.folder.Root()), Worktree: r.head.ID}
	// Where the user asked for one worktree, a later step, such as a review, must see what an earlier one did there.
	earlier := slices.DeleteFunc(c.children([]*run.Turn{asking}), func(other *tracked) bool {
		return !other.Journal.HasWorktree || other.Journal.Place.Folder != site.Folder || other.Working() || other.Turn().EndedAt.After(r.turn().StartedAt)
	})
	if userAsked && len(earlier) == 1 {
		site.Worktree = earlier[0].ID
	}
	return site, nil
}

// turnThatStarted is the parent's turn that called on a run. That of a job which came from outside is empty.
func (c *chat) turnThatStarted(child *tracked) *run.Turn {
	for _, turn := range slices.Backward(c.runs[child.Parent].Turns) {
		if slices.ContainsFunc(turn.Calls(), func(call *run.CallState) bool { return call.Run == child.ID }) {
			return turn
		}
	}
	return &run.Turn{}
}

// enterWorktree logs the place first, so that a worktree is never on disk without the log knowing, or removed while in use.
func (r *runner) enterWorktree(ctx context.Context, site run.Entered, origin *workspace.Workspace) (*workspace.Workspace, error) {
	c, home := r.chat, r.engine.options.Home
	c.mu.Lock()
	entries := []entry{{r.head.ID, site}}
	owner := c.runs[site.Worktree]
	if owner != r.run {
		entries = append(entries, entry{owner.ID, owner.Journal.Place})
	}
	err := c.commit(entries...)
	copied := owner.Journal.Place.Folder
	c.mu.Unlock()
	if err == nil && copied != origin.Root() {
		origin, err = workspace.Open(copied)
	}
	if err != nil {
		return nil, err
	}
	r.site = site
	tree, exists := worktree.Find(home, c.id, site.Worktree)
	if !exists {
		r.show("preparing", "Making a worktree")
		if tree, err = worktree.Ensure(ctx, home, c.id, site.Worktree, origin); err != nil {
			return nil, err
		}
		notice := "It works in a worktree of " + filepath.Base(tree.Repository) + ", which includes your uncommitted work"
		if len(tree.Dependencies) > 0 {
			notice += " and uses your " + run.NameFiles(tree.Dependencies, namedInNews)
		}
		if err := r.append(run.Noted{Kind: run.Notice, ForUser: notice + "."}); err != nil {
			return nil, err
		}
	}
	return workspace.Open(tree.Counterpart(site.Folder))
}

// leaveFolder tells the user and the lead's model of the changes that wait in a worktree, and removes one that has none.
func (r *runner) leaveFolder() {
	c, owner := r.chat, r.site.Worktree
	c.mu.Lock()
	if owner == "" || c.usesWorktree(owner, r.run) {
		c.mu.Unlock()
		return
	}
	p := r.engine.parked(c, c.runs[owner])
	c.mu.Unlock()
	tree, pending, err := p.pending(context.Background()) // A run that was stopped has changes too.

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.usesWorktree(owner, r.run):
	case tree == nil || err == nil && len(pending) == 0:
		if err := r.engine.removeWorktree(c, owner, nil); err != nil {
			slog.Error("a worktree could not be removed", "error", err)
		}
	case err == nil:
		files := run.NameFiles(p.names(pending), namedInNews)
		c.force(
			entry{r.head.ID, run.Noted{Kind: run.Notice, ForUser: "The changes to " + files + " wait in the worktree until you apply or discard them."}},
			entry{c.id, run.Told{About: owner, Text: fmt.Sprintf(
				"[%s's changes to %s are in a worktree. They are not in the project until the user applies them.]", c.runs[owner].Agent, files)}})
	}
}
