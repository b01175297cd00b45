package modelstest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm/ollama"
	"drover/backend/models"
)

// ProgramVariable names the variable that holds the path of the Ollama to test with.
const ProgramVariable = "DROVER_TEST_OLLAMA"

// Folder is where the test models stay between runs.
func Folder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "drover-test", "models"), err
}

// Server is a running Ollama.
type Server struct {
	URL     string
	process *exec.Cmd
	cancel  context.CancelFunc
	home    string
	log     bytes.Buffer
}

// Start runs an Ollama on a free port with its models in a folder.
func Start(folder string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	home, err := os.MkdirTemp("", "drover-ollama")
	if err = errors.Join(err, listener.Close(), os.MkdirAll(folder, 0o755)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{URL: "http://" + address, process: exec.CommandContext(ctx, os.Getenv(ProgramVariable), "serve"), cancel: cancel, home: home}
	// A server prunes unused files as it starts, which would break another test's import into the same folder.
	s.process.Env = append(os.Environ(), "HOME="+home, "OLLAMA_HOST="+address, "OLLAMA_MODELS="+folder, "OLLAMA_NOPRUNE=1", "OLLAMA_NO_CLOUD=1")
	s.process.Stdout, s.process.Stderr = &s.log, &s.log
	s.process.Cancel = func() error { return s.process.Process.Signal(os.Interrupt) } // lets it end its runners
	s.process.WaitDelay = 10 * time.Second
	if err = s.process.Start(); err == nil {
		err = s.await(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("Ollama did not start: %w\n%s", err, s.Stop())
	}
	return s, nil
}

func (s *Server) await(ctx context.Context) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		if _, err := ollama.New(s.URL).Version(ctx); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Stop ends the server and returns its log.
func (s *Server) Stop() string {
	s.cancel()
	_ = s.process.Wait() // it reports the interruption
	_ = os.RemoveAll(s.home)
	return s.log.String()
}

// Ensure returns the name of a Hugging Face repository's model, first adding it as a user would if the server lacks it.
func Ensure(ctx context.Context, url, source string) (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	lock := flock.New(folder + ".lock") // packages are tested in parallel
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	model := strings.ToLower(path.Base(source)) + ":q8_0"
	if _, err := ollama.New(url).Find(ctx, model); err == nil {
		return model, nil
	}
	return add(ctx, url, source)
}

func add(ctx context.Context, url, source string) (string, error) {
	home, err := os.MkdirTemp("", "drover-home")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	manager, err := managerAt(home, url)
	if err != nil {
		return "", err
	}
	defer manager.Close()
	download, err := manager.Add(ctx, source, nil)
	if err == nil {
		download, err = manager.Await(ctx, download.ID)
	}
	if err == nil && download.State != models.Done {
		err = errors.New(download.Message)
	}
	return download.Model, err
}

func managerAt(home, url string) (*models.Manager, error) {
	if err := os.WriteFile(config.SettingsPath(home), fmt.Appendf(nil, "model:\n  base_url: %s\n", url), 0o600); err != nil {
		return nil, err
	}
	return models.New(home, feed.New()), nil
}
