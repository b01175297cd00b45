package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"drover/backend/view"
	"drover/backend/workspace"
)

// Changes lists what a chat changed, newest turn first. With a file, it lists only that one.
func (e *Engine) Changes(ctx context.Context, id string, scope Scope, file string, withDiffs bool) ([]view.TurnChanges, error) {
	var parts []part
	err := e.withChat(id, func(c *chat) (err error) {
		parts, err = e.partsOf(c, scope)
		return err
	})
	turns := []view.TurnChanges{}
	for _, p := range parts {
		p.fill(ctx, &p.shown, file)
		if !withDiffs {
			for i := range p.shown.Files {
				p.shown.Files[i].Diff = ""
			}
		}
		if len(p.shown.Files)+len(p.shown.Uncovered) == 0 && p.shown.State != view.Waiting {
			continue
		}
		if len(turns) == 0 || turns[0].Turn != p.turn.Turn {
			turns = slices.Insert(turns, 0, p.turn)
		}
		turns[0].Runs = append(turns[0].Runs, p.shown)
	}
	return turns, err
}

// part is one run's entry. Its files come from the disk, so they are filled in when the chat is no longer locked.
type part struct {
	turn  view.TurnChanges
	shown view.RunChanges
	fill  func(ctx context.Context, shown *view.RunChanges, only string)
}

func (e *Engine) partsOf(c *chat, scope Scope) (parts []part, err error) {
	deeds, err := c.within(scope, false)
	latest := map[*tracked]int{}
	for i, d := range deeds {
		latest[d.run] = i
	}
	add := func(turn view.TurnChanges, r *tracked, state string, fill func(context.Context, *view.RunChanges, string)) *view.RunChanges {
		shown := view.RunChanges{Run: r.ID, Agent: r.Agent, Color: r.Color, State: state, Files: []view.FileChange{}}
		shown.Working = r.Working() || c.lead().Working()
		if state == view.Waiting {
			shown.Working = c.usesWorktree(r.ID, nil)
		}
		if r.Parent != "" {
			shown.Title = r.Title
		}
		parts = append(parts, part{turn, shown, fill})
		return &parts[len(parts)-1].shown
	}
	for _, runID := range slices.Sorted(maps.Keys(c.runs)) {
		r := c.runs[runID]
		if _, listed := latest[r]; !listed && r.Journal.HasWorktree && scope.Turn == "" && cmp.Or(scope.Run, runID) == runID {
			add(view.TurnChanges{Title: "From a message that was replaced"}, r, view.Waiting, e.parked(c, r).fill)
		}
	}
	for i, d := range deeds {
		turn := view.TurnChanges{Turn: d.turn.ID, Title: titleOf(d.turn.Text)}
		if state := d.state(); state == view.Discarded {
			add(turn, d.run, state, fillNames(d.run.Journal.Discarded))
		} else if state != "" {
			add(turn, d.run, state, fillRecords(c.lead().Workspace, d.records)).Uncovered = d.uncovered
		}
		if d.run.Journal.HasWorktree && latest[d.run] == i {
			add(turn, d.run, view.Waiting, e.parked(c, d.run).fill)
		}
	}
	return parts, err
}

func fillNames(names []string) func(context.Context, *view.RunChanges, string) {
	return func(_ context.Context, shown *view.RunChanges, only string) {
		for _, name := range names {
			if cmp.Or(only, name) == name {
				shown.Files = append(shown.Files, view.FileChange{Path: name, Kind: "edited", Undone: true})
			}
		}
	}
}

func fillRecords(root string, records []record) func(context.Context, *view.RunChanges, string) {
	return func(_ context.Context, shown *view.RunChanges, only string) {
		byName := map[string][]record{}
		for _, made := range records {
			if name := made.name(); cmp.Or(only, name) == name {
				byName[name] = append(byName[name], made)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			var history []workspace.Change
			for _, made := range byName[name] {
				history = append(history, made.Change)
			}
			last := byName[name][len(history)-1]
			file := view.OfChanges(name, netOf(cmp.Or(last.folder, root), history)...)
			file.Undone = last.undone
			shown.Files = append(shown.Files, file)
		}
	}
}

// netOf makes one change of several to a file, for as long as the file is as they left it.
func netOf(root string, history []workspace.Change) []workspace.Change {
	if len(history) == 1 {
		return history
	}
	folder, err := workspace.Open(root)
	if err != nil {
		return history
	}
	step := folder.PlanUndo(history)[0]
	if step.Refusal != "" || step.IsIdle() {
		return history
	}
	net := workspace.Between(step.Path, step.To, step.From)
	net.Doubt = step.Doubt
	return workspace.Fit([]workspace.Change{net}, maxJournalBytes)
}
