package engine

import (
	"slices"

	"drover/backend/run"
)

const recoveredNotice = "The model writes its tool calls as text. Drover recovers them, and they need the same approval as any other."

// noteRecovery says once in a run that its calls were recovered from text.
func (r *runner) noteRecovery() error {
	if slices.ContainsFunc(r.run.Rows, func(row run.Row) bool {
		return row.Step != nil && row.Step.Note != nil && row.Step.Note.ForUser == recoveredNotice
	}) {
		return nil
	}
	return r.append(run.Noted{Kind: run.Notice, ForUser: recoveredNotice})
}
