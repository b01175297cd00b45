package engine_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm"
	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/tool"
)

// probe is a tool with one effect, whose calls say when they start and end when they are let go.
type probe struct {
	name    string
	kind    policy.Kind
	started chan struct{}
	ending  chan func()
}

func (r *rig) probe(name string, kind policy.Kind) probe {
	p := probe{name, kind, make(chan struct{}, 9), make(chan func(), 9)}
	r.extraTools = append(r.extraTools, p)
	return p
}

func (p probe) Spec() llm.ToolSpec             { return llm.ToolSpec{Name: p.name} }
func (p probe) Subject(json.RawMessage) string { return "it" }
func (p probe) call() ollamatest.Reply         { return calling(p.name, "{}") }
func (p probe) letGo()                         { p.ending <- func() {} }

func (p probe) Plan(context.Context, tool.Env, json.RawMessage) (tool.Plan, error) {
	return tool.Plan{Effects: []policy.Effect{{Kind: p.kind, Target: p.name}}, Run: func(ctx context.Context, _ func(string)) (tool.Result, error) {
		p.started <- struct{}{}
		select {
		case end := <-p.ending:
			end()
			return tool.Result{Text: "from " + p.name}, nil
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
	}}, nil
}

func TestReadingCallsRunTogetherAndAChangeWaitsForThem(t *testing.T) {
	r := newRig(t)
	slow, quick, change, later := r.probe("slow", policy.Read), r.probe("quick", policy.ReadingMCP), r.probe("change", policy.Edit), r.probe("later", policy.Read)
	r.ollama.Queue(together(slow.call(), quick.call(), change.call(), later.call()), saying("Done."))
	message := r.start("Hello")
	<-slow.started
	quick.ending <- slow.letGo // so the first cannot end unless the second runs beside it
	<-change.started
	assert.Equal(t, []string{"slow it: ok", "quick it: ok", "change it: running", "later it: pending"}, r.calls(0))
	change.letGo()
	later.letGo()
	require.Equal(t, "completed", r.end(message).Status)

	var results []string
	for _, sent := range r.lastRequest().Messages {
		if sent.Role == "tool" {
			results = append(results, sent.Content)
		}
	}
	assert.Equal(t, []string{"from slow", "from quick", "from change", "from later"}, results)
}

func TestAReadThatNeedsApprovalIsNotStartedWithOthers(t *testing.T) {
	r := newRig(t)
	secret := r.probe("secret", policy.PrivateRead)
	r.ollama.Queue(together(calling("read", `{"path":"shop/tax.py"}`), secret.call(), calling("read", `{"path":"shop/cart.py"}`)), saying("Done."))
	message := r.start("Hello")
	approval := r.approvals(1)[0]
	assert.Equal(t, []string{"read shop/tax.py: ok", "secret it: waiting", "read shop/cart.py: pending"}, r.calls(0))
	r.decide(approval, "deny", "")
	r.end(message)
	assert.Empty(t, secret.started)
}

func TestCallsThatRanTogetherAddUpToHavingSeenAFile(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(
		together(
			calling("read", `{"path":"shop/cart.py","offset":1,"limit":2}`),
			calling("read", `{"path":"shop/cart.py","offset":3,"limit":9}`),
			calling("grep", `{"pattern":"total"}`)),
		calling("write", `{"path":"shop/cart.py","content":"EMPTY = True\n"}`), saying("Done."))
	r.ask("Hello")
	assert.Equal(t, "EMPTY = True\n", r.read("shop/cart.py"))
}

func TestReadsThatWereCutShortAreMadeAgainOnResuming(t *testing.T) {
	for name, cutShort := range map[string]func(*rig){
		"by a restart": (*rig).restart,
		"by the user":  func(r *rig) { require.NoError(r, r.Stop(r.chat, r.chat)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			first, second := r.probe("first", policy.Read), r.probe("second", policy.Read)
			r.ollama.Queue(together(first.call(), second.call()), saying("Done."))
			message := r.start("Hello")
			<-first.started
			<-second.started
			cutShort(r)
			r.end(message)
			assert.Equal(t, []string{"first it: interrupted", "second it: interrupted"}, r.calls(0))

			first.letGo()
			second.letGo()
			require.NoError(t, r.Resume(r.chat, r.chat))
			assert.Equal(t, "completed", r.end(message).Status)
			assert.Equal(t, []string{"first it: ok", "second it: ok"}, r.calls(0))
		})
	}
}

func TestAToolThatPanicsBesideAnotherFailsOnlyItsTurn(t *testing.T) {
	r := newRig(t)
	sound, broken := r.probe("sound", policy.Read), r.probe("broken", policy.Read)
	broken.ending <- func() { defer sound.letGo(); panic("broken") }
	r.ollama.Queue(together(sound.call(), broken.call()))
	assert.Contains(t, r.end(r.send(engine.UserMessage{Text: "Hello"})).Problem.Message, "fault of its own (broken)")
}
