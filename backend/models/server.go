package models

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"drover/backend/feed"
	"drover/backend/llm/ollama"
	"drover/backend/shellenv"
)

const startPatience = 30 * time.Second

// HostState says whether the host can be used.
type HostState string

// The states of a host. Only one on this machine can be Stopped or NotInstalled.
const (
	Running      HostState = "running"
	Stopped      HostState = "stopped"
	NotInstalled HostState = "not_installed"
	Unreachable  HostState = "unreachable"
)

// ModelHost describes the model server.
type ModelHost struct {
	Name    string    `json:"name"`
	Address string    `json:"address"`
	State   HostState `json:"state" enum:"running,stopped,not_installed,unreachable"`
	Version string    `json:"version,omitempty"`
	Advice  string    `json:"advice,omitempty" doc:"What is wrong and what to do, unless it is running."`
	Remote  bool      `json:"remote,omitempty" doc:"It is on another machine."`
	GPU     int64     `json:"gpu_memory,omitempty" doc:"Bytes, if it is on this machine."`
	System  int64     `json:"system_memory,omitempty" doc:"Bytes, if it is on this machine."`
}

func (m *Manager) status(ctx context.Context, host *ollama.Host) ModelHost {
	m.awaitStart()
	return m.probe(ctx, host)
}

func (m *Manager) awaitStart() {
	m.starting.Lock()
	defer m.starting.Unlock()
}

func (m *Manager) probe(ctx context.Context, host *ollama.Host) ModelHost {
	memory := host.Memory()
	status := ModelHost{Name: host.Name(), Address: host.URL(), Remote: !host.Local(), GPU: memory.GPU, System: memory.System}
	version, err := host.Version(ctx)
	switch {
	case err == nil:
		status.State, status.Version = Running, version
	case !host.Vacant(ctx):
		status.State, status.Advice = Unreachable, err.Error()
	case m.locate() == "":
		status.State, status.Advice = NotInstalled, "Ollama is not installed. Get it from https://ollama.com/download, or give the address of one on another machine in Settings."
	default:
		status.State, status.Advice = Stopped, "Ollama is installed but not running. Start it from the Models page or with `ollama serve`."
	}
	return status
}

// EnsureRunning starts Ollama if it is installed and stopped, and returns once it answers. The server listens on
// loopback only and outlives Drover, since other programs may come to use it. In any other state than running, the
// error is the host's advice.
func (m *Manager) EnsureRunning(ctx context.Context, environ ...string) error {
	host, _, err := m.host(environ)
	if err != nil {
		return err
	}
	if host.Local() {
		m.starting.Lock()
		defer m.starting.Unlock()
	}
	switch status := m.probe(ctx, host); status.State {
	case Running:
		return nil
	case Stopped:
		defer m.feed.Publish(feed.Models)
		return m.start(ctx, host)
	default:
		return refuse("%s", status.Advice)
	}
}

func (m *Manager) start(ctx context.Context, host *ollama.Host) error {
	address, err := url.Parse(host.URL())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.home, 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(m.home, "ollama.log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	server := exec.Command(m.locate(), "serve")
	server.Env = shellenv.Set(userEnviron(nil), "OLLAMA_HOST", address.Host)
	server.Dir, server.Stdout, server.Stderr, server.SysProcAttr = os.TempDir(), log, log, detached()
	if err := server.Start(); err != nil {
		return fmt.Errorf("Ollama could not be started: %w. Install it again from https://ollama.com/download.", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- server.Wait() }()

	answers := func() bool {
		_, err := host.Version(ctx)
		return err == nil
	}
	for deadline := time.After(startPatience); !answers(); {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-exited:
			if answers() {
				return nil // another program started one first
			}
			return fmt.Errorf("Ollama stopped as soon as it was started. Its log is %s.", log.Name())
		case <-deadline:
			return fmt.Errorf("Ollama was started but does not answer at %s yet. Its log is %s.", host.URL(), log.Name())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// locateOllama prefers the user's own Ollama to the one that Drover's set-up script installs.
func locateOllama() string {
	if path, err := exec.LookPath("ollama"); err == nil {
		return path
	}
	folders := filepath.SplitList(shellenv.Get(shellenv.Login(), "PATH"))
	userHome, _ := os.UserHomeDir() // without one, the places under it are relative and are skipped
	switch runtime.GOOS {
	case "darwin":
		const inApp = "Applications/Ollama.app/Contents/Resources"
		folders = append(folders, "/opt/homebrew/bin", "/usr/local/bin", "/"+inApp, filepath.Join(userHome, inApp))
	case "windows":
		folders = append(folders, filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Ollama"))
	default:
		folders = append(folders, "/usr/local/bin", "/usr/bin", "/snap/bin", filepath.Join(userHome, ".local", "bin"))
	}
	for _, folder := range append(folders, filepath.Join(userHome, ".local", "share", "drover", "ollama", "bin")) {
		if path, err := exec.LookPath(filepath.Join(folder, "ollama")); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
