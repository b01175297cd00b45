package program

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAProgramIsFoundOnItsOwnPathAndOnWindowsThroughItsShim(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "Program Files")
	require.NoError(t, os.Mkdir(folder, 0o755))
	for _, name := range []string{"npx", "npx.cmd"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o755))
	}
	environ := []string{"PATH=.:" + folder, "COMSPEC=cmd.exe"}

	line, err := commandLine("npx", []string{"-y"}, "", environ, false)
	require.NoError(t, err)
	assert.Equal(t, []string{folder + "/npx", "-y"}, line)
	line, err = commandLine("npx", []string{"-y"}, "", environ, true)
	require.NoError(t, err)
	assert.Equal(t, []string{"cmd.exe", "/d", "/c", "call", folder + "/npx.cmd", "-y"}, line)
	_, err = commandLine("npx", []string{"a&b"}, "", environ, true)
	assert.ErrorContains(t, err, "would misread")
}
