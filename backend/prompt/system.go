package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"drover/backend/agent"
	"drover/backend/route"
)

const (
	defaultPersona = "You are Drover, a concise assistant for a software developer."
	toolRules      = "Paths are relative to the project. Check with tools before you state facts about it, and report only what you saw or did."
	delegationRule = "Hand work that fits a subagent to it with task. The user sees each report, so never repeat one: " +
		"do what is left, or close in one sentence."
	reportRule = "Your last message is your report."

	spawningRule = "You may hand a part of your task to one of these subagents with task."
	skillRule    = "When a skill fits the task, load it with skill first."

	// A prompt lists this many of the user's own agents. The rest are named to the model when a message matches them.
	maxOwn = 8
	// A description is cut to one of these lengths: the shorter in a long list.
	maxDescription, shortDescription = 200, 110
	// MaxSkills is how many skills it lists.
	MaxSkills = 5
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

// WithSubagents adds the agents that a subagent may delegate to, if there are any.
func (s System) WithSubagents(roster []agent.Definition) System {
	if len(roster) == 0 {
		return s
	}
	return append(s, Section{"the list of subagents", spawningRule + "\n" + Roster(roster)})
}

// WithSkills adds a list of skills, if there are any.
func (s System) WithSkills(skills []route.Entry) System {
	if len(skills) == 0 {
		return s
	}
	return append(s, Section{"the list of skills", listed(skillRule, skills)})
}

// Hint follows a message that matches agents or skills which the system prompt does not list.
func Hint(agents, skills []route.Entry) string {
	return Paragraphs(listed("task also takes these subagents, which may fit:", agents), listed("Load one of these with skill if it fits:", skills))
}

func listed(heading string, entries []route.Entry) string {
	if len(entries) == 0 {
		return ""
	}
	for _, entry := range entries {
		heading += "\n" + bullet(entry.Name, entry.Description, len(entries))
	}
	return heading
}

func bullet(name, description string, among int) string {
	const longList = 12
	width := maxDescription
	if among >= longList {
		width = shortDescription
	}
	return fmt.Sprintf("- %s: %s", name, Headline(description, width))
}

// WithOutput adds the schema that a report must fit.
func (s System) WithOutput(schema []byte) System {
	return append(s, Section{"the agent's output schema", "Your report must be JSON that fits this schema:\n" + string(schema)})
}

// Offered is the agents that a model chooses among. The rest still run when the user names them.
func Offered(agents []agent.Definition) []agent.Definition {
	var own, builtIn []agent.Definition
	for i := range agents {
		switch {
		case agents[i].Unlisted:
		case agents[i].BuiltIn:
			builtIn = append(builtIn, agents[i])
		case len(own) < maxOwn:
			own = append(own, agents[i])
		}
	}
	return append(own, builtIn...)
}

// Roster lists agents, one to a line.
func Roster(agents []agent.Definition) string {
	const maxServers = 6
	lines := make([]string, len(agents))
	for i, definition := range agents {
		lines[i] = bullet(definition.Name, definition.Description, len(agents))
		if servers := definition.Servers; len(servers) > 0 {
			lines[i] += " Has tools for " + strings.Join(servers[:min(len(servers), maxServers)], ", ") + "."
		}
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
