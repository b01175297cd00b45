package workspace

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// Step is what undoing or applying would do to one file.
type Step struct {
	Path     string
	From, To File
	// Refusal says why the step cannot be taken. Doubt says why it should be only if the user picks it.
	Refusal, Doubt string
}

// Take carries out steps, and returns them with a Refusal on each that failed. Removals go first, since a file may have
// to make way for a folder.
func (w *Workspace) Take(steps []Step) []Step {
	steps = slices.Clone(steps)
	for _, writes := range []bool{false, true} {
		for i, step := range steps {
			if step.To.Exists != writes || step.Refusal != "" || step.IsIdle() {
				continue
			}
			if err := w.Replace(step.Path, step.From, step.To); errors.Is(err, ErrChanged) {
				steps[i].Refusal = editedSince
			} else if err != nil {
				steps[i].Refusal = err.Error()
			}
		}
	}
	return steps
}

// Change is the step as it may be stored and shown, which is without the text of a secret file.
func (s Step) Change() Change {
	if IsSecret(s.Path) {
		return Change{Path: s.Path, Created: !s.From.Exists, Deleted: !s.To.Exists, Lost: secretNotKept}
	}
	return Between(s.Path, s.From, s.To)
}

// IsIdle reports whether the file is as the step would leave it.
func (s Step) IsIdle() bool { return s.From.Same(s.To) && (s.To.Mode == 0 || s.To.Mode == s.From.Mode) }

const editedSince = "It has been edited since."

// PlanUndo works out, by path, how to revert the changes, which are given oldest first. It writes nothing.
func (w *Workspace) PlanUndo(changes []Change) (steps []Step) {
	byFile := map[string][]Change{}
	for _, change := range changes {
		byFile[change.Path] = append(byFile[change.Path], change)
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		steps = append(steps, w.revert(name, byFile[name]))
	}
	// A file that was moved stays where it is unless it can go back.
	stranded := map[string]string{}
	for _, step := range steps {
		for _, change := range byFile[step.Path] {
			if change.Deleted && change.From != "" && cmp.Or(step.Refusal, step.Doubt) != "" {
				stranded[change.From] = step.Path
			}
		}
	}
	for i, step := range steps {
		if origin := stranded[step.From.version()]; origin != "" && !step.To.Exists {
			steps[i].Doubt = cmp.Or(step.Doubt, "It may be the only copy of "+origin+", which is not being brought back.")
		}
	}
	return steps
}

func (w *Workspace) revert(name string, history []Change) Step {
	current, err := w.Load(name)
	step := Step{Path: name, From: current, To: current}
	if err == nil && history[0].startsFrom(current) {
		return step
	}
	for _, change := range slices.Backward(history) {
		earlier, ok := change.reverse(step.To)
		if !ok || err != nil {
			return Step{Path: name, Refusal: cmp.Or(change.Lost, editedSince)}
		}
		step.To, step.Doubt = earlier, cmp.Or(step.Doubt, change.Doubt)
	}
	return step
}

// Size is about how many bytes the changes take in a log.
func Size(changes ...Change) (size int) {
	for _, change := range changes {
		size += len(change.Hunks)
		for _, splice := range change.Splices {
			size += len(splice.Old)*4/3 + 40
		}
	}
	return size
}

// maxShownDiff is the longest diff that is kept of a file that no agent wrote by hand.
const maxShownDiff = 64 << 10

// Fit returns changes that were made together, cut down to take at most room bytes. Those that do not fit are Lost.
func Fit(changes []Change, room int) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		change := &changes[i]
		if len(change.Hunks) > maxShownDiff || Size(*change) > room {
			change.Hunks = ""
		}
		if Size(*change) > max(room, 0) {
			change.Splices, change.Lost = nil, "The room for undo was used up, so its earlier content was not kept."
		}
		room -= Size(*change)
	}
	// A new file may be all that is left of one that is gone for good, as after mv or gzip.
	if slices.ContainsFunc(changes, func(c Change) bool { return c.Deleted && c.Lost != "" }) {
		loseCreated(changes, "It may hold what is left of a deleted file that cannot be brought back.")
	}
	return changes
}

func loseCreated(changes []Change, reason string) {
	for i, change := range changes {
		if change.Created {
			changes[i].Lost = cmp.Or(change.Lost, reason)
		}
	}
}
