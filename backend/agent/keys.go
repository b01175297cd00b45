package agent

import (
	"encoding/json"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/config"
)

// Keys is what a definition says, in Drover's own terms whatever its format. A zero field is a key that is absent.
type Keys struct {
	Name         string `json:"name" yaml:"name" doc:"As written, which may be a title such as API Reviewer."`
	Description  string `json:"description" yaml:"description"`
	Instructions string `json:"instructions" yaml:"-" doc:"With any template unrendered."`
	// Tools is nil for the default tools, and points to an empty list for none.
	Tools           *[]string     `json:"tools,omitempty" yaml:"tools,omitempty,flow" doc:"Drover's names and mcp__ patterns. Absent for the default tools."`
	DisallowedTools []string      `json:"disallowed_tools,omitempty" yaml:"disallowed_tools,omitempty,flow"`
	Spawns          []string      `json:"spawns,omitempty" yaml:"spawns,omitempty,flow" doc:"Names of agents, or * for all."`
	Model           []string      `json:"model,omitempty" yaml:"-" doc:"Models and roles, in the order that they are tried."`
	Provider        string        `json:"provider,omitempty" yaml:"provider,omitempty"`
	ThinkingLevel   string        `json:"thinking_level,omitempty" yaml:"thinking_level,omitempty" enum:"off,low,medium,high"`
	ContextWindow   config.Window `json:"context_window,omitempty" yaml:"-" doc:"Tokens, or -1 for max."`
	MaxTurns        int           `json:"max_turns,omitempty" yaml:"max_turns,omitempty"`
	Temperature     *float64      `json:"temperature,omitempty" yaml:"temperature,omitempty"`
	Prewalk         string        `json:"prewalk,omitempty" yaml:"-" doc:"on, or a model or role."`
	Advisor         string        `json:"advisor,omitempty" yaml:"-" doc:"on, or a model or role."`
	Blocking        bool          `json:"blocking,omitempty" yaml:"blocking,omitempty"`
	AutoloadSkills  []string      `json:"autoload_skills,omitempty" yaml:"autoload_skills,omitempty,flow"`
	Template        bool          `json:"template,omitempty" yaml:"template,omitempty"`
	Color           string        `json:"color,omitempty" yaml:"color,omitempty" enum:"blue,green,teal,purple,pink,orange,yellow,red"`
	ExternalAgent   *External     `json:"external_agent,omitempty" yaml:"external_agent,omitempty"`
	MCPServers      []Server      `json:"mcp_servers,omitempty" yaml:"mcp_servers,omitempty"`
	Output          string        `json:"output,omitempty" yaml:"-" doc:"A JSON Schema, as JSON."`
	Examples        []string      `json:"examples,omitempty" yaml:"examples,omitempty" doc:"Sample requests, which never reach a prompt."`
}

// Markdown spells the keys as one of Drover's own agent files, which reads back to the same rights.
func (k Keys) Markdown() string {
	header := struct {
		Keys          `yaml:",inline"`
		Model         any `yaml:"model,omitempty,flow"`
		ContextWindow any `yaml:"context_window,omitempty"`
		Prewalk       any `yaml:"prewalk,omitempty"`
		Advisor       any `yaml:"advisor,omitempty"`
		Output        any `yaml:"output,omitempty"`
	}{Keys: k, Prewalk: switchValue(k.Prewalk), Advisor: switchValue(k.Advisor)}
	header.Description = oneLine(k.Description)
	if len(k.Model) == 1 {
		header.Model = k.Model[0]
	} else if len(k.Model) > 1 {
		header.Model = k.Model
	}
	if k.ContextWindow != 0 {
		header.ContextWindow = k.ContextWindow.Value()
	}
	if k.Output != "" && json.Unmarshal([]byte(k.Output), &header.Output) != nil {
		header.Output = k.Output // reading it back says what is wrong
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(header) // plain data always encodes
	return "---\n" + text.String() + "---\n" + strings.TrimSpace(k.Instructions) + "\n"
}

func switchValue(written string) any {
	switch written {
	case "":
		return nil
	case switchedOn:
		return true
	default:
		return written
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
