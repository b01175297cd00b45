package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/intent"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/tool"
)

// maxBatch is the most tasks that one call may hand out.
const maxBatch = 50

// task is the arguments of a delegation.
type task struct {
	Agent        string `json:"subagent_type" alias:"agent,agent_type,subagent,agent_name,name,type"`
	Prompt       string `json:"prompt,omitempty" alias:"task,instructions,message,query,input"`
	Description  string `json:"description,omitempty" alias:"title,summary"`
	Model        string `json:"model,omitempty"`
	ProjectPath  string `json:"project_path,omitempty"`
	Isolated     bool   `json:"isolated,omitempty"`
	InBackground bool   `json:"run_in_background,omitempty" alias:"background,async"`
}

var taskArguments = tool.NewArguments(run.TaskTool, task{Agent: "explorer", Prompt: "Find where sessions expire."})

func (t task) encode() json.RawMessage {
	encoded, _ := json.Marshal(t) // strings always encode
	return encoded
}

func (t task) terms() run.Terms {
	return run.Terms{Model: t.Model, ProjectPath: t.ProjectPath, Isolated: t.Isolated}
}

// taskOf is the delegation that began a run.
func taskOf(r *tracked) task {
	return task{Agent: r.Agent, Prompt: r.Turn().Text, Model: r.Terms.Model, ProjectPath: r.Terms.ProjectPath, Isolated: r.Terms.Isolated}
}

// backgroundWish matches an order that is set off at either end of a request. Elsewhere the words may be its subject, as in
// "Make the upload run in the background".
var backgroundWish = regexp.MustCompile(`(?is)^(` + inBackground + `[,:]\s+)|([,.;]\s+(?:(?:do|run) (?:it|this) )?` + inBackground + `[.!]?)$|^run .*(\s` + inBackground + `[.!]?)$`)

const inBackground = `(?:in the background|as a (?:background )?job)`

// taskFor is a delegation in the user's own words.
func taskFor(name, text string) task {
	given := task{Agent: name, Prompt: text}
	if groups := backgroundWish.FindStringSubmatchIndex(intent.MaskQuotes(text)); groups != nil {
		at := slices.DeleteFunc(groups[2:], func(index int) bool { return index < 0 })
		given.Prompt, given.InBackground = text[:at[0]]+text[at[1]:], true
	}
	return given
}

// unbatch turns a batch into one call for each of its tasks. What is wrong with a task fails that call alone.
func unbatch(args json.RawMessage) ([]run.Call, error) {
	var batch struct {
		Tasks        json.RawMessage
		InBackground any `json:"run_in_background"`
	}
	var items []json.RawMessage
	var quoted string
	_ = json.Unmarshal(args, &batch) // it then has no tasks
	if json.Unmarshal(batch.Tasks, &quoted) == nil {
		batch.Tasks = json.RawMessage(quoted)
	}
	switch {
	case json.Unmarshal(batch.Tasks, &items) != nil || len(items) == 0:
		return nil, errors.New(`tasks must list at least one task, as in {"tasks":[{"subagent_type":"explorer","prompt":"Find where sessions expire."}]}.`)
	case len(items) > maxBatch:
		return nil, fmt.Errorf("A batch holds %d tasks at most. Split this one.", maxBatch)
	}
	calls := make([]run.Call, len(items))
	for i, item := range items {
		if given := taskArguments.Peek(item); given.Prompt != "" {
			if given.Agent == "" {
				given.Agent = agentForAnything
			}
			given.InBackground = given.InBackground || strings.EqualFold(fmt.Sprint(batch.InBackground), "true")
			item = given.encode()
		} else {
			item = json.RawMessage("{}")
		}
		calls[i] = run.Call{Tool: run.TaskTool, Args: item, Batched: true}
	}
	return calls, nil
}

// agentForAnything takes a task that names no agent.
const agentForAnything = "general-purpose"

// TaskAgent is the agent that a call to that tool names. The error says what is wrong with the call.
func TaskAgent(args json.RawMessage) (string, error) {
	task, err := taskArguments.Decode(args)
	return task.Agent, err
}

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
