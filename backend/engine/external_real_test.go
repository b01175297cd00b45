//go:build unix

package engine_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
)

// scriptedCompletions is an OpenAI-compatible model that gives the next delta for each tool result that it is sent.
func scriptedCompletions(t *testing.T, deltas ...string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var body struct {
			Tools    []json.RawMessage
			Messages []struct{ Role string }
		}
		if json.NewDecoder(request.Body).Decode(&body) != nil {
			http.NotFound(w, request)
			return
		}
		delta, results := `{"content":"A title"}`, 0
		for _, message := range body.Messages {
			if message.Role == "tool" {
				results++
			}
		}
		if len(body.Tools) > 0 {
			delta = deltas[min(results, len(deltas)-1)]
		}
		reason := map[bool]string{true: "tool_calls", false: "stop"}[strings.Contains(delta, "tool_calls")]
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, `data: {"choices":[{"index":0,"delta":%s}]}`+"\n\n"+
			`data: {"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":90,"completion_tokens":9}}`+"\n\ndata: [DONE]\n\n", delta, reason)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheRealOpenCodeReadsEditsAndAsks(t *testing.T) {
	tools := os.Getenv("DROVER_TOOLS")
	if tools == "" {
		t.Skip("OpenCode is installed by make test.")
	}
	r := newRig(t)
	r.commitAll()
	call := func(name, args string) string {
		return fmt.Sprintf(`{"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%[1]q,"arguments":%q}}]}`, name, args)
	}
	file := filepath.Join(r.dir, "shop/tax.py")
	model := scriptedCompletions(t,
		call("read", fmt.Sprintf(`{"filePath":%q}`, file)),
		call("edit", fmt.Sprintf(`{"filePath":%q,"oldString":"0.2","newString":"0.25"}`, file)),
		call("bash", `{"command":"cat shop/tax.py","description":"Check"}`),
		`{"content":"The rate is 0.25 now."}`)
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	environ := []string{
		"PATH=" + filepath.Join(tools, "opencode/node_modules/opencode-"+platform+"/bin"), "HOME=" + t.TempDir(),
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"NPM_CONFIG_OFFLINE=true", "NPM_CONFIG_REGISTRY=" + model, // it would install its plugin kit
		`OPENCODE_CONFIG_CONTENT={"enabled_providers":["scripted"],"permission":{"edit":"ask","bash":"ask"},"provider":{"scripted":` +
			`{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"` + model + `"},"models":{"one":{},"two":{}}}}}`,
	}
	r.outsider("external_agent: {id: opencode, options: {model: scripted/one, mode: build}}")
	r.newChat(engine.NewChat{Mode: "ask"})
	message := r.send(engine.UserMessage{Text: "@outsider raise the tax", Environ: environ})
	for _, wanted := range []string{"start OpenCode", "edit shop/tax.py", "run cat shop/tax.py"} {
		approval := r.approvals(1)[0]
		require.Equal(t, wanted, approval.Verb+" "+approval.Subject)
		if approval.Tool == "edit" {
			assert.Contains(t, approval.Diff, "+VAT_RATE = 0.25")
			assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
		}
		r.decide(approval, "once", "")
	}
	end := r.end(message)
	assert.Equal(t, []string{"completed", "The rate is 0.25 now."}, []string{end.Status, end.Answer})
	assert.Equal(t, []string{"external_agent OpenCode: ok", "read shop/tax.py: ok", "edit shop/tax.py: ok", "bash cat shop/tax.py: ok"}, r.calls(1))
	assert.Equal(t, "Ran 1 external agent · read 1 file · ran 1 command · changed shop/tax.py", end.Receipt.Summary)
	assert.Equal(t, "scripted/one", r.latestRun().Runtime.Model)
	r.undo(engine.Scope{}, engine.Choice{})
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
}
