package engine_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
	"drover/backend/mcp"
	"drover/backend/mcp/mcptest"
	"drover/backend/mcpconfig"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/view"
)

// notes is an MCP server that counts its requests, and holds them while it has a gate.
type notes struct {
	mcpconfig.Entry
	requests atomic.Int32
	gate     chan struct{}
}

func (n *notes) file() string { return mcptest.File(map[string]mcpconfig.Entry{"notes": n.Entry}) }

func newRigWithNotes(t *testing.T, models ...ollamatest.Model) (*rig, *notes) {
	n, handler := &notes{}, server.NewStreamableHTTPServer(mcptest.Notes())
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if n.requests.Add(1); n.gate != nil {
			<-n.gate
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(listening.Close)
	n.URL = listening.URL
	r := newRig(t, models...)
	manager := mcp.New(mcp.Options{Home: r.home, Changed: func() {}})
	t.Cleanup(manager.Close)
	r.servers = manager
	r.restart()
	return r, n
}

var (
	findingNotes = calling("mcp__notes__find_notes", `{"topic":"tax"}`)
	erasingNotes = calling("mcp__notes__erase_notes", `{"topic":"tax"}`)
)

func (r *rig) mark(reading ...string) *view.Marks {
	asked := r.approvals(1)[0]
	require.NoError(r, r.Decide(r.chat, asked.ID, engine.Answer{Decision: "once", Reading: reading}))
	return asked.Marks
}

func TestALeadThatDelegatesLearnsWhoHasAServerAndStartsNothing(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Queue(saying("Hello."), saying("Hello."))

	r.ask("Hello")
	assert.Regexp(t, `general-purpose: .* Has tools for notes\.`, r.request(0).System())
	assert.NotContains(t, r.request(0).ToolNames(), "mcp__notes__find_notes")
	assert.Zero(t, n.requests.Load())

	r.settings("delegation:\n  enabled: false\n")
	r.ask("Hello")
	assert.Contains(t, r.request(1).ToolNames(), "mcp__notes__find_notes")
}

func TestAnAgentsOwnServersAreItsAloneAndReplaceTheGlobalOnes(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", n.file())
	r.writeTo(r.home, "agents/owner.md", "---\ndescription: Owns.\ntools: []\nmcp_servers: [{name: own, url: '"+n.URL+"'}]\n---\nOwn.")
	r.agent("picky", "tools: [mcp__notes__find_notes]")
	r.ollama.Queue(saying("A."), saying("B."), erasingNotes, saying("C."))

	r.ask("@owner go")
	r.ask("@general-purpose go")
	r.ask("@picky go")

	assert.Equal(t, []string{"mcp__own__erase_notes", "mcp__own__find_notes"}, r.request(0).ToolNames())
	assert.Contains(t, r.request(1).ToolNames(), "mcp__notes__find_notes")
	assert.NotContains(t, r.request(1).ToolNames(), "mcp__own__find_notes")
	assert.Equal(t, []string{"mcp__notes__find_notes"}, r.request(2).ToolNames())
	assert.NotContains(t, r.lastRequest().Last().Content, `erase_notes {`)
}

func TestToolsAreMarkedOnceAndTheChatsModeCapsTheOthers(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", n.file())
	r.newChat(engine.NewChat{Mode: "read-only"})
	r.ollama.Queue(findingNotes, erasingNotes, findingNotes, saying("Done."))
	message := r.start("@general-purpose go")

	assert.Equal(t, &view.Marks{Server: "notes", Tools: []view.Mark{
		{Name: "erase_notes", Description: "Erases notes about a topic."},
		{Name: "find_notes", Description: "Finds notes about a topic.", Reading: true},
	}}, r.mark("find_notes"))
	r.end(message)
	assert.Equal(t, []string{"mcp__notes__find_notes topic: tax: ok", "mcp__notes__erase_notes topic: tax: denied", "mcp__notes__find_notes topic: tax: ok"}, r.calls(1))

	r.newChat(engine.NewChat{Mode: "auto"})
	r.ollama.Queue(erasingNotes, saying("Done."))
	message = r.start("@general-purpose go")
	asked := r.approvals(1)[0]
	assert.Nil(t, asked.Marks)
	r.decide(asked, "once", "")
	assert.Equal(t, "completed", r.end(message).Status)
}

func TestSavingMarksDoesNotAllowACallThatWrites(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Queue(erasingNotes, saying("Not done."))
	message := r.start("@general-purpose go")
	r.mark("find_notes")
	r.decide(r.approvals(1)[0], "deny", "")
	r.end(message)
	assert.Equal(t, []string{"mcp__notes__erase_notes topic: tax: denied"}, r.calls(1))
}

func TestWithNobodyToAskOnlyAllowLetsAToolRun(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Queue(findingNotes, erasingNotes, saying("Half."))
	r.end(r.send(engine.UserMessage{Text: "@general-purpose go", Unattended: true, Allow: []string{"mcp__notes__find_notes"}}))
	assert.Equal(t, []string{"mcp__notes__find_notes topic: tax: ok", "mcp__notes__erase_notes topic: tax: denied"}, r.calls(1))
}

func TestAProjectsServerWaitsForApprovalAndAgainWhenItChanges(t *testing.T) {
	r, n := newRigWithNotes(t)
	r.write(".drover/mcp.json", n.file())
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })
	r.end(r.send(engine.UserMessage{Text: "@general-purpose go", Unattended: true, Allow: []string{"mcp__*"}}))
	assert.Contains(t, jsonOf(t, r.snapshot().Runs[1]), "--allow trust:notes")

	message := r.start("@general-purpose go")
	asked := r.approvals(1)[0]
	assert.Contains(t, asked.Reason, n.URL)
	assert.Zero(t, n.requests.Load())
	r.decide(asked, "once", "")
	r.end(message)
	r.newChat(engine.NewChat{})
	r.ask("@general-purpose go")
	assert.Contains(t, r.lastRequest().ToolNames(), "mcp__notes__find_notes")

	n.Headers = map[string]string{"X-More": "1"}
	r.write(".drover/mcp.json", n.file())
	message = r.start("@general-purpose go")
	r.decide(r.approvals(1)[0], "deny", "")
	r.end(message)
	r.ask("@general-purpose go")
	assert.NotContains(t, r.lastRequest().ToolNames(), "mcp__notes__find_notes")
}

