package engine

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/llm"
	"drover/backend/run"
)

// TaskSpec is the tool with which a run hands work to one of the agents.
func TaskSpec(agents []agent.Definition) llm.ToolSpec {
	return taskSpec(agents, "Hand a task to a subagent. It sees only the prompt.", `"subagent_type","prompt"`, nil)
}

// taskSpec makes each option a property of the schema.
func taskSpec(agents []agent.Definition, description, required string, options []string) llm.ToolSpec {
	names := make([]string, len(agents))
	for i, definition := range agents {
		names[i] = definition.Name
	}
	enum, _ := json.Marshal(names) // strings always encode
	properties := append([]string{fmt.Sprintf(`"subagent_type":{"type":"string","enum":%s}`, enum), `"prompt":{"type":"string"}`}, options...)
	return llm.ToolSpec{
		Name:        run.TaskTool,
		Description: description,
		Parameters:  fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s]}`, strings.Join(properties, ","), required),
	}
}

// delegationSpecs offers a subagent no more than it takes to hand a task on.
func (r *runner) delegationSpecs() []llm.ToolSpec {
	if !r.isLead() {
		return []llm.ToolSpec{TaskSpec(r.roster())}
	}
	const background = `"run_in_background":{"type":"boolean"}`
	options := append([]string{background}, r.taskOptions...)
	const description = "Hand a task to a subagent, which sees only the prompt. Omit prompt to hand over the user's whole message and end your turn."
	specs := []llm.ToolSpec{taskSpec(r.roster(), description, `"subagent_type"`, options), {
		Name:        run.BatchTool,
		Description: "Run independent tasks together: [{subagent_type, prompt}].",
		Parameters:  []byte(`{"type":"object","properties":{"tasks":{"type":"array","items":{"type":"object"}},` + background + `},"required":["tasks"]}`),
	}}
	if len(r.workflows) > 0 {
		specs = append(specs, workflowSpec(r.workflows))
	}
	return specs
}

var rareOptions = []struct {
	cue      *regexp.Regexp
	property string
}{
	{regexp.MustCompile(`(?i)\bmodel\b|\w:\d+(\.\d+)?b\b`), `"model":{"type":"string","description":"only if the user names one"}`},
	{regexp.MustCompile(`(?i)(^|[\s"'(\x60])(/\w|~/|\.\./|[a-z]:\\)|project_path|\b(folder|directory)\b`), `"project_path":{"type":"string","description":"another folder to work in"}`},
	{regexp.MustCompile(`(?i)isolat|worktree`), `"isolated":{"type":"boolean","description":"work in a git worktree"}`},
}

// optionsFor offers the rare options of a task once the user has spoken of them. Until then a model could only make
// their values up. They then stay, so the prompt changes once.
func optionsFor(turns []*run.Turn) (properties []string) {
	for _, option := range rareOptions {
		if slices.ContainsFunc(turns, func(turn *run.Turn) bool { return option.cue.MatchString(turn.Text[:min(len(turn.Text), 2000)]) }) {
			properties = append(properties, option.property)
		}
	}
	return properties
}
