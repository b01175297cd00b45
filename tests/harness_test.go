//go:build unix

package tests

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/app/api"
	"drover/app/daemon"
	"drover/backend/llm/ollamatest"
)

// patience bounds every wait, so that a hang fails instead of stalling. No test depends on how long something takes.
const (
	patience = time.Minute
	tick     = 10 * time.Millisecond
)

var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "drover-tests"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

// built returns a function that builds the program once.
func built(name, cgo, tags string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		program := filepath.Join(binaries, name)
		build := exec.Command("go", "build", "-tags", tags, "-o", program, "..")
		build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w\n%s", err, output)
		}
		return program, nil
	})
}

var headless = built("headless", "0", "")

const jwtSource = "import hmac\n\ndef verify(token):\n    return hmac.compare_digest(token, SECRET)\n"

// user is someone with a home, a small project and a scripted Ollama of their own.
type user struct {
	t                     *testing.T
	program               string
	folder, home, project string
	environ               []string
	ollama                *ollamatest.Server
}

func newUser(t *testing.T) *user {
	t.Helper()
	return newUserOf(t, ollamatest.Options{})
}

func newUserOf(t *testing.T, options ollamatest.Options) *user {
	t.Helper()
	program, err := headless()
	require.NoError(t, err)
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	u := &user{
		t: t, program: program, folder: folder, ollama: ollamatest.Start(t, options),
		home: filepath.Join(folder, ".drover"), project: filepath.Join(folder, "project"),
	}
	u.environ = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "OLLAMA_HOST=" + u.ollama.URL, "TERM=xterm", "LANG=C.UTF-8"}
	u.write("project/auth/jwt.py", jwtSource)
	u.write("project/notes.txt", "colour: red\n")
	t.Cleanup(func() { assert.Zero(t, u.run("quit").code) })
	return u
}

func (u *user) setenv(name, value string) { u.environ = append(u.environ, name+"="+value) }

// write and read take paths inside the user's home folder.
func (u *user) write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.folder, name)
	require.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o644))
}

func (u *user) read(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(u.folder, name))
	require.NoError(u.t, err)
	return string(content)
}

// brokenOllama is an address that hangs up. Being taken, it is never one that Drover would start a real Ollama on.
func (u *user) brokenOllama() string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	u.t.Cleanup(server.Close)
	return server.URL
}

// engine describes the running engine without starting one.
func (u *user) engine() (info api.EngineInfo, running bool) {
	connection, err := daemon.Endpoint{Home: u.home}.Dial(context.Background())
	if err != nil {
		return info, false
	}
	defer connection.Close()
	fmt.Fprint(connection, "GET /api/engine HTTP/1.0\r\n\r\n")
	response, _ := io.ReadAll(connection) // an engine that is leaving does not count as running
	_, body, _ := bytes.Cut(response, []byte("\r\n\r\n"))
	err = json.Unmarshal(body, &info)
	return info, err == nil
}

func (u *user) enginePID() int {
	u.t.Helper()
	info, running := u.engine()
	require.True(u.t, running, "no engine is running")
	return info.PID
}

func (u *user) awaitNoEngine() {
	u.t.Helper()
	require.Eventually(u.t, daemon.Endpoint{Home: u.home}.Vacant, patience, tick)
}

// output collects what a process writes, and can be read meanwhile.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr output
}

type outcome struct {
	code           int
	stdout, stderr string
}

// command prepares drover in the project, with no terminal.
func (u *user) command(args ...string) *process {
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	u.t.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, u.program, args...), t: u.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = u.project, u.environ, &p.stdout, &p.stderr
	p.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return p
}

func (u *user) run(args ...string) outcome { return u.command(args...).start().wait() }

func (p *process) start() *process {
	p.t.Helper()
	require.NoError(p.t, p.Start())
	p.t.Cleanup(func() {
		if p.ProcessState == nil {
			_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) // it may have ended by itself
			p.wait()
		}
	})
	return p
}

func (p *process) wait() outcome {
	_ = p.Wait() // the exit code says it all
	return outcome{p.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

func (p *process) await(stream *output, text string) {
	p.t.Helper()
	require.EventuallyWithT(p.t, func(t *assert.CollectT) {
		assert.Contains(t, stream.String(), text, "stderr: %s", &p.stderr)
	}, patience, tick)
}

// terminal is drover on a terminal, where stdout holds all that is shown.
type terminal struct {
	*process
	keys   *os.File
	closed chan struct{}
}

func (u *user) inTerminal(args ...string) *terminal {
	u.t.Helper()
	p := u.command(args...)
	p.Stdout, p.Stderr = nil, nil
	keys, err := pty.StartWithSize(p.Cmd, &pty.Winsize{Rows: 40, Cols: 120})
	require.NoError(u.t, err)
	u.t.Cleanup(func() { keys.Close() })
	term := &terminal{p, keys, make(chan struct{})}
	go func() {
		defer close(term.closed)
		_, _ = io.Copy(&p.stdout, keys) // a terminal ends with an error
	}()
	return term
}

// answer waits for a text to be shown, and then types.
func (t *terminal) answer(shown, typed string) {
	t.t.Helper()
	t.await(&t.stdout, shown)
	_, err := t.keys.WriteString(typed)
	require.NoError(t.t, err)
}

func (t *terminal) wait() outcome {
	<-t.closed
	return t.process.wait()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func await(t *testing.T, gate *ollamatest.Gate) {
	t.Helper()
	select {
	case <-gate.Reached():
	case <-time.After(patience):
		require.Fail(t, "the model was never asked")
	}
}

// held queues a reply that does not begin until its gate is released.
func (u *user) held(content string) *ollamatest.Gate {
	gate := ollamatest.NewGate()
	u.ollama.Queue(ollamatest.Reply{Content: content, Gate: gate})
	return gate
}

// scriptDelegation has the lead hand a question to the explorer, which reads a file and reports.
func (u *user) scriptDelegation(report ollamatest.Reply) {
	u.ollama.Queue(
		ollamatest.Calling("task", `{"subagent_type":"explorer","prompt":"Find the guard.","description":"Find the guard"}`),
		ollamatest.Calling("read", `{"path":"auth/jwt.py"}`),
		report,
	)
	u.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return ollamatest.Saying("That is all.") })
}

const editRequest = "Change red to blue in notes.txt yourself"

func (u *user) scriptEdit() {
	u.ollama.Queue(ollamatest.Calling("edit", `{"path":"notes.txt","old":"red","new":"blue"}`), ollamatest.Saying("I tried."))
}