func TestASlowServerDelaysOnlyTheRunThatNeedsItAndSaysSo(t *testing.T) {
	r, n := newRigWithNotes(t)
	n.gate = make(chan struct{})
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })
	slow, message := r.chat, r.start("@general-purpose go")
	r.until(func(u *view.ChatUpdate) bool {
		return len(u.Runs) == 2 && u.Runs[1].Live != nil && u.Runs[1].Live.Label == "Starting the MCP server notes"
	})

	r.newChat(engine.NewChat{})
	assert.Equal(t, "completed", r.ask("@explorer go").Status)

	close(n.gate)
	r.chat = slow
	r.end(message)
	assert.Contains(t, r.lastRequest().ToolNames(), "mcp__notes__find_notes")
}

func TestARunGoesOnAndIsStillGroundedWithoutAServerThatFails(t *testing.T) {
	r, _ := newRigWithNotes(t)
	r.writeTo(r.home, "mcp.json", `{"mcpServers": {"gone": {"command": "no-such-program"}}}`)
	r.ollama.Queue(saying("It is 0.2."))
	r.ask("@general-purpose What is in shop/tax.py?")
	assert.Contains(t, jsonOf(t, r.snapshot().Runs[1]), "no-such-program was not found")
	assert.Contains(t, r.calls(1), "read shop/tax.py: ok")
}

