package view

import (
	"cmp"
	"encoding/json"

	orderedmap "github.com/wk8/go-ordered-map/v2"

	"drover/backend/run"
)

// verbs holds, for each tool, what an approval asks, what a call is called, and what it is called once it has run.
var verbs = map[string]struct{ wants, doing, done string }{
	"read":             {"read", "Read", "Read"},
	"ls":               {"list", "List", "Listed"},
	"glob":             {"find", "Find", "Found"},
	"grep":             {"search for", "Search", "Searched"},
	"edit":             {"edit", "Edit", "Edited"},
	"write":            {"write", "Write", "Wrote"},
	"bash":             {"run", "Run", "Ran"},
	"current_time":     {"check the time", "Check the time", "Checked the time"},
	"lsp":              {"look up", "Look up", "Looked up"},
	"web_search":       {"search the web for", "Search the web for", "Searched the web for"},
	"fetch_url":        {"fetch", "Fetch", "Fetched"},
	"skill":            {"load the skill", "Load the skill", "Loaded the skill"},
	"memory_recall":    {"recall", "Recall", "Recalled"},
	"memory_list":      {"list memories", "List memories", "Listed memories"},
	"memory_ingest":    {"remember", "Remember", "Remembered"},
	"knowledge_ingest": {"index", "Index", "Indexed"},
	"add_model":        {"add the model", "Add the model", "Added the model"},
	run.WorkflowTool:   {"run the workflow", "Run the workflow", "Ran the workflow"},
	run.ExternalTool:   {"start", "Run", "Ran"},
	run.TrustExternal:  {wants: "use this project's entry for"},
	"delete":           {"delete", "Delete", "Deleted"},
	"move":             {"move", "Move", "Moved"},
	run.ExternalCall:   {"use", "Use", "Used"},
	run.TaskTool:       {"delegate to", "Delegate to", "Delegated to"},
}

// Wants completes "The agent wants to …" for a tool.
func Wants(tool string) string { return cmp.Or(verbs[tool].wants, wantsOther(tool)) }

// Doing names a call to a tool that has not finished.
func Doing(tool string) string { return cmp.Or(verbs[tool].doing, otherName(tool)) }

func callOf(call *run.CallState) *Call {
	shown := &Call{
		ID:        call.ID,
		Tool:      call.Tool,
		Verb:      Doing(call.Tool),
		Subject:   call.Subject,
		Status:    "pending",
		Arguments: argumentsOf(call.Args),
		Automatic: call.Origin != run.ByModel,
		Run:       call.Run,
	}
	if call.Started {
		shown.Status = "running"
	}
	if result := call.Result; result != nil {
		shown.Status, shown.Summary, shown.Output, shown.Diff = string(result.Outcome), result.Summary, result.Text, result.Diff
		if call.Succeeded() || result.Ran {
			shown.Verb = cmp.Or(verbs[call.Tool].done, otherName(call.Tool))
		}
		for _, change := range result.Changes {
			shown.Diff += change.Diff()
		}
	}
	return shown
}

func argumentsOf(args json.RawMessage) []Argument {
	fields := orderedmap.New[string, json.RawMessage]()
	if err := json.Unmarshal(args, fields); err != nil {
		return []Argument{{Name: "arguments", Value: string(args)}}
	}
	var arguments []Argument
	for field := fields.Oldest(); field != nil; field = field.Next() {
		var text string
		if json.Unmarshal(field.Value, &text) != nil {
			text = string(field.Value)
		}
		arguments = append(arguments, Argument{Name: field.Key, Value: text})
	}
	return arguments
}
