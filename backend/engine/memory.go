package engine

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/intent"
	"drover/backend/policy"
	"drover/backend/route"
	"drover/backend/run"
	"drover/backend/store"
)

// Memory is what projects remember. Its tools come with the others.
type Memory interface {
	// Use gives it the engine's store, before any other call.
	Use(notes store.Notes)
	// KeepReport keeps a job's report until its chat is deleted. Keeping it again changes nothing.
	KeepReport(project, chat, job, title, report string) error
	// Knows reports whether a memory matches a request well.
	Knows(project, request string) bool
}

// indexedAbove is the length, in characters, above which a job's report is worth finding again.
const indexedAbove = 800

// indexReport adds a completed job's report to its project's memory, unless it is short or the chat is incognito.
// It needs the chat's mu.
func (e *Engine) indexReport(c *chat, jobID, title, report string) (indexed bool) {
	if e.options.Memory == nil || c.isIncognito() || utf8.RuneCountInString(report) <= indexedAbove {
		return false
	}
	err := e.options.Memory.KeepReport(c.lead().Workspace, c.id, jobID, title, report)
	if err != nil {
		slog.Warn("a report was not indexed", "job", jobID, "error", err)
	}
	return err == nil
}

// useMemory carries out a message that is nothing but an order to the memory, which needs no model. It also has a guided
// lead look into the memory before it hands a question to a subagent that has none.
func (r *runner) useMemory(ctx context.Context) (bool, error) {
	turn := r.turn()
	if r.engine.options.Memory == nil || turn.Briefing {
		return false, nil
	}
	order, isOrder := r.memoryOrder()
	if order.Tool == "memory_list" && r.leavesToOthers(order.Tool) && r.tool(order.Tool) == nil && r.tool("memory_recall") != nil {
		r.tools = append(r.tools, r.knownTool(order.Tool)) // This turn makes no request, so the tool costs nothing.
	}
	switch calls := turn.Calls(); {
	case isOrder && len(turn.Steps) == 0 && r.tool(order.Tool) != nil:
		return true, r.appendStep(run.Replied{Calls: []run.Call{order}})
	case isOrder && len(turn.Steps) == 1 && len(calls) == 1 && calls[0].Origin == run.ByDrover && calls[0].Tool == order.Tool:
		return true, r.appendStep(run.Replied{Text: calls[0].Result.Text})
	case isOrder && len(turn.Steps) == 0 && r.isLead():
		return r.withoutTool(order.Tool)
	case r.isLead() && turn.Guided && len(turn.Steps) == 0 && r.onlyAsks():
		return r.recall(ctx)
	}
	return false, nil
}

// memoryOrder leaves a fact that leans on the chat, such as "remember that for later", to a model that calls tools.
func (r *runner) memoryOrder() (call run.Call, isOrder bool) {
	text := r.turn().Text
	fact, source := intent.FactToRemember(text), intent.SourceToIndex(text)
	path, err := r.folder.Resolve(source)
	switch {
	case source != "" && (strings.Contains(source, "://") || err == nil && path.Exists()):
		return callWith("knowledge_ingest", "source", source), true
	case fact != "" && r.turn().Guided:
		return callWith("memory_ingest", "content", fact), true
	case intent.AsksForMemories(text):
		return run.Call{Tool: "memory_list", Args: json.RawMessage("{}")}, true
	}
	return run.Call{}, false
}

// withoutTool answers an order for which the lead has no tool. Asked anyway, a model would claim to have obeyed.
func (r *runner) withoutTool(name string) (bool, error) {
	reason := "This chat is read-only, so nothing was added to the project's memory. Change its mode and ask again."
	switch {
	case name == "memory_list":
		return true, r.appendStep(run.Replied{Text: "This project has no memories yet."})
	case r.chat.isIncognito():
		reason = "This chat is incognito, so nothing was added to the project's memory."
	case r.env().Mode != policy.ReadOnly:
		return false, nil
	}
	return true, r.appendStep(run.Replied{Text: reason, Shortfall: &run.Shortfall{Status: run.Denied, Reason: reason}})
}

// onlyAsks reports whether the message is a question that names no agent and no file.
func (r *runner) onlyAsks() bool {
	text := r.turn().Text
	parts, err := r.parts()
	request := intent.Parse(text)
	return err == nil && !slices.ContainsFunc(parts, func(part route.Part) bool { return part.Agent != "" }) &&
		len(intent.Paths(text)) == 0 && !request.Changes() && !request.Has(intent.Command)
}

// recall ends a turn's grounding with what the project remembers of its task.
func (r *runner) recall(context.Context) (bool, error) {
	turn, memory := r.turn(), r.engine.options.Memory
	isPast := slices.ContainsFunc(turn.Steps, func(step *run.Step) bool {
		return step.Origin != run.ByGrounding || step.Calls[0].Tool == "memory_recall"
	})
	if memory == nil || isPast || turn.Briefing || r.tool("memory_recall") == nil {
		return false, nil
	}
	query := intent.Gist(turn.Text)
	if !intent.AsksToRecall(query) && !memory.Knows(r.env().Project, query) {
		return false, nil
	}
	return true, r.appendStep(run.Replied{Origin: run.ByGrounding, Calls: []run.Call{callWith("memory_recall", "query", query)}})
}

func callWith(tool, parameter, value string) run.Call {
	args, _ := json.Marshal(map[string]string{parameter: value}) // strings always encode
	return run.Call{Tool: tool, Args: args}
}
