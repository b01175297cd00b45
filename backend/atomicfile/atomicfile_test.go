//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPrivateFileGetsPrivateFoldersAndNothingIsLeftBeside(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Write(dir, "sub/f", []byte("a"), 0o600))
	require.NoError(t, Write(dir, "sub/f", []byte("b"), 0o666))
	for name, want := range map[string]fs.FileMode{"sub": 0o700, "sub/f": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode().Perm(), name)
	}
	entries, err := os.ReadDir(filepath.Join(dir, "sub"))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "f"), []byte("old"), 0o444))
	require.ErrorContains(t, Write(dir, "f", []byte("new"), 0o666), "read-only")
	content, err := os.ReadFile(filepath.Join(dir, "f"))
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
}
