package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"drover/backend/agent"
)

const (
	defaultPersona = "You are Drover, a concise assistant for a software developer."
	toolRules      = "Paths are relative to the project. Check with tools before you state facts about it, and report only what you saw or did."
	delegationRule = "Hand work that fits a subagent to it with task. The user sees each report, so never repeat one: " +
		"do what is left, or close in one sentence."
	reportRule = "Your last message is your report."

	maxRoster      = 30
	maxDescription = 200
)

// Section is a part of a system prompt. Its name tells the user what takes the space.
type Section struct{ Name, Text string }

// System is a system prompt.
type System []Section

// ForLead is the lead's system prompt. A guided lead is told of tools and agents only at the steps that offer them.
func ForLead(persona, project string, roster []agent.Definition, guided bool) System {
	system := System{{"the persona in SOUL.md", cmp.Or(persona, defaultPersona)}}
	if !guided {
		system = append(system, Section{"Drover's rules", toolRules})
		if len(roster) > 0 {
			system = append(system, Section{"the list of subagents", delegationRule + "\n" + Roster(roster)})
		}
	}
	return system.withProject(project)
}

// ForSubagent is a subagent's system prompt.
func ForSubagent(instructions, project string, callsTools bool) System {
	system := System{{"the agent's instructions", instructions}}
	if callsTools {
		system = append(system, Section{"Drover's rules", toolRules + " " + reportRule})
	}
	return system.withProject(project)
}

// WithOutput adds the schema that a report must fit.
func (s System) WithOutput(schema []byte) System {
	return append(s, Section{"the agent's output schema", "Your report must be JSON that fits this schema:\n" + string(schema)})
}

// Offered is the agents that a model chooses among. The rest still run when the user names them.
func Offered(agents []agent.Definition) []agent.Definition {
	var own, builtIn []agent.Definition
	for _, definition := range agents {
		if definition.BuiltIn {
			builtIn = append(builtIn, definition)
		} else {
			own = append(own, definition)
		}
	}
	return append(own[:min(len(own), maxRoster-len(builtIn))], builtIn...)
}

// Roster lists agents, one to a line.
func Roster(agents []agent.Definition) string {
	lines := make([]string, len(agents))
	for i, definition := range agents {
		lines[i] = fmt.Sprintf("- %s: %s", definition.Name, Headline(definition.Description, maxDescription))
	}
	return strings.Join(lines, "\n")
}

func (s System) withProject(instructions string) System {
	if instructions == "" {
		return s
	}
	return append(s, Section{"the project's AGENTS.md", "Project instructions:\n" + instructions})
}

func (s System) String() string {
	texts := make([]string, len(s))
	for i, section := range s {
		texts[i] = section.Text
	}
	return Paragraphs(texts...)
}

// Paragraphs joins the texts that are not blank.
func Paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}
