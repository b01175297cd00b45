//go:build unix

package tests

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

func TestAWorktreeIsReadAppliedAndUndoneFromTheTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("project/limit.py", "LIMIT = 20\n")
	commit := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start")
	commit.Dir = u.project
	require.NoError(t, commit.Run())
	u.ollama.Queue(ollamatest.Calling("edit", `{"path":"limit.py","old":"20","new":"30"}`), ollamatest.Saying("Raised."))

	ran := u.run("run", "--mode", "auto", "@implementer raise the limit in an isolated worktree")
	require.Zero(t, ran.code, ran.stderr)
	chat, discard := chatOf(t, ran), advice(t, ran)
	assert.Contains(t, ran.stderr, "drover chats apply "+chat+" "+discard[3])
	assert.Contains(t, u.run("chats", "changes", chat, discard[3], "--diff").stdout, "-LIMIT = 20\n+LIMIT = 30\n")

	u.write("project/limit.py", "LIMIT = 25\n")
	refused := u.run("chats", "apply", chat)
	assert.Equal(t, 3, refused.code)
	assert.Contains(t, refused.stderr, "--all")
	assert.Equal(t, "LIMIT = 25\n", u.read("project/limit.py"))

	assert.Zero(t, u.run("chats", "apply", chat, "--all").code)
	assert.Equal(t, []string{"<<<<<<< yours", "LIMIT = 25", "=======", "LIMIT = 30", ">>>>>>> worktree", ""}, strings.Split(u.read("project/limit.py"), "\n"))
	assert.Contains(t, u.run(discard...).stderr, "has no worktree")

	assert.Contains(t, u.run("chats", "undo", chat, "--dry-run").stdout, "ready")
	assert.Zero(t, u.run("chats", "undo", chat).code)
	assert.Equal(t, "LIMIT = 25\n", u.read("project/limit.py"))
	assert.Contains(t, u.run("chats", "undo", chat, "nonsense").stderr, `no turn "nonsense"`)
}
