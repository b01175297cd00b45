//go:build unix

package mcp

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	processes "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"

	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// TestMain is also the server that misbehaving starts.
func TestMain(m *testing.M) {
	if habit := os.Getenv("HABIT"); habit != "" {
		misbehave(habit)
		return
	}
	m.Run()
}

func misbehave(habit string) {
	s := mcptest.Notes()
	add := func(name string, answer func() string) {
		mcptest.Add(s, name, "", `{"type":"object"}`, func(context.Context, protocol.CallToolRequest) string { return answer() })
	}
	mcptest.Add(s, "open", "", `{"type":"object","properties":{"path":{"type":"string"}}}`, nil)
	add("pid", func() string { return strconv.Itoa(os.Getpid()) })
	add("place", func() string { dir, _ := os.Getwd(); return dir + "\n" + strings.Join(os.Environ(), "\n") })
	add("hang", func() string { time.Sleep(time.Hour); return "" })
	add("crash", func() string { fmt.Fprintln(os.Stderr, "bad token", os.Getenv("TOKEN")); os.Exit(3); return "" })
	add("spawn", func() string {
		child := exec.Command("sleep", "3600")
		_ = child.Start()
		return strconv.Itoa(child.Process.Pid)
	})
	switch habit {
	case "noisy":
		fmt.Println("Listening…\n" + `{"level":"info"}`)
		fmt.Fprint(os.Stderr, strings.Repeat("a line of its own log\n", 10_000))
	case "silent":
		time.Sleep(time.Hour)
	case "stubborn":
		defer time.Sleep(time.Hour)
	}
	_ = server.ServeStdio(s)
}

func misbehaving(habit string) mcpconfig.Entry {
	program, _ := os.Executable()
	return mcpconfig.Entry{Command: program, Env: map[string]string{"HABIT": habit, "GORACE": "atexit_sleep_ms=0"}}
}

type entries = map[string]mcpconfig.Entry

// rig is a manager with a home and a workspace of its own.
type rig struct {
	testing.TB
	*Manager
	user string
	env  tool.Env
}

func newRig(t testing.TB, options Options, servers entries) *rig {
	keyring.MockInit()
	user, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", user)
	options.Home, options.Changed = filepath.Join(user, ".drover"), func() {}
	r := &rig{TB: t, Manager: New(options), user: user}
	t.Cleanup(func() { r.Close() })
	r.write(".drover/mcp.json", mcptest.File(servers))
	r.write("project/notes.txt", "colour: red\n")
	folder, err := workspace.Open(filepath.Join(user, "project"))
	require.NoError(t, err)
	r.env = tool.Env{Workspace: folder, Project: folder.Root(), Mode: policy.Ask, Environ: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + user}}
	return r
}

func (r *rig) write(name, text string) {
	path := filepath.Join(r.user, name)
	require.NoError(r, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r, os.WriteFile(path, []byte(text), 0o755))
}

func (r *rig) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.user, name))
	require.NoError(r, err)
	return string(text)
}

// tools is what a run would get, and what it would be told.
func (r *rig) tools() (all []tool.Served, problems []string) {
	servers, problems := r.For(r.env, mcpconfig.Global())
	for _, s := range servers {
		tools, known := s.Remembered()
		if !known {
			var err error
			if tools, err = s.Discover(r.Context()); err != nil {
				problems = append(problems, err.Error())
			}
		}
		all = append(all, tools...)
	}
	return all, problems
}

func (r *rig) tool(name string) tool.Served {
	tools, problems := r.tools()
	at := slices.IndexFunc(tools, func(t tool.Served) bool { return t.Spec().Name == mcpconfig.Prefix+name })
	require.GreaterOrEqual(r, at, 0, "%s is not offered: %v", name, problems)
	return tools[at]
}

func (r *rig) try(name, args string) (tool.Result, error) {
	plan, err := r.tool(name).Plan(r.Context(), r.env, []byte(args))
	if err != nil {
		return tool.Result{}, err
	}
	return plan.Run(r.Context(), func(string) {})
}

func (r *rig) call(name, args string) string {
	result, err := r.try(name, args)
	require.NoError(r, err)
	return result.Text
}

func (r *rig) scope() Scope {
	return Scope{Workspace: r.env.Project, Approved: func(policy.Effect) bool { return false }}
}

func (r *rig) listed() ListedServer { return r.List(r.scope()).Servers[0] }

func (r *rig) found() Found {
	found, _ := r.Find(r.scope(), r.listed().ID)
	return found
}

func (r *rig) awaitEnd(pid string) {
	number, err := strconv.ParseInt(pid, 10, 32)
	require.NoError(r, err)
	require.Eventually(r, func() bool {
		status, err := (&processes.Process{Pid: int32(number)}).Status()
		return err != nil || slices.Contains(status, processes.Zombie)
	}, time.Minute, 5*time.Millisecond)
}
