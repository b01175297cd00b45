//go:build unix

package tests

import (
	"slices"
	"syscall"
	"testing"

	processes "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
)

func (u *user) scriptServed(name, args string) {
	u.ollama.Queue(ollamatest.Calling(name, args), ollamatest.Saying("That is all."))
}

// marked lists the living processes that have a variable in their environment.
func marked(variable string) []*processes.Process {
	all, _ := processes.Processes()
	return slices.DeleteFunc(all, func(p *processes.Process) bool {
		environ, _ := p.Environ()
		return !slices.Contains(environ, variable)
	})
}

func TestARealServerIsAllowedByNameKeepsItsSecretAndDiesWithTheEngine(t *testing.T) {
	u := newUser(t)
	entry := mcptest.Node(t, "everything")
	entry.Env["OWNER"], entry.Env["TOKEN"] = u.folder, "${MY_TOKEN}"
	u.setenv("MY_TOKEN", "hunter22")
	u.write(".drover/mcp.json", mcptest.File(map[string]mcpconfig.Entry{"all": entry}))

	u.scriptServed("mcp__all__get-env", "{}")
	denied := u.run("run", "@general-purpose go")
	assert.Equal(t, 3, denied.code)
	assert.Contains(t, denied.stderr, "--allow mcp__all__get-env")
	assert.Contains(t, denied.stderr, "⚙ [general-purpose] all › get-env")

	u.ollama.Queue(ollamatest.Calling("mcp__all__get-env", "{}"))
	gate := u.held("That is all.")
	u.command("run", "--allow", "mcp__all__get-env", "@general-purpose go").start()
	await(t, gate)
	assert.Contains(t, u.lastRequest().Last().Content, `"TOKEN": "${MY_TOKEN}"`)
	assert.NotContains(t, u.read(".drover/chats.db"), "hunter22")

	require.NotEmpty(t, marked("OWNER="+u.folder))
	require.NoError(t, syscall.Kill(u.enginePID(), syscall.SIGKILL))
	require.Eventually(t, func() bool { return len(marked("OWNER="+u.folder)) == 0 }, patience, tick)
}

func TestATerminalAsksAboutAProjectsServerAndThenForItsMarks(t *testing.T) {
	u := newUser(t)
	entry := mcptest.Serve(t, mcptest.Notes())
	u.write("project/.drover/mcp.json", mcptest.File(map[string]mcpconfig.Entry{"notes": entry}))
	u.scriptServed("mcp__notes__find_notes", `{"topic":"tax"}`)

	term := u.inTerminal("run", "@general-purpose go")
	term.answer("do not ask again in this project", "y\n")
	term.answer("2 [x] find_notes", "7\n2\n")
	result := term.wait()

	assert.Zero(t, result.code, result.stdout)
	assert.Contains(t, result.stdout, entry.URL)
	assert.Equal(t, `find_notes {"topic":"tax"}`, u.lastRequest().Last().Content)
}
