package view

import (
	"strings"

	"drover/backend/mcpconfig"
)

// otherName is what a tool with no verb is called: an MCP tool by its server and its own name.
func otherName(tool string) string {
	if name, isServed := strings.CutPrefix(tool, mcpconfig.Prefix); isServed {
		return strings.Replace(name, "__", " › ", 1)
	}
	return tool
}

func wantsOther(tool string) string {
	if server, isTrust := strings.CutPrefix(tool, mcpconfig.Trust); isTrust {
		return "use the MCP server " + server
	}
	return "call " + otherName(tool)
}

// Approval is a call that waits for the user.
type Approval struct {
	ID      string `json:"id"`
	Run     string `json:"run"`
	Agent   string `json:"agent"`
	Color   string `json:"color,omitempty" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Tool    string `json:"tool"`
	Verb    string `json:"verb" doc:"Completes: AGENT wants to …"`
	Subject string `json:"subject"`
	Reason  string `json:"reason,omitempty"`
	Diff    string `json:"diff,omitempty"`
	Grant   string `json:"grant,omitempty" doc:"Completes: Allow … in this chat. Absent if it can only be allowed once."`
	Stands  bool   `json:"stands,omitempty" doc:"It is asked once: allowing it holds for the whole project."`
	Marks   *Marks `json:"marks,omitempty" doc:"Present when the question is which of a server's tools only read."`
}

// Marks asks which tools of an MCP server only read.
type Marks struct {
	Server string `json:"server"`
	Tools  []Mark `json:"tools"`
}

// Mark is one of those tools.
type Mark struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Reading     bool   `json:"reading" doc:"Preselected."`
}

// Grant is a standing approval.
type Grant struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Target string `json:"target,omitempty"`
	Scope  string `json:"scope" enum:"chat,project"`
	Where  string `json:"where" doc:"The chat's title or the project's folder."`
}
