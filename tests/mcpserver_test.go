//go:build unix

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

// sdkClient drives drover mcp with the official TypeScript SDK, and prints what each step gave.
const sdkClient = `
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [drover, cwd] = process.argv.slice(1);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: drover, args: ["mcp"], cwd, env: process.env }));
const call = async (name, args, options) => {
  const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
  return (isError ? "error: " : "") + content[0].text;
};
const jobIn = (text) => /bg-\w+/.exec(text)?.[0];
const seen = { tools: JSON.stringify(await client.listTools()) };

let approved;
seen.edit = await call("task", { subagent_type: "implementer", prompt: "Change red to blue in notes.txt" }, {
  onprogress({ message }) {
    if (jobIn(message)) approved ??= execFileSync(drover, ["jobs", "approve", jobIn(message)], { stdio: "pipe" });
  },
});

const giveUp = new AbortController();
await call("task", { subagent_type: "summarizer", prompt: "hang" }, { signal: giveUp.signal, onprogress: () => giveUp.abort() }).catch(() => {});
const hanging = (await call("list_jobs", {})).split("\n").find((line) => line.endsWith("hang"));
seen.cancelled = await call("get_job", { job: jobIn(hanging), wait: true });

const started = await call("run_workflow", { name: "echo", inputs: { count: 3 }, run_in_background: true });
seen.workflow = await call("get_job", { job: jobIn(started), wait: true });
seen.unknown = await call("task", { subagent_type: "nobody", prompt: "hello" });
console.log(JSON.stringify(seen));
await client.close();
`

func TestTheOfficialClientHandsWorkToDroverOverMCP(t *testing.T) {
	tools := os.Getenv("DROVER_TOOLS")
	if tools == "" {
		t.Skip("The SDK is installed by make test.")
	}
	u := newUser(t)
	u.write("project/.drover/workflows/echo.yaml", "name: echo\ninputs: [count]\nsteps:\n  - {id: a, subagent: summarizer, prompt: 'say {{inputs.count}}'}\n")
	u.scriptEdit()
	u.ollama.Respond(func(request ollamatest.Request) ollamatest.Reply {
		if request.Last().Content == "hang" {
			return ollamatest.Reply{Gate: ollamatest.NewGate()}
		}
		return ollamatest.Saying(strings.ToUpper(request.Last().Content))
	})
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e", sdkClient, u.program, u.project)
	node.Dir, node.Env, node.Stderr = filepath.Join(tools, "mcp"), u.environ, os.Stderr

	printed, err := node.Output()

	require.NoError(t, err)
	seen := decode[map[string]string](t, string(printed))
	assert.Contains(t, seen["tools"], "- explorer: ")
	assert.Contains(t, seen["tools"], "echo(count)")
	assert.Regexp(t, `^\[implementer completed.*changed notes.txt\]\n\nI tried.$`, seen["edit"])
	assert.Contains(t, seen["cancelled"], "error: [summarizer stopped")
	assert.True(t, strings.HasSuffix(seen["workflow"], "SAY 3"), seen["workflow"])
	assert.Contains(t, seen["unknown"], `error: There is no agent named "nobody"`)
	for _, request := range u.ollama.Requests() {
		assert.False(t, request.Mentions("task-notification"), "the lead was asked for a briefing")
	}
}
