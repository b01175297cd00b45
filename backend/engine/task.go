package engine

import (
	"encoding/json"
	"fmt"

	"drover/backend/agent"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/tool"
)

// task is the arguments of a delegation.
type task struct {
	Agent       string `json:"subagent_type" alias:"agent,agent_type,subagent,agent_name,name,type"`
	Prompt      string `json:"prompt" alias:"task,instructions,message,query,input"`
	Description string `json:"description,omitempty" alias:"title,summary"`
	Model       string `json:"model,omitempty"`
	ProjectPath string `json:"project_path,omitempty"`
	Isolated    bool   `json:"isolated,omitempty"`
}

var taskArguments = tool.NewArguments(run.TaskTool, task{Agent: "explorer", Prompt: "Find where sessions expire."})

func (t task) encode() json.RawMessage {
	encoded, _ := json.Marshal(t) // strings always encode
	return encoded
}

// TaskAgent is the agent that a call to that tool names. The error says what is wrong with the call.
func TaskAgent(args json.RawMessage) (string, error) {
	task, err := taskArguments.Decode(args)
	return task.Agent, err
}

// TaskSpec is the tool with which a lead hands work to one of the agents.
func TaskSpec(agents []agent.Definition) llm.ToolSpec {
	names := make([]string, len(agents))
	for i, definition := range agents {
		names[i] = definition.Name
	}
	enum, _ := json.Marshal(names) // strings always encode
	return llm.ToolSpec{
		Name:        run.TaskTool,
		Description: "Hand a task to a subagent. It sees only the prompt.",
		Parameters: fmt.Appendf(nil, `{"type":"object","properties":{"subagent_type":{"type":"string","enum":%s},`+
			`"prompt":{"type":"string"},"description":{"type":"string","description":"3-5 words"}},"required":["subagent_type","prompt"]}`, enum),
	}
}
