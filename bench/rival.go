package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/route"
)

//go:embed rivals/deepagents_main.py
var deepagentsMain string

// Inside its sandbox a rival has these paths, and a loopback on which this address leads to Ollama and to nothing else.
const (
	rivalHome    = "/home/rival"
	rivalProject = "/project"
	rivalOllama  = "http://127.0.0.1:11434"
)

// rival is pi or deepagents, as installed by bench/rivals/install.sh, with the same subagents as Drover has.
type rival struct {
	name, installed, scratch, model string
	// last is the relay of the latest task.
	last *relay
}

func (r *rival) solve(ctx context.Context, t task, dir string, activity io.Writer) (outcome, error) {
	home := dir + "-home"
	agents := agent.Load(home, dir, config.Settings{}).Agents
	files, command := r.pi(agents)
	if r.name == "deepagents" {
		files, command = r.deepagents(agents)
	}
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return outcome{}, err
		}
	}
	socket := filepath.Join(r.scratch, "ollama.socket")
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	relay, err := startRelay(socket, agents, activity, giveUp)
	if err != nil {
		return outcome{}, err
	}
	r.last = relay
	process := r.confined(ctx, home, dir, socket, append(command, t.Prompt))
	answer, err := process.Output()
	result := relay.close()
	result.Answer, result.Status = string(answer), "completed"
	if err != nil {
		result.Status = "failed"
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			fmt.Fprintf(activity, "%s\n%s", exit, exit.Stderr)
		}
	}
	return result, nil
}

// settle leaves the rival's own prefix in Ollama's cache, as a run that ended by itself would.
func (r *rival) settle(ctx context.Context) error { return r.last.repeatFirst(ctx) }

func (r *rival) confined(ctx context.Context, home, dir, socket string, command []string) *exec.Cmd {
	args := []string{"--unshare-all", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", rivalProject}
	for _, path := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", r.installed} {
		args = append(args, "--ro-bind-try", path, path)
	}
	args = append(args, "--bind", home, rivalHome, "--bind", dir, rivalProject, "--bind", socket, "/ollama.socket",
		"sh", "-c", `socat TCP-LISTEN:11434,bind=127.0.0.1,fork UNIX:/ollama.socket & exec "$@"`, "sh")
	process := exec.CommandContext(ctx, "bwrap", append(args, command...)...)
	process.Env = []string{
		"HOME=" + rivalHome, "PATH=" + filepath.Join(r.installed, "tools/bin") + ":/usr/bin:/bin",
		"PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1", "LANGSMITH_TRACING=false",
	}
	return process
}

func (r *rival) pi(agents []agent.Definition) (files map[string]string, command []string) {
	files = map[string]string{
		".pi/agent/settings.json": fmt.Sprintf(`{"defaultProvider":"ollama","defaultModel":%q,"compaction":{"reserveTokens":%d,"keepRecentTokens":%[2]d}}`,
			r.model, replyCap*2),
		".pi/agent/models.json": fmt.Sprintf(`{"providers":{"ollama":{"baseUrl":%q,"api":"openai-completions","apiKey":"none",`+
			`"models":[{"id":%q,"contextWindow":%d,"maxTokens":%d}]}}}`, rivalOllama+"/v1", r.model, window, replyCap),
	}
	for _, a := range agents {
		tools := strings.NewReplacer("glob", "find", ", current_time", "").Replace(strings.Join(a.Tools, ", "))
		files[".pi/agent/agents/"+a.Name+".md"] = fmt.Sprintf("---\nname: %s\ndescription: %q\ntools: %s\n---\n%s\n", a.Name, a.Description, tools, a.Instructions)
	}
	pi := filepath.Join(r.installed, "pi/node_modules/@mariozechner/pi-coding-agent")
	return files, []string{"node", pi + "/dist/cli.js", "-e", pi + "/examples/extensions/subagent/index.ts", "-p"}
}

func (r *rival) deepagents(agents []agent.Definition) (files map[string]string, command []string) {
	var subagents []map[string]any
	for _, a := range agents {
		subagents = append(subagents, map[string]any{"name": a.Name, "description": a.Description, "system_prompt": a.Instructions, "writes": route.CanEdit(a.Tools)})
	}
	encoded, _ := json.Marshal(subagents) // strings and booleans always encode
	return map[string]string{"main.py": deepagentsMain, "agents.json": string(encoded)},
		[]string{"python", rivalHome + "/main.py", rivalOllama, r.model, rivalHome + "/agents.json"}
}
