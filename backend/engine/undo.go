package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"drover/backend/run"
	"drover/backend/view"
	"drover/backend/workspace"
)

// namedInNews is how many files the lead's model is told by name.
const namedInNews = 12

// Choice says which files an undo or an apply takes.
type Choice struct {
	Preview bool     `json:"preview,omitempty" doc:"Only says what would happen."`
	Files   []string `json:"files,omitempty" doc:"Takes exactly these files, optional ones included."`
	All     bool     `json:"all,omitempty" doc:"Takes every file that is not refused."`
}

func (c Choice) takes(file view.FileOutcome) bool {
	switch {
	case c.Preview || file.Verdict == view.Refused:
		return false
	case len(c.Files) > 0:
		return slices.Contains(c.Files, file.Path)
	default:
		return c.All || file.Verdict == view.Ready
	}
}

func (c Choice) check(names []string) error {
	for _, name := range c.Files {
		if !slices.Contains(names, name) {
			return invalid("%s is not among these changes. They are to %s.", name, run.NameFiles(slices.Compact(slices.Sorted(slices.Values(names))), namedInNews))
		}
	}
	return nil
}

// take carries out the chosen steps. It returns the outcome of every step, and the steps that were taken.
func (c Choice) take(folder *workspace.Workspace, steps []workspace.Step, name func(path string) string) (files []view.FileOutcome, taken []workspace.Step) {
	var chosen []workspace.Step
	at := map[string]int{}
	for i, step := range steps {
		files, at[step.Path] = append(files, view.OfStep(name(step.Path), step)), i
		if c.takes(files[i]) {
			chosen = append(chosen, step)
		}
	}
	for _, step := range folder.Take(chosen) {
		if step.Refusal != "" {
			files[at[step.Path]] = view.OfStep(name(step.Path), step)
		} else {
			files[at[step.Path]].Verdict, taken = view.Done, append(taken, step)
		}
	}
	return files, taken
}

// Scope narrows a chat's changes. With both set, it is what that run did in that turn.
type Scope struct {
	Turn string `json:"turn,omitempty" query:"turn" doc:"The id of a message."`
	Run  string `json:"run,omitempty" query:"run"`
}

func (c *chat) within(scope Scope, andBelow bool) ([]deed, error) {
	deeds, runs := c.deeds(), []*tracked{c.runs[scope.Run]}
	switch {
	case scope.Run != "" && runs[0] == nil:
		return nil, notFound("This chat has no run %q. `drover chats changes %s` lists the ones that changed something.", scope.Run, c.id)
	case scope.Turn != "" && !slices.ContainsFunc(deeds, func(d deed) bool { return d.turn.ID == scope.Turn }):
		return nil, notFound("This chat has no turn %q. `drover chats changes %s` lists the ones that changed something.", scope.Turn, c.id)
	case andBelow && scope.Run != "" && scope.Run != c.id:
		runs = append(runs, c.children(runs[0].Turns)...)
	}
	return slices.DeleteFunc(deeds, func(d deed) bool {
		return scope.Turn != "" && d.turn.ID != scope.Turn || scope.Run != "" && !slices.Contains(runs, d.run) || slices.Contains(c.lead().Abandoned, d.turn)
	}), nil
}

// Undo takes back a turn's changes, or a run's with those of the runs under it. With no scope, that is the latest turn
// that has any. It touches no other file, and none that has been edited since.
func (e *Engine) Undo(id string, scope Scope, choice Choice) (outcome view.Outcome, err error) {
	err = e.withChat(id, func(c *chat) error {
		deeds, err := c.within(scope, true)
		if err != nil {
			return err
		}
		deeds = slices.DeleteFunc(deeds, func(d deed) bool { return len(standing([]deed{d})) == 0 && len(d.uncovered) == 0 })
		if len(deeds) == 0 {
			return invalid("There is nothing to undo. `drover chats changes %s` shows what was changed.", id)
		}
		if latest := deeds[len(deeds)-1].turn; scope == (Scope{}) {
			deeds = slices.DeleteFunc(deeds, func(d deed) bool { return d.turn != latest })
		}
		for _, d := range deeds {
			if busy := cmp.Or(atWork(d.run), atWork(c.lead())); busy != "" && !choice.Preview {
				return invalid("%s is still at work. Stop it or wait for it, then undo.", busy)
			}
		}
		if outcome, err = c.undo(deeds, choice); err != nil {
			return err
		}
		if undone := filesDone(outcome); len(undone) > 0 {
			c.force(entry{id, run.Told{Text: fmt.Sprintf("[The user undid the changes made to %s for the request %q. Those changes are gone.]",
				run.NameFiles(undone, namedInNews), titleOf(deeds[len(deeds)-1].turn.Text))}})
		}
		return nil
	})
	return outcome, err
}

func atWork(r *tracked) string {
	switch {
	case !r.Working():
		return ""
	case r.Parent == "":
		return "The chat"
	default:
		return r.Agent
	}
}

func filesDone(outcome view.Outcome) (names []string) {
	for _, file := range outcome.Files {
		if file.Verdict == view.Done {
			names = append(names, file.Path)
		}
	}
	return names
}

func (c *chat) undo(deeds []deed, choice Choice) (view.Outcome, error) {
	outcome := view.Outcome{Files: []view.FileOutcome{}}
	for _, d := range deeds {
		outcome.Uncovered = append(outcome.Uncovered, d.uncovered...)
	}
	records := standing(deeds)
	var names []string
	changes, folders := map[string][]workspace.Change{}, map[string]*workspace.Workspace{}
	for _, made := range records {
		names, changes[made.folder] = append(names, made.name()), append(changes[made.folder], made.Change)
	}
	err := choice.check(names)
	for folder := range changes {
		if err == nil {
			folders[folder], err = workspace.Open(cmp.Or(folder, c.lead().Workspace))
		}
	}
	if err != nil {
		return outcome, err
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		name := func(path string) string { return record{Change: workspace.Change{Path: path}, folder: folder}.name() }
		files, _ := choice.take(folders[folder], folders[folder].PlanUndo(changes[folder]), name)
		outcome.Files = append(outcome.Files, files...)
	}
	var undone run.Undone
	done := filesDone(outcome)
	for _, made := range records {
		if slices.Contains(done, made.name()) {
			undone.Changes = append(undone.Changes, made.id)
		}
	}
	if len(undone.Changes) > 0 {
		c.force(entry{c.id, undone})
	}
	return outcome, nil
}
