package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"drover/backend/agent"
	"drover/backend/engine"
	"drover/backend/llm"
	"drover/backend/llm/toolcall"
	"drover/backend/prompt"
	"drover/backend/run"
	"drover/backend/tool/files"
)

// Limits on a reply, in tokens. They leave room for a sentence before the call, and end a model that rambles.
const (
	lookupTokens = 80
	callTokens   = 160
)

func nativeLookups() []question {
	const readRequest = "What is PEAK_HEAT in " + kilnPath + "?"
	reading := func(path string) func(llm.Reply) string {
		return calls("read", func(args json.RawMessage) bool { return samePath(files.Read().Subject(args), path) })
	}
	return []question{
		{"look in a file", asLead(lookupTokens, user(readRequest)), reading(kilnPath)},
		{"answer from a file that it had read", asLead(lookupTokens, afterReading(readRequest, kilnPath, kilnSource)...), answers("1240")},
		{
			"follow a pointer to another file",
			asLead(lookupTokens, afterReading("Which glaze do we use? Start at README.md.", "README.md", "The glaze is named in docs/firing.md.\n")...),
			reading("docs/firing.md"),
		},
	}
}

func nativeDelegations() []question {
	handsTo := func(name string) func(llm.Reply) string {
		return calls(run.TaskTool, func(args json.RawMessage) bool {
			named, err := engine.TaskAgent(args)
			return err == nil && strings.EqualFold(named, name)
		})
	}
	return []question{
		{"have tests written", asLead(callTokens, user("Have a subagent write unit tests for a leap year function.")), handsTo("test-writer")},
		{"have a text translated", asLead(callTokens, user(`Have a subagent put "The kiln is hot" into Welsh.`)), handsTo("translator")},
	}
}

func (p project) nativeEdits(ctx context.Context) []question {
	changes := func(from, to string) func(llm.Reply) string {
		return calls("edit", func(args json.RawMessage) bool { return p.wouldChange(ctx, args, from, to) })
	}
	return []question{{
		"change a number in a file",
		asLead(callTokens, afterReading("In "+kilnPath+", make is_safe compare with 60 instead of 90.", kilnPath, kilnSource)...),
		changes("    return heat < 90", "    return heat < 60"),
	}}
}

// asLead is a request with a lead's own prompt and some of its tools. They are the same each time, so the server
// reads them once.
func asLead(maxTokens int, messages ...llm.Message) llm.Request {
	system := llm.Message{Role: llm.System, Content: prompt.ForLead("", "", agents, false).String()}
	tools := []llm.ToolSpec{files.Read().Spec(), files.Edit().Spec(), engine.TaskSpec(agents)}
	return llm.Request{Messages: append([]llm.Message{system}, messages...), Tools: tools, MaxTokens: maxTokens}
}

func user(text string) llm.Message { return llm.Message{Role: llm.User, Content: text} }

func afterReading(request, path, content string) []llm.Message {
	call := llm.Call{ID: "call_1", Name: "read", Args: fmt.Appendf(nil, `{"path":%q}`, path)}
	return []llm.Message{
		user(request),
		{Role: llm.Assistant, Calls: []llm.Call{call}},
		{Role: llm.Tool, CallID: call.ID, ToolName: call.Name, Content: content},
	}
}

// callsIn finds a reply's calls as a run does, also those written as text.
func callsIn(reply llm.Reply) []llm.Call {
	if len(reply.Calls) > 0 || reply.CutOff {
		return reply.Calls
	}
	_, recovered := toolcall.Recover(reply.Content, func(string) bool { return true })
	return recovered
}

// calls judges a reply that should be a call to a tool, and no other.
func calls(tool string, right func(args json.RawMessage) bool) func(llm.Reply) string {
	return func(reply llm.Reply) string {
		made := callsIn(reply)
		if len(made) == 0 {
			return said(reply.Content) + " and made no call"
		}
		for _, call := range made {
			if cmp.Or(agent.ToolCalled(call.Name), call.Name) != tool || !right(call.Args) {
				return called(call)
			}
		}
		return ""
	}
}

// answers judges a reply that should state a fact, and not echo the tags around a result.
func answers(fact string) func(llm.Reply) string {
	return func(reply llm.Reply) string {
		if made := callsIn(reply); len(made) > 0 {
			return called(made[0])
		}
		if !strings.Contains(strings.ReplaceAll(reply.Content, ",", ""), fact) || strings.Contains(reply.Content, "<tool_") {
			return said(reply.Content)
		}
		return ""
	}
}

func called(call llm.Call) string { return "called " + excerpt(call.Name+" "+string(call.Args)) }

func said(text string) string {
	if strings.TrimSpace(text) == "" {
		return "said nothing"
	}
	return "said " + excerpt(text)
}
