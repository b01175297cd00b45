package sandbox

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

func TestAProgramOpensNoConsoleWindow(t *testing.T) {
	cmd := exec.Command("cmd", "/c", "exit")
	end, err := startTree(cmd, false)
	require.NoError(t, err)
	defer end()
	require.NoError(t, cmd.Wait())
	require.NotZero(t, cmd.SysProcAttr.CreationFlags&windows.CREATE_NO_WINDOW)
}
