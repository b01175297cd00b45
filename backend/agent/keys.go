package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcpconfig"
)

// Keys is what a definition says, in Drover's own terms whatever its format. A zero field is a key that is absent.
type Keys struct {
	Name         string `json:"name" doc:"As written, which may be a title such as API Reviewer."`
	Description  string `json:"description"`
	Instructions string `json:"instructions" doc:"With any template unrendered."`
	// Tools is nil for the default tools, and points to an empty list for none.
	Tools           *[]string     `json:"tools,omitempty" doc:"Drover's names and mcp__ patterns. Absent for the default tools."`
	DisallowedTools []string      `json:"disallowed_tools,omitempty"`
	Spawns          []string      `json:"spawns,omitempty" doc:"Names of agents, or * for all."`
	Model           []string      `json:"model,omitempty" doc:"Models and roles, in the order that they are tried."`
	Provider        string        `json:"provider,omitempty"`
	ThinkingLevel   string        `json:"thinking_level,omitempty" enum:"off,low,medium,high"`
	ContextWindow   config.Window `json:"context_window,omitempty" doc:"Tokens, or -1 for max."`
	MaxTurns        int           `json:"max_turns,omitempty"`
	Temperature     *float64      `json:"temperature,omitempty"`
	Prewalk         string        `json:"prewalk,omitempty" doc:"on, or a model or role."`
	Advisor         string        `json:"advisor,omitempty" doc:"on, or a model or role."`
	Blocking        bool          `json:"blocking,omitempty"`
	AutoloadSkills  []string      `json:"autoload_skills,omitempty"`
	Template        bool          `json:"template,omitempty"`
	Color           string        `json:"color,omitempty" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	Disabled        bool          `json:"disabled,omitempty"`
	ExternalAgent   *External     `json:"external_agent,omitempty"`
	MCPServers      []Server      `json:"mcp_servers,omitempty"`
	Output          string        `json:"output,omitempty" doc:"A JSON Schema, as JSON."`
	Examples        []string      `json:"examples,omitempty" doc:"Sample requests, which never reach a prompt."`
}

// Server is an agent's own MCP server, with its variables unexpanded. A name alone stands for the global server.
type Server struct {
	Name string `json:"name"`
	mcpconfig.Entry
	Disabled bool `json:"disabled,omitempty"`
}

// Markdown spells the keys as one of Drover's own agent files, which reads back to the same rights.
func (k Keys) Markdown() string {
	k.Description = oneLine(k.Description)
	if k.Tools != nil {
		k.Tools = new(append([]string{}, *k.Tools...)) // a nil list would be written as null
	}
	instructions := k.Instructions
	k.Instructions = ""
	encoded, _ := json.Marshal(k) // plain data always encodes
	root, err := document.ParseJSON(string(encoded))
	if err != nil {
		return "" // which does not load
	}
	header := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(root.Node.Content, 2) {
		if pair[0].Value != "instructions" {
			header.Content = append(header.Content, pair[0], asTyped(pair[0].Value, pair[1]))
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(header)
	return "---\n" + text.String() + "---\n" + strings.TrimSpace(instructions) + "\n"
}

// asTyped gives a value the form that a person would write it in.
func asTyped(key string, value *yaml.Node) *yaml.Node {
	switch {
	case key == "model" && len(value.Content) == 1:
		return value.Content[0]
	case key == "context_window" && value.Value == "-1":
		value.Value = "max"
	case (key == "prewalk" || key == "advisor") && value.Value == switchedOn:
		value.Tag, value.Value = "", "true"
	case key == "output":
		if schema, err := document.ParseJSON(value.Value); err == nil { // else reading it back says what is wrong
			return schema.Node
		}
	case value.Kind == yaml.SequenceNode && key != "mcp_servers" && key != "examples":
		value.Style = yaml.FlowStyle
	}
	return value
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
