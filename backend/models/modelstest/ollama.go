// Package modelstest runs a real Ollama with a real model for tests.
package modelstest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm/ollama"
	"drover/backend/models"
)

// The test models. Quick answers in a second or two, and Main is the one that can do simple tasks.
const (
	Quick = "HuggingFaceTB/SmolLM2-135M-Instruct"
	Main  = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
)

// RealOllama starts an Ollama that has the Quick model and stops when the test ends.
func RealOllama(t testing.TB) (url, model string) {
	t.Helper()
	return RealOllamaWith(t, Quick)
}

// RealOllamaWith is RealOllama for any Hugging Face repository. Models stay in the user's cache folder, and a missing one is added as
// a user's would be. The test is skipped unless DROVER_TEST_OLLAMA names the program.
func RealOllamaWith(t testing.TB, source string) (url, model string) {
	t.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	cache = filepath.Join(cache, "drover-test")
	url = Serve(t, filepath.Join(cache, "models"))

	lock := flock.New(filepath.Join(cache, "models.lock")) // packages are tested in parallel
	require.NoError(t, lock.Lock())
	defer lock.Close()
	model = strings.ToLower(path.Base(source)) + ":q8_0"
	if _, err := ollama.New(url).Find(t.Context(), model); err == nil {
		return url, model
	}
	return url, Add(t, url, source)
}

// Manager manages the Ollama at a URL until the test ends.
func Manager(t testing.TB, url string) *models.Manager {
	t.Helper()
	home := t.TempDir()
	require.NoError(t, os.WriteFile(config.SettingsPath(home), fmt.Appendf(nil, "model:\n  base_url: %s\n", url), 0o600))
	manager := models.New(home, feed.New())
	t.Cleanup(manager.Close)
	return manager
}

// Add adds a model to the Ollama at a URL, and returns its name.
func Add(t testing.TB, url, source string) string {
	t.Helper()
	manager := Manager(t, url)
	download, err := manager.Add(t.Context(), source, nil)
	require.NoError(t, err)
	download, err = manager.Await(t.Context(), download.ID)
	require.NoError(t, err)
	require.Equal(t, models.Done, download.State, download.Message)
	return download.Model
}

// Serve starts an Ollama on a free port with its models in a folder, and returns its URL.
func Serve(t testing.TB, folder string) string {
	t.Helper()
	program := os.Getenv("DROVER_TEST_OLLAMA")
	if program == "" {
		t.Skip("This test needs a real Ollama. Run `make test`, or set DROVER_TEST_OLLAMA to the path of the program.")
	}
	require.NoError(t, os.MkdirAll(folder, 0o755))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := listener.Addr().String()
	require.NoError(t, listener.Close())

	scratch := t.TempDir()
	log, err := os.Create(filepath.Join(scratch, "ollama.log"))
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	server := exec.CommandContext(ctx, program, "serve")
	// A server prunes unused files as it starts, which would break another test's import into the same folder.
	server.Env = append(os.Environ(), "HOME="+scratch, "OLLAMA_HOST="+address, "OLLAMA_MODELS="+folder, "OLLAMA_NOPRUNE=1", "OLLAMA_NO_CLOUD=1")
	server.Stdout, server.Stderr = log, log
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // lets it end its runners
	server.WaitDelay = 10 * time.Second
	t.Cleanup(func() {
		stop()
		_ = server.Wait() // it reports the interruption
		log.Close()
		if output, err := os.ReadFile(log.Name()); err == nil && t.Failed() {
			t.Logf("The end of Ollama's log:\n%s", output[max(0, len(output)-4000):])
		}
	})
	require.NoError(t, server.Start())

	url := "http://" + address
	require.Eventually(t, func() bool {
		_, err := ollama.New(url).Version(ctx)
		return err == nil
	}, time.Minute, 20*time.Millisecond, "Ollama did not start")
	return url
}