func TestASmallModelAnswersAQuestionOnlyWithToolsThatReadAndArgumentsThatWereSaid(t *testing.T) {
	r, n := newRigWithNotes(t, small)
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Queue(saying(`[{"name":"mcp__notes__find_notes","arguments":{"topic":"holidays","since":"2020-01-01"}}]`), saying("None."))

	message := r.start("Which notes mention holidays?")
	r.mark("find_notes")
	r.end(message)

	assert.Equal(t, []string{"general-purpose"}, r.agents())
	assert.NotContains(t, string(r.request(0).Format), "erase_notes")
	assert.Contains(t, r.calls(1), "mcp__notes__find_notes topic: holidays: ok")
}

func TestASmallModelPicksAmongItsOwnToolsAndEndsOnTheChangeThatItMade(t *testing.T) {
	r, n := newRigWithNotes(t, small)
	r.writeTo(r.home, "agents/owner.md", "---\ndescription: Owns.\nmcp_servers: [{name: own, url: '"+n.URL+"'}]\n---\nOwn.")
	r.ollama.Queue(saying(`{"tool":"erase_notes"}`), saying(`[{"name":"mcp__own__erase_notes","arguments":{"topic":"holidays"}}]`))

	end := r.end(r.send(engine.UserMessage{Text: "@owner Delete everything on holidays", Allow: []string{"mcp__own"}}))

	assert.Contains(t, string(r.request(0).Format), `["erase_notes","find_notes","none"]`)
	assert.NotContains(t, string(r.request(1).Format), "find_notes")
	assert.Equal(t, `erase_notes {"topic":"holidays"}`, end.Answer)
	assert.Len(t, r.ollama.Requests(), 2)
}

// searching is a tool with the effect of a web search.
var searching = tool.New(tool.Definition[struct{}]{Name: "look_around", Subject: func(struct{}) string { return "" },
	Plan: func(context.Context, tool.Env, struct{}) (tool.Plan, error) {
		return tool.Plan{Effects: []policy.Effect{{Kind: policy.Web}}, Run: func(context.Context, func(string)) (tool.Result, error) {
			return tool.Result{Text: "Found."}, nil
		}}, nil
	}})

func TestAllowingTheWebOnceFreesEveryChatOfTheProject(t *testing.T) {
	r := newRig(t)
	r.extraTools = []tool.Tool{searching}
	r.settings("delegation:\n  enabled: false\n")
	r.ollama.Queue(calling("look_around", "{}"), calling("look_around", "{}"), raisingTax, saying("A."), saying("B."))
	first, message := r.chat, r.start("Go")
	r.approvals(1)
	r.newChat(engine.NewChat{})
	second := r.start("Go")
	asked := r.approvals(1)[0]
	assert.True(t, asked.Stands)

	web := r.chat
	r.newChat(engine.NewChat{Mode: "ask"})
	r.start("Go")
	unrelated := r.approvals(1)[0]

	require.NoError(t, r.Decide(web, asked.ID, engine.Answer{Decision: "once"}))

	assert.Equal(t, []view.Approval{unrelated}, r.snapshot().Approvals)
	r.chat = web
	r.end(second)
	r.chat = first
	assert.Equal(t, "completed", r.end(message).Status)
}

func TestAServerThatIsMissingIsReportedOnceInAChat(t *testing.T) {
	r, _ := newRigWithNotes(t)
	r.settings("delegation:\n  enabled: false\n")
	r.writeTo(r.home, "mcp.json", mcptest.File(map[string]mcpconfig.Entry{"gone": {URL: closedAddress(t)}}))
	r.ollama.Queue(saying("Hello."), saying("Hello again."))
	r.ask("Hi")
	r.ask("Hi again")
	notices := 0
	for _, item := range r.snapshot().Runs[0].Items {
		if item.Notice != nil {
			notices++
		}
	}
	assert.Equal(t, 1, notices)
}

func TestASmallModelIsOfferedOnlyTheToolThatTheRequestNames(t *testing.T) {
	r, n := newRigWithNotes(t, small)
	r.writeTo(r.home, "mcp.json", n.file())
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying(`{"calls":[]}`) })
	r.ask("@general-purpose Use the find_notes tool on the notes that we may erase")
	assert.Contains(t, string(r.request(0).Format), "find_notes")
	assert.NotContains(t, string(r.request(0).Format), "erase_notes")
}
