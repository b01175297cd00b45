package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/server"
	processes "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"drover/app/api"
	"drover/app/client"
	"drover/app/daemon"
	"drover/backend/llm/ollamatest"
	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
)

// TestMain is also the engine that a client starts and the MCP server that the engine starts, so both run under the race
// detector when the test does.
func TestMain(m *testing.M) {
	switch home := os.Getenv("DROVER_HOME"); {
	case slices.Contains(os.Args, "notes-server"):
		_ = server.ServeStdio(mcptest.Notes())
	case slices.Contains(os.Args, daemon.Subcommand):
		asked := make(chan os.Signal, 1)
		signal.Notify(asked, syscall.SIGUSR1)
		go func() {
			for range asked {
				var stacks strings.Builder
				_ = pprof.Lookup("goroutine").WriteTo(&stacks, 2)
				_ = os.WriteFile(home+".new", []byte(stacks.String()), 0o600)
				_ = os.Rename(home+".new", home+".goroutines")
			}
		}()
		if err := daemon.Run(context.Background(), daemon.Endpoint{Home: home}); err != nil {
			log.Fatal(err)
		}
	default:
		m.Run()
	}
}

// world is an engine with all that can fail around it.
type world struct {
	*testing.T
	user, home, project, temporary string
	pid                            int

	ollama             *ollamatest.Server
	ollamaAt, remoteAt *httptest.Server
	remoteDown, cuts   atomic.Bool
}

func newWorld(t *testing.T, seed uint64) *world {
	user, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	w := &world{T: t, user: user, home: user + "/.drover", project: user + "/project", temporary: user + "/tmp"}
	w.ollama = ollamatest.New(ollamatest.Options{})
	w.ollama.Respond(w.model(rand.New(rand.NewPCG(seed, 0))))
	notes := server.NewStreamableHTTPServer(mcptest.Notes())
	w.ollamaAt = httptest.NewServer(w.ollama)
	w.remoteAt = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		if w.remoteDown.Load() {
			panic(http.ErrAbortHandler)
		}
		notes.ServeHTTP(out, in)
	}))
	for name, value := range map[string]string{
		"HOME": user, "TMPDIR": w.temporary, "OLLAMA_HOST": w.ollamaAt.URL, "SHELL": "/bin/sh",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + user + "/no-bus", "GORACE": "halt_on_error=1 atexit_sleep_ms=0",
	} {
		t.Setenv(name, value)
	}
	program, err := os.Executable()
	require.NoError(t, err)
	for name, text := range map[string]string{
		"tmp/.keep": "", "project/README": "A project.\n",
		".drover/settings.yaml":    "hosts:\n  ollama:\n    slots: 3\n",
		".drover/agents/worker.md": "---\nname: worker\ndescription: Works.\n---\nWork.",
		".drover/mcp.json": mcptest.File(map[string]mcpconfig.Entry{
			"near": {Command: program, Args: []string{"notes-server"}}, "far": {URL: w.remoteAt.URL},
		}),
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(user, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(user, name), []byte(text), 0o600))
	}
	t.Cleanup(func() {
		_, _ = client.New(w.home).Quit(context.Background())
		for _, listening := range []*httptest.Server{w.ollamaAt, w.remoteAt} {
			listening.CloseClientConnections()
			listening.Close()
		}
	})
	w.pid = w.enginePID()
	return w
}

func (w *world) enginePID() int {
	identity, err := client.Get[api.EngineIdentity](w.Context(), client.New(w.home), "/api/engine/identity")
	require.NoError(w, err)
	return identity.PID
}

var (
	chores = []string{"chat", "batch", "file", "tally", "near", "far"}
	chore  = regexp.MustCompile(`chore (\w+) (\w+)`)
)

// model does the latest chore that it was given, in one call, and now and then breaks off.
func (w *world) model(random *rand.Rand) func(ollamatest.Request) ollamatest.Reply {
	var mu sync.Mutex
	return func(request ollamatest.Request) ollamatest.Reply {
		reply := ollamatest.Saying("That one is over now.")
		call := func(name string, args map[string]any) {
			encoded, _ := json.Marshal(args)
			reply = ollamatest.Calling(name, string(encoded))
		}
		if asked := chore.FindAllStringSubmatch(request.Last().Content, -1); request.Last().Role == "user" && asked != nil {
			switch kind, mark := asked[len(asked)-1][1], asked[len(asked)-1][2]; kind {
			case "batch":
				call("task_batch", map[string]any{"run_in_background": mark[len(mark)-1]%2 == 0, "tasks": []map[string]string{
					{"subagent_type": "worker", "prompt": "chore file " + mark}, {"subagent_type": "worker", "prompt": "chore near " + mark},
				}})
			case "file":
				call("write", map[string]any{"path": "out/" + mark, "content": mark})
			case "tally":
				call("bash", map[string]any{"command": fmt.Sprintf("echo %s >> tally", mark)})
			case "near", "far":
				call("mcp__"+kind+"__find_notes", map[string]any{"topic": mark})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		reply.Delay = time.Duration(random.IntN(3)) * time.Millisecond
		if faults := []ollamatest.Fault{ollamatest.CutStream, ollamatest.DroppedConnection, ollamatest.RunnerCrash}; w.cuts.Load() && random.IntN(10) == 0 {
			reply.Fault = faults[random.IntN(len(faults))]
		}
		return reply
	}
}

// troubles each begin with true and end with false.
func (w *world) troubles() []func(on bool) {
	return []func(bool){
		func(on bool) { w.ollama.SetDown(on); w.ollamaAt.CloseClientConnections() },
		func(on bool) { w.remoteDown.Store(on); w.remoteAt.CloseClientConnections() },
		func(bool) {
			for _, p := range w.processes() {
				if line, _ := p.Cmdline(); strings.HasSuffix(line, "notes-server") {
					_ = p.Kill() // it may have ended
				}
			}
		},
		func(on bool) { // Writes past the start of any file fail, as on a full disk.
			limit := map[bool]uint64{true: 8192, false: unix.RLIM_INFINITY}[on]
			_ = unix.Prlimit(w.pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: unix.RLIM_INFINITY}, nil) // a dead engine is noticed later
		},
	}
}

// processes lists the engine and all that it started, by the home that only they have.
func (w *world) processes() []*processes.Process {
	all, _ := processes.Processes()
	return slices.DeleteFunc(all, func(p *processes.Process) bool {
		environ, _ := p.Environ()
		return int(p.Pid) == os.Getpid() || !slices.Contains(environ, "HOME="+w.user)
	})
}

// goroutines returns the stack of each of the engine's.
func (w *world) goroutines() []string {
	_ = os.Remove(w.home + ".goroutines")
	_ = syscall.Kill(w.pid, syscall.SIGUSR1)
	for range 1000 {
		if stacks, err := os.ReadFile(w.home + ".goroutines"); err == nil {
			return strings.Split(string(stacks), "\n\n")
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

func (w *world) openFiles() (names []string) {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", w.pid))
	for _, link := range links {
		name, _ := os.Readlink(link)
		names = append(names, name)
	}
	return names
}
