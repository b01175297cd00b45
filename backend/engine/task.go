package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"drover/backend/intent"
	"drover/backend/route"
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

// taskFor is a delegation in the user's own words.
func taskFor(name, text string) task {
	given := task{Agent: name}
	given.Prompt, given.InBackground = intent.CutBackgroundWish(text)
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
				given.Agent = route.ForAnything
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

var errNoPrompt = errors.New("prompt is missing. It must say all that the subagent is to do.")

// TaskAgent is the agent that a call to TaskSpec's tool names. The error says what is wrong with the call.
func TaskAgent(args json.RawMessage) (string, error) {
	task, err := taskArguments.Decode(args)
	if err == nil && task.Prompt == "" {
		err = errNoPrompt
	}
	return task.Agent, err
}
