//go:build unix

package workspace_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

// undo takes every step that is not refused, and returns the reasons for the others.
func undo(b *tooltest.Bench, changes ...workspace.Change) map[string]string {
	refused := map[string]string{}
	for _, step := range b.Env.Workspace.Take(b.Env.Workspace.PlanUndo(changes)) {
		if step.Refusal != "" {
			refused[step.Path] = step.Refusal
		}
	}
	return refused
}

func TestUndoLeavesEveryFileThatSomebodyHasEditedSince(t *testing.T) {
	b := tooltest.New(t, files{"twice": "3", "deep/er/new": "1", "later": "user's", "between": "3", "already": "1", "back": "user's"})
	refused := undo(b,
		change("twice", "1", "2"), change("deep/er/new", "", "1"), change("twice", "2", "3"), change("later", "1", "2"),
		change("between", "1", "2"), change("between", "user's", "3"), change("already", "1", "2"), change("removed", "1", "2"),
		workspace.Between("back", workspace.File{Exists: true, Content: []byte("1")}, workspace.File{}))
	const since = "It has been edited since."
	assert.Equal(t, map[string]string{"between": since, "later": since, "removed": since, "back": since}, refused)
	assert.NoDirExists(t, b.Path("deep"))
	for name, want := range (files{"twice": "1", "later": "user's", "between": "3", "already": "1", "back": "user's"}) {
		assert.Equal(t, want, b.Content(name), name)
	}
}

func TestAnEditAfterThePreviewIsNotOverwritten(t *testing.T) {
	b := tooltest.New(t, files{"f": "2"})
	steps := b.Env.Workspace.PlanUndo([]workspace.Change{change("f", "1", "2")})
	b.Write(files{"f": "user's"})
	assert.NotEmpty(t, b.Env.Workspace.Take(steps)[0].Refusal)
	assert.Equal(t, "user's", b.Content("f"))
}

func TestUndoNeverWritesThroughAFolderThatBecameASymlink(t *testing.T) {
	b := tooltest.New(t, files{"elsewhere/keep": ""})
	require.NoError(t, os.Symlink("elsewhere", b.Path("docs")))
	assert.Len(t, undo(b, workspace.Between("docs/f", workspace.File{Exists: true, Content: []byte("1")}, workspace.File{})), 1)
	assert.NoFileExists(t, b.Path("elsewhere/f"))
}

func TestChangesBeyondTheRoomAreMarkedAndNotStored(t *testing.T) {
	gone := func(name string) workspace.Change {
		return workspace.Between(name, workspace.File{Exists: true, Content: bytes.Repeat([]byte("line\n"), 1000)}, workspace.File{})
	}
	fitted := workspace.Fit([]workspace.Change{gone("a"), gone("b"), change("both.gz", "", "x")}, 10_000)
	assert.LessOrEqual(t, workspace.Size(fitted...), 10_000)
	b := tooltest.New(t, files{"both.gz": "x"})
	refused := undo(b, fitted...)
	assert.Len(t, b.Content("a"), 5000)
	assert.Contains(t, refused["b"], "room for undo")
	assert.Contains(t, refused["both.gz"], "what is left of a deleted file")
}

func TestAMovedFileThatCannotGoBackIsNotDeletedUnasked(t *testing.T) {
	b := tooltest.New(t, files{"moved": "notes", "notes": "user's", "other": "new"})
	gone := workspace.Between("notes", workspace.File{Exists: true, Content: []byte("notes")}, workspace.File{})
	steps := b.Env.Workspace.PlanUndo([]workspace.Change{gone, change("moved", "", "notes"), change("other", "", "new")})
	assert.Contains(t, steps[0].Doubt, "only copy of notes")
	assert.Empty(t, steps[2].Doubt)
}
