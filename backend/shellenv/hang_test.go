//go:build unix

package shellenv

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestALoginShellThatHangsIsGivenUpOn(t *testing.T) {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".profile"), []byte("sleep 3600\n"), 0o600))
	_, err := readLogin([]string{"HOME=" + home, "SHELL=/bin/sh"})
	require.ErrorContains(t, err, "did not print its environment")
}
