package modelstest

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollama"
)

// LlamaServerVariable names the variable that holds the path of the llama-server to test with.
const LlamaServerVariable = "DROVER_TEST_LLAMA_SERVER"

// RealLlamaServer starts llama.cpp's server on the weights of an Ollama's model, and returns its URL. The test is
// skipped unless the variable names the program.
func RealLlamaServer(t testing.TB, ollamaURL, model string, arguments ...string) string {
	t.Helper()
	program := os.Getenv(LlamaServerVariable)
	if program == "" {
		t.Skip("This test needs a real llama-server. Run `make test`, or set " + LlamaServerVariable + " to the path of the program.")
	}
	shown, err := ollama.New(ollamaURL).Client().Show(t.Context(), &api.ShowRequest{Model: model})
	require.NoError(t, err)
	weights := regexp.MustCompile(`(?m)^FROM (.*sha256.*)$`).FindStringSubmatch(shown.Modelfile)
	require.NotNil(t, weights, shown.Modelfile)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())

	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	server := exec.CommandContext(t.Context(), program, append([]string{"--model", weights[1], "--host", "127.0.0.1", "--port", port, "--offline"}, arguments...)...)
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() { // the end of the test has killed it
			t.Logf("The end of llama-server's log:\n%s", log.Bytes()[max(0, log.Len()-4000):])
		}
	})
	url := "http://127.0.0.1:" + port
	require.Eventually(t, func() bool {
		response, err := http.Get(url + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, time.Minute, 20*time.Millisecond)
	return url
}
