// Package modelstest runs a real Ollama with a real model for tests.
package modelstest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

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
	folder, err := Folder()
	require.NoError(t, err)
	url = Serve(t, folder)
	model, err = Ensure(t.Context(), url, Quick)
	require.NoError(t, err)
	return url, model
}

// Manager manages the models of the Ollama at a URL until the test ends.
func Manager(t testing.TB, url string) *models.Manager {
	t.Helper()
	manager, err := managerAt(t.TempDir(), url)
	require.NoError(t, err)
	t.Cleanup(manager.Close)
	return manager
}

// Add adds a model to the Ollama at a URL, and returns its name.
func Add(t testing.TB, url, source string) string {
	t.Helper()
	model, err := add(t.Context(), url, source)
	require.NoError(t, err)
	return model
}

// Serve starts an Ollama with its models in a folder, and returns its URL. The test is skipped unless
// DROVER_TEST_OLLAMA names the program.
func Serve(t testing.TB, folder string) string {
	t.Helper()
	if os.Getenv(ProgramVariable) == "" {
		t.Skip("This test needs a real Ollama. Run `make test`, or set DROVER_TEST_OLLAMA to the path of the program.")
	}
	server, err := Start(folder)
	require.NoError(t, err)
	t.Cleanup(func() {
		if log := server.Stop(); t.Failed() {
			t.Logf("The end of Ollama's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return server.URL
}
