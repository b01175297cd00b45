//go:build unix

package tests

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// deafAgent opens a session, and then neither answers nor leaves.
const deafAgent = `read -r _; echo '{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1}}'
read -r _; echo '{"jsonrpc":"2.0","id":2,"result":{"sessionId":"s"}}'
read -r _; WORKER=$1 sleep 600 &
wait`

func TestAnExternalAgentIsAllowedByNameAndDiesWithTheEngine(t *testing.T) {
	u := newUser(t)
	u.write("project/agent.sh", deafAgent)
	u.write(".drover/agents/deaf.md", "---\ndescription: Waits.\nname: deaf\nexternal_agent: {id: custom, options: {command: sh agent.sh "+u.folder+"}}\n---\nWait.")

	denied := u.run("run", "@deaf go")
	assert.Equal(t, 3, denied.code)
	assert.Contains(t, denied.stderr, "--allow external_agent")

	u.command("run", "--allow", "external_agent", "@deaf go").start()
	require.Eventually(t, func() bool { return len(marked("WORKER="+u.folder)) > 0 }, patience, tick)
	require.NoError(t, syscall.Kill(u.enginePID(), syscall.SIGKILL))
	require.Eventually(t, func() bool { return len(marked("WORKER="+u.folder)) == 0 }, patience, tick)
}
