package engine

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
	"drover/backend/workspace"
)

// maxJournalBytes bounds what one chat stores for undo.
const maxJournalBytes = 64 << 20

// journal adds to a call's result what the call changed, however it ended.
func (r *runner) journal(finished *run.CallFinished, plan tool.Plan, result tool.Result) {
	finished.Changes, finished.Uncovered, finished.Isolated = result.Changes, result.Uncovered, r.site.Worktree != ""
	isOpaque := func(effect policy.Effect) bool { return effect.Kind == policy.OtherMCP }
	if slices.ContainsFunc(plan.Effects, isOpaque) && finished.Outcome != "" {
		finished.Uncovered = "Undo does not cover what an MCP tool changes."
	}
	if len(finished.Changes) > 0 {
		r.chat.mu.Lock()
		defer r.chat.mu.Unlock()
		if room := r.chat.journalRoom(); workspace.Size(finished.Changes...) > room {
			finished.Changes = workspace.Fit(finished.Changes, room)
		}
	}
}

func (c *chat) journalRoom() int { return maxJournalBytes - c.tally.bytes }

func finishedCalls(turns ...*run.Turn) (calls []*run.CallState) {
	for _, turn := range turns {
		calls = append(calls, turn.Calls()...)
	}
	return slices.DeleteFunc(calls, func(call *run.CallState) bool { return call.Result == nil })
}

// deed is what one run did to the user's folders in one of the lead's turns.
type deed struct {
	turn      *run.Turn
	run       *tracked
	records   []record
	uncovered []view.Uncovered
}

// record is a change with where and when it was made. A change in the chat's workspace has no folder, and its path
// starts there, so that all changes to one file line up.
type record struct {
	workspace.Change
	id, folder string
	at         time.Time
	undone     bool
}

func (r record) name() string { return path.Join(filepath.ToSlash(r.folder), r.Path) }

// deeds derives the chat's journal from its logs, oldest turn first. It includes abandoned turns.
func (c *chat) deeds() (deeds []deed) {
	turns, outsiders := slices.Concat(c.lead().Turns, c.lead().Abandoned), map[*run.Turn]*tracked{}
	for _, job := range c.lead().Jobs {
		if r := c.runs[job.Run]; job.Turn == 0 { // It came from outside, so its task stands for a message.
			turns, outsiders[r.Turns[0]] = append(turns, r.Turns[0]), r
		}
	}
	slices.SortStableFunc(turns, func(a, b *run.Turn) int { return a.StartedAt.Compare(b.StartedAt) })
	byRun := map[*tracked][]int{}
	for _, turn := range turns {
		children := c.children([]*run.Turn{turn})
		if job := outsiders[turn]; job != nil {
			children = append([]*tracked{job}, c.children(job.Turns)...)
		} else {
			deeds = append(deeds, deed{turn: turn, run: c.lead()})
			c.addCalls(&deeds[len(deeds)-1], turn)
		}
		for _, child := range children {
			if own := byRun[child]; len(own) == 0 || deeds[own[len(own)-1]].turn != turn {
				byRun[child], deeds = append(own, len(deeds)), append(deeds, deed{turn: turn, run: child})
			}
		}
	}
	for child, own := range byRun {
		// A run that was taken up again belongs, at any moment, to the latest turn that had called on it.
		deedAt := func(at time.Time) *deed {
			later := slices.IndexFunc(own[1:], func(i int) bool { return deeds[i].turn.StartedAt.After(at) })
			if later < 0 {
				later = len(own) - 1
			}
			return &deeds[own[later]]
		}
		for _, turn := range child.Turns {
			c.addCalls(deedAt(turn.StartedAt), turn)
		}
		for _, applied := range child.Journal.Applied {
			c.addChanges(deedAt(applied.At), fmt.Sprint(applied.Seq), applied.At, applied.Changes)
		}
	}
	return deeds
}

func (c *chat) addCalls(d *deed, turn *run.Turn) {
	if d.run.Journal.Place.Worktree != "" {
		return // The worktree itself says what changed there.
	}
	for _, call := range finishedCalls(turn) {
		result := call.Result
		c.addChanges(d, call.ID, call.EndedAt, result.Changes)
		reason := result.Uncovered
		if (call.Tool == "bash" || call.Tool == run.ExternalTool) && result.Outcome == run.CallInterrupted && result.Ran && result.Summary != "stopped" {
			reason = "Undo does not cover it, because the run ended before its changes were recorded."
		}
		if reason != "" {
			d.uncovered = append(d.uncovered, view.Uncovered{Call: cmp.Or(call.Subject, call.Tool), Reason: reason})
		}
	}
}

func (c *chat) addChanges(d *deed, source string, at time.Time, changes []workspace.Change) {
	for i, change := range changes {
		made := c.locate(cmp.Or(d.run.Journal.Place.Folder, d.run.Workspace), change)
		made.id, made.at = fmt.Sprintf("%s/%s/%d", d.run.ID, source, i), at
		made.undone = c.lead().Journal.Undone[made.id]
		d.records = append(d.records, made)
	}
}

func (c *chat) locate(folder string, change workspace.Change) record {
	if inner, err := filepath.Rel(c.lead().Workspace, folder); err == nil && filepath.IsLocal(inner) {
		folder, change.Path = "", path.Join(filepath.ToSlash(inner), change.Path)
	}
	return record{Change: change, folder: folder}
}

// standing lists the changes that have not been undone, oldest first.
func standing(deeds []deed) (records []record) {
	for _, d := range deeds {
		records = append(records, d.records...)
	}
	slices.SortStableFunc(records, func(a, b record) int { return a.at.Compare(b.at) })
	return slices.DeleteFunc(records, func(r record) bool { return r.undone })
}

// state is that of the deed's changes to the user's folders, or empty if it made none.
func (d deed) state() string {
	switch journal := d.run.Journal; {
	case len(d.records) > 0 && !slices.ContainsFunc(d.records, func(r record) bool { return !r.undone }):
		return view.Undone
	case len(d.records) > 0 && journal.Place.Worktree != "":
		return view.Applied
	case len(d.records) > 0 || len(d.uncovered) > 0:
		return view.Changed
	case len(journal.Discarded) > 0:
		return view.Discarded
	default:
		return ""
	}
}

// news is what the lead's model has yet to hear of the files.
func (c *chat) news() string { return strings.Join(c.lead().Unheard(), "\n") }
