package shell

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/tooltest"
)

// keeper holds one process. Its user clicks at once or never.
type keeper struct {
	t      *testing.T
	clicks bool
	kept   tool.Process
}

func (k *keeper) Offer() (<-chan struct{}, func()) {
	asked := make(chan struct{})
	if k.clicks {
		close(asked)
	}
	return asked, func() {}
}

func (k *keeper) MakeRoom() error { return nil }

func (k *keeper) Keep(process tool.Process) {
	k.kept = process
	k.t.Cleanup(func() { process.Stop() })
}

func newKeepingBench(t *testing.T, mode policy.Mode) (bench, *keeper) {
	t.Parallel()
	const server = `const server = require("http").createServer((_, reply) => { console.log("a request"); reply.end("hello") });
		server.listen(0, "127.0.0.1", () => console.log("Listening on http://127.0.0.1:" + server.address().port));`
	b, k := newBench(t, mode, tooltest.Files{"server.js": server}), &keeper{t: t}
	b.Env.Keeper = k
	return b, k
}

func requireServed(t *testing.T, address string) {
	response, err := http.Get(address)
	require.NoError(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	require.Equal(t, "hello", string(body))
}

func TestAServerTakesOneClickAndIsThenReachableUntilItIsStopped(t *testing.T) {
	b, k := newKeepingBench(t, policy.Auto)
	first := b.unasked("node server.js")
	require.NotNil(t, first.Rerun, first.Text)
	assert.Nil(t, k.kept)
	assert.Subset(t, tooltest.Kinds(*first.Rerun), []policy.Kind{policy.NetworkCommand, policy.LastingCommand})

	result := b.Run(*first.Rerun)
	assert.Equal(t, "left running", result.Summary)
	assert.Contains(t, result.Text, "It serves at "+k.kept.Address())
	requireServed(t, k.kept.Address())
	for range k.kept.Changed() {
		if strings.Contains(k.kept.Output(), "a request") {
			break
		}
	}
	assert.Equal(t, "stopped", k.kept.Stop())
	assert.Contains(t, k.kept.Output(), "a request")
}

func TestAModelLeavesAServerRunningWithBackgroundOrAnAmpersand(t *testing.T) {
	b, k := newKeepingBench(t, policy.Auto)
	for _, args := range []tooltest.Args{{"command": "node server.js", "background": true}, {"command": "nohup node server.js &"}} {
		plan := b.Plan(b.bash, args)
		assert.Equal(t, policy.NeedsApproval, b.Verdict(plan))
		assert.Equal(t, "left running", b.Run(plan).Summary)
		requireServed(t, k.kept.Address())
	}
	assert.Equal(t, "exit 3", b.Call(b.bash, tooltest.Args{"command": "exit 3", "background": true}).Summary)
}

func TestAWatcherThatOnlyReadsIsLeftRunningUnasked(t *testing.T) {
	b, k := newKeepingBench(t, policy.Ask)
	assert.Contains(t, b.succeeds("echo 'Watching for file changes.'; sleep 600"), "It is still running")
	assert.Empty(t, k.kept.Address())
}

func TestATestThatStartsAServerIsWaitedFor(t *testing.T) {
	b, k := newKeepingBench(t, policy.Auto)
	b.Write(tooltest.Files{"test.sh": "echo 'Listening on port 3000'; sleep 2.5; echo passed"})
	assert.Contains(t, b.succeeds("sh test.sh"), "passed")
	assert.Nil(t, k.kept)
}

func TestWhatTheUserAddsWhileACommandLastsIsNotSetAside(t *testing.T) {
	b, k := newKeepingBench(t, policy.Auto)
	k.clicks = true
	assert.NotEmpty(t, b.unasked("sh -c 'sleep 600'").Uncovered)
	b.Write(tooltest.Files{".drover/agents/mine.md": ""})
	k.kept.Stop()
	assert.FileExists(t, b.Path(".drover/agents/mine.md"))
}
