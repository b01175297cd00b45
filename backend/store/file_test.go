package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/run"
)

func storeWithChat(t *testing.T) *File {
	t.Helper()
	file, err := Open(filepath.Join(t.TempDir(), "chats.db"))
	require.NoError(t, err)
	require.NoError(t, file.Append(run.Head{ID: "c"}, []Record{{"c", run.Event{Seq: 1, Body: run.Asked{Text: "xyzzy"}}}}))
	return file
}

func TestAnAppendIsAllOrNothing(t *testing.T) {
	file := storeWithChat(t)
	defer file.Close()
	unwritable := run.Replied{Calls: []run.Call{{Args: []byte("{")}}}

	err := file.Append(run.Head{ID: "c"}, []Record{{"child", run.Event{Seq: 1, Body: run.Opened{}}}, {"c", run.Event{Seq: 2, Body: unwritable}}})

	require.Error(t, err)
	logs, err := file.Load("c")
	require.NoError(t, err)
	assert.Equal(t, map[string][]run.Event{"c": {{Seq: 1, Body: run.Asked{Text: "xyzzy"}}}}, logs)
}

func TestADeletionCutShortIsFinishedAtTheNextStart(t *testing.T) {
	file := storeWithChat(t)
	require.NoError(t, os.MkdirAll(filepath.Join(file.path+".compacting", "in the way"), 0o700))
	require.Error(t, file.Delete("c"))
	require.NoError(t, file.Close())
	require.NoError(t, os.RemoveAll(file.path+".compacting"))

	file, err := Open(file.path)

	require.NoError(t, err)
	require.NoError(t, file.Close())
	content, err := os.ReadFile(file.path)
	require.NoError(t, err)
	assert.NotContains(t, string(content), "xyzzy")
}
