package engine_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"drover/backend/account"
	"drover/backend/config"
	"drover/backend/engine"
)

func TestTheAuditKeepsDecisionsAndTheCallsOfATurnThatWasEditedAway(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{Mode: "ask"})
	r.ollama.Queue(raisingTax, saying("Not done."), saying("Hello."))
	first := r.start("@general-purpose go")
	r.decide(r.approvals(1)[0], "deny", "Too high.")
	r.end(first)
	r.end(r.send(engine.UserMessage{Text: "Hi", Replaces: first}))

	stints, err := r.Stints(r.chat)

	require.NoError(t, err)
	entries := account.Audit(stints)
	require.Len(t, entries, 2)
	edit := entries[1]
	assert.Equal(t, []string{r.chat, "general-purpose", "edit", "shop/tax.py", "denied"}, []string{edit.Chat, edit.Agent, edit.Tool, edit.Subject, string(edit.Outcome)})
	assert.Equal(t, "Too high.", edit.Decisions[0].Reason)
}

func TestSpendingIsPricedAndEachRunsEndIsAnEventOnce(t *testing.T) {
	r := newRig(t)
	r.settings("hosts:\n  ollama:\n    input_price: 1000\n    output_price: 2000\n")
	r.ollama.Queue(delegating("summarizer", "hello"), saying("A greeting."), saying("Done."))
	end := r.ask("Go")

	events, position := r.SpentAfter("")
	again, _ := r.SpentAfter(position.Cursor)
	stints, err := r.Stints("")
	require.NoError(t, err)
	settings, err := config.Load(r.home)
	require.NoError(t, err)
	statement := account.Sum(stints, settings)

	require.Len(t, events, 2)
	assert.Empty(t, again)
	assert.Equal(t, "summarizer", events[0].Name)
	assert.InDelta(t, end.Usage.PromptTokens+2*end.Usage.OutputTokens, events[1].Cost*1000, 1e-6)
	assert.Equal(t, 3, statement.Models[0].Requests)
	assert.Len(t, statement.Agents, 2)
	assert.InDelta(t, events[0].Cost+events[1].Cost, statement.Total.Cost, 1e-6)
}

func TestTracesNestASubagentUnderTheLeadAndHoldNoTextOrIncognitoChat(t *testing.T) {
	bodies := make(chan []byte, 10)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		public, private, _ := request.BasicAuth()
		assert.Equal(t, "pk:sk /api/public/otel/v1/traces", public+":"+private+" "+request.URL.Path)
		body, _ := io.ReadAll(request.Body)
		bodies <- body
	}))
	defer collector.Close()
	t.Setenv("LANGFUSE_PUBLIC_KEY", "pk")
	t.Setenv("LANGFUSE_SECRET_KEY", "sk")
	r := newRig(t)
	r.settings("tracing:\n  endpoint: " + collector.URL + "/api/public/otel\n")
	r.ollama.Queue(calling("read", `{"path":"shop/tax.py"}`), saying("A fifth."), saying("Hello."))
	r.ask("@explorer quince")
	r.newChat(engine.NewChat{Incognito: true})
	r.ask("Hi")
	r.restart() // waits for the exports

	close(bodies)
	sessions := map[string]bool{}
	spans := map[string]*trace.Span{}
	for body := range bodies {
		data := &trace.TracesData{}
		assert.NotRegexp(t, "quince|fifth|tax", string(body))
		require.NoError(t, proto.Unmarshal(body, data))
		for _, span := range data.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans() {
			spans[span.GetName()], sessions[span.GetAttributes()[1].GetValue().GetStringValue()] = span, true
		}
	}
	lead, subagent := spans["lead"], spans["subagent:explorer"]
	require.NotNil(t, subagent)
	assert.Len(t, sessions, 1)
	assert.Empty(t, lead.GetParentSpanId())
	assert.Equal(t, lead.GetSpanId(), subagent.GetParentSpanId())
	assert.Equal(t, lead.GetTraceId(), spans["read"].GetTraceId())
	assert.Equal(t, subagent.GetSpanId(), spans["chat scripted:latest"].GetParentSpanId())
}
