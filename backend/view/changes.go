package view

import (
	"cmp"

	"drover/backend/workspace"
)

// The states of a run's changes.
const (
	Changed   = "changed"
	Undone    = "undone"
	Waiting   = "waiting"
	Applied   = "applied"
	Discarded = "discarded"
)

// ChangeStatus is the little of a chat's changes that the transcript needs.
type ChangeStatus struct {
	Revision int               `json:"revision" doc:"Differs whenever the list of changes may."`
	Runs     map[string]string `json:"runs,omitempty" doc:"By run: changed, undone, waiting, applied or discarded."`
}

// TurnChanges is what one message led to.
type TurnChanges struct {
	Turn  string       `json:"turn,omitempty" doc:"The message's id. Absent for worktrees whose turn was replaced."`
	Title string       `json:"title"`
	Runs  []RunChanges `json:"runs"`
}

// RunChanges is what one run changed, either in the user's folder or in its worktree.
type RunChanges struct {
	Run       string       `json:"run"`
	Agent     string       `json:"agent"`
	Color     string       `json:"color,omitempty"`
	Title     string       `json:"title,omitempty"`
	State     string       `json:"state" enum:"changed,undone,waiting,applied,discarded"`
	Working   bool         `json:"working,omitempty" doc:"More may follow, so nothing can be undone or applied yet."`
	Worktree  string       `json:"worktree,omitempty" doc:"Where the waiting changes are."`
	Problem   string       `json:"problem,omitempty" doc:"Why the worktree cannot be read."`
	Files     []FileChange `json:"files"`
	Uncovered []Uncovered  `json:"uncovered,omitempty"`
}

// FileChange is all that a run did to one file.
type FileChange struct {
	Path    string `json:"path" doc:"Relative to the chat's workspace, or absolute outside it."`
	Kind    string `json:"kind" enum:"created,edited,deleted"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Undone  bool   `json:"undone,omitempty"`
	Note    string `json:"note,omitempty" doc:"Why it cannot be undone, or may not be this run's doing."`
	Diff    string `json:"diff,omitempty" doc:"Given on request. A binary or very large change has none."`
}

// Uncovered is a call that may have changed more than is listed.
type Uncovered struct {
	Call   string `json:"call" doc:"The command, or the tool's name."`
	Reason string `json:"reason"`
}

// The verdicts on a file.
const (
	Ready    = "ready"
	Optional = "optional"
	Refused  = "refused"
	Done     = "done"
)

// Outcome is what an undo or an apply did, or in a preview would do.
type Outcome struct {
	Files     []FileOutcome `json:"files"`
	Uncovered []Uncovered   `json:"uncovered,omitempty"`
}

// FileOutcome is one file of an Outcome.
type FileOutcome struct {
	Path    string `json:"path"`
	Action  string `json:"action" enum:"write,create,delete,none"`
	Verdict string `json:"verdict" enum:"ready,optional,refused,done" doc:"An optional file is taken only if it is asked for."`
	Reason  string `json:"reason,omitempty"`
}

// OfChanges sums up one file's changes, oldest first.
func OfChanges(path string, history ...workspace.Change) FileChange {
	file := FileChange{Path: path, Kind: "edited"}
	if history[len(history)-1].Deleted {
		file.Kind = "deleted"
	} else if history[0].Created {
		file.Kind = "created"
	}
	for _, change := range history {
		added, removed := change.Lines()
		file.Added, file.Removed, file.Diff = file.Added+added, file.Removed+removed, file.Diff+change.Diff()
		file.Note = cmp.Or(change.Lost, file.Note, change.Doubt)
	}
	return file
}

// OfStep projects a step that has not been taken.
func OfStep(path string, step workspace.Step) FileOutcome {
	file := FileOutcome{Path: path, Action: "write", Verdict: Ready, Reason: cmp.Or(step.Refusal, step.Doubt)}
	switch {
	case step.Refusal != "" || step.IsIdle():
		file.Action = "none"
	case !step.To.Exists:
		file.Action = "delete"
	case !step.From.Exists:
		file.Action = "create"
	}
	if step.Refusal != "" {
		file.Verdict = Refused
	} else if step.Doubt != "" {
		file.Verdict = Optional
	}
	return file
}
