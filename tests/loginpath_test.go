//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

func TestStartedWithADesktopsBarePathServersAndCommandsGetTheLoginShells(t *testing.T) {
	u := newUser(t)
	u.setenv("PATH", "/usr/bin:/bin")
	u.setenv("SHELL", "/bin/sh")
	u.write(".profile", `export PATH="$HOME/my tools:$PATH"`)
	// As npx needs node, the launcher needs the PATH too.
	for name, script := range map[string]string{"launcher": "#!/usr/bin/env runtime\n", "runtime": "#!/bin/sh\necho The runtime was found. >&2\n"} {
		u.write("my tools/"+name, script)
		require.NoError(t, os.Chmod(filepath.Join(u.folder, "my tools", name), 0o755))
	}
	u.write(".drover/mcp.json", `{"mcpServers": {"s": {"command": "launcher"}}}`)
	u.ollama.Queue(ollamatest.Calling("bash", `{"command":"printenv PATH"}`), ollamatest.Saying("Done."))

	result := u.run("run", "--allow", "bash", "@general-purpose go")

	assert.Contains(t, result.stderr, "The runtime was found.")
	assert.Contains(t, u.lastRequest().Last().Content, "my tools")
}
