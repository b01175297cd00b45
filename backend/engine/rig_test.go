package engine_test

import (
	"cmp"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/acp"
	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/hosts"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/builtin"
	"drover/backend/view"
)

var (
	saying  = ollamatest.Saying
	calling = ollamatest.Calling

	// small is guided because of its size, and plain because it has no tools capability.
	small = ollamatest.Model{Name: "small:latest", Parameters: 1.7e9, TrainedWindow: 8192}
	plain = ollamatest.Model{Name: "plain:latest", Parameters: 12e9}
)

// rig is an engine with a scripted Ollama, a small project and one chat.
type rig struct {
	*testing.T
	*engine.Engine
	ollama     *ollamatest.Server
	feed       *feed.Feed
	home, dir  string
	chat       string
	extraTools []tool.Tool
	servers    engine.Servers
}

func newRig(t *testing.T, models ...ollamatest.Model) *rig {
	return newRigWith(t, ollamatest.Options{Models: models})
}

func newRigWith(t *testing.T, options ollamatest.Options) *rig {
	t.Setenv("HOME", t.TempDir())
	r := &rig{T: t, ollama: ollamatest.Start(t, options), home: t.TempDir(), dir: t.TempDir()}
	r.write("shop/cart.py", "MAX_ITEMS = 20\n\n\ndef total(items):\n    return sum(item.price for item in items)\n")
	r.write("shop/tax.py", "VAT_RATE = 0.2\n")
	r.open()
	t.Cleanup(func() { require.NoError(t, r.Close()) })
	r.newChat(engine.NewChat{Mode: "auto"})
	return r
}

func (r *rig) open() {
	r.feed = feed.New()
	var err error
	r.Engine, err = engine.Open(engine.Options{
		Home: r.home, Feed: r.feed, Servers: r.servers, Externals: acp.Find,
		Host: func(settings config.Settings, _ []string) llm.Host {
			return ollama.New(cmp.Or(settings.Model.BaseURL, r.ollama.URL))
		},
		NamedHost: hosts.Named,
		Tools:     func(mode policy.Mode) []tool.Tool { return append(builtin.Tools(r.home, mode), r.extraTools...) },
	})
	require.NoError(r, err)
}

func (r *rig) restart() {
	require.NoError(r, r.Close())
	r.open()
}

func (r *rig) newChat(request engine.NewChat) {
	request.Workspace = r.dir
	chat, err := r.CreateChat(request)
	require.NoError(r, err)
	r.chat = chat.ID
}

func (r *rig) writeTo(root, name, text string) {
	path := filepath.Join(root, name)
	require.NoError(r, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r, os.WriteFile(path, []byte(text), 0o644))
}

func (r *rig) write(name, text string) { r.writeTo(r.dir, name, text) }

func (r *rig) settings(yaml string) { r.writeTo(r.home, "settings.yaml", yaml) }

func (r *rig) agent(name, frontmatter string) {
	r.write(".drover/agents/"+name+".md", "---\nname: "+name+"\ndescription: Helps.\n"+frontmatter+"\n---\nYou are "+name+".")
}

func (r *rig) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	require.NoError(r, err)
	return string(text)
}

func (r *rig) send(message engine.UserMessage) string {
	id, err := r.Send(r.chat, message)
	require.NoError(r, err)
	return id
}

func (r *rig) start(text string) string { return r.send(engine.UserMessage{Text: text}) }

// ask sends a message and waits for the end of its turn.
func (r *rig) ask(text string) view.End { return r.end(r.start(text)) }

func (r *rig) end(message string) (end view.End) {
	r.until(func(update *view.ChatUpdate) bool {
		for _, item := range update.Runs[0].Items {
			if item.End != nil && item.End.Message == message {
				end = *item.End
			}
		}
		return end.Status != ""
	})
	return end
}

func (r *rig) until(holds func(*view.ChatUpdate) bool) *view.ChatUpdate {
	r.Helper()
	for deadline := time.After(time.Minute); ; {
		next := r.feed.After("").Next
		update := r.snapshot()
		if holds(update) {
			return update
		}
		select {
		case <-next:
		case <-deadline:
			shown, _ := json.MarshalIndent(update, "", " ")
			r.Fatalf("the chat never got there:\n%s", shown)
		}
	}
}

func (r *rig) snapshot() *view.ChatUpdate {
	update, err := r.Update(r.chat, 0)
	require.NoError(r, err)
	return update
}

func (r *rig) approvals(count int) []view.Approval {
	return r.until(func(u *view.ChatUpdate) bool { return len(u.Approvals) == count }).Approvals
}

func (r *rig) decide(approval view.Approval, decision, reason string) {
	require.NoError(r, r.Decide(r.chat, approval.ID, engine.Answer{Decision: decision, Reason: reason}))
}

// calls lists the calls of the chat's nth run as "tool subject: status".
func (r *rig) calls(n int) []string {
	var calls []string
	for _, item := range r.snapshot().Runs[n].Items {
		if item.Call != nil {
			calls = append(calls, item.Call.Tool+" "+item.Call.Subject+": "+item.Call.Status)
		}
	}
	return calls
}

func (r *rig) agents() []string {
	var names []string
	for _, run := range r.snapshot().Runs[1:] {
		names = append(names, run.Agent)
	}
	return names
}

func (r *rig) request(n int) ollamatest.Request { return r.ollama.Requests()[n] }

func (r *rig) lastRequest() ollamatest.Request { return r.request(len(r.ollama.Requests()) - 1) }

func (r *rig) hasNotice() bool {
	return slices.ContainsFunc(r.snapshot().Runs[0].Items, func(item view.Item) bool { return item.Notice != nil })
}

func delegating(agent, prompt string) ollamatest.Reply {
	args, _ := json.Marshal(map[string]string{"subagent_type": agent, "prompt": prompt})
	return calling("task", string(args))
}

func together(replies ...ollamatest.Reply) (all ollamatest.Reply) {
	for _, reply := range replies {
		all.Calls = append(all.Calls, reply.Calls...)
	}
	return all
}

var (
	raisingLimit = calling("edit", `{"path":"shop/cart.py","old":"MAX_ITEMS = 20","new":"MAX_ITEMS = 30"}`)
	raisingTax   = calling("edit", `{"path":"shop/tax.py","old":"0.2","new":"0.25"}`)
)

// closedAddress is that of a server which has been stopped.
func closedAddress(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL
}

func jsonOf(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}
