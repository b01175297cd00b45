package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/config/document"
)

func agentsCommand() *cobra.Command {
	return listing("agents", "List, check and manage the subagents",
		withJSON(agentsVerb("list", "List the subagents, and the definitions that did not load", cobra.NoArgs, agentsCall.list)),
		withJSON(agentsVerb("show AGENT", "Show a subagent as it would run", cobra.ExactArgs(1), agentsCall.show)),
		withJSON(agentsVerb("check [PATH]...", "Check the agents, skills, workflows and MCP entries, or the given agent files", cobra.ArbitraryArgs, agentsCall.check)),
		writingAgents(agentsVerb("import PATH", "Copy a Claude Code, OpenCode or Copilot file or folder as Drover's own", cobra.ExactArgs(1), agentsCall.importPath)),
		agentsVerb("export AGENT", "Print a subagent of any format as one of Drover's own files", cobra.ExactArgs(1), agentsCall.export),
		writingAgents(agentsVerb("unpack", "Write the built-in subagents as files that you can edit", cobra.NoArgs, agentsCall.unpack)),
		agentsVerb("enable AGENT", "Switch a subagent on", cobra.ExactArgs(1), switchingAgent(true)),
		agentsVerb("disable AGENT", "Switch a subagent off, without touching its file", cobra.ExactArgs(1), switchingAgent(false)),
		listing("skills", "List the skills", withJSON(agentsVerb("list", "List the skills", cobra.NoArgs, agentsCall.listSkills))),
		generateCommand(),
		pluginsCommand(),
	)
}

// agentsCall is one use of a command that concerns a project's agents.
type agentsCall struct {
	cmd       *cobra.Command
	drover    *client.Client
	workspace string
}

func agentsVerb(use, short string, args cobra.PositionalArgs, run func(agentsCall, []string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: args}
	command.Flags().String("dir", ".", "the project's `folder`")
	command.RunE = withClient(func(cmd *cobra.Command, drover *client.Client, args []string) error {
		workspace, err := projectFolder(cmd)
		if err != nil {
			return err
		}
		return run(agentsCall{cmd, drover, workspace}, args)
	})
	return command
}

func (a agentsCall) url(path string, query url.Values) string {
	all := url.Values{"workspace": {a.workspace}}
	maps.Copy(all, query)
	return path + "?" + all.Encode()
}

// print prints the value with --json, and else the text.
func (a agentsCall) print(value any, text string) error {
	if wantsJSON(a.cmd) {
		return printJSON(a.cmd, value)
	}
	_, err := fmt.Fprint(a.cmd.OutOrStdout(), plain(text))
	return err
}

// list reads the files itself, since starting an engine would take longer than all the rest.
func (a agentsCall) list([]string) error {
	home, err := home()
	if err != nil {
		return err
	}
	listing := api.ListAgents(home, a.workspace)
	defer reportAgentProblems(a.cmd, listing)
	return printList(a.cmd, listing.Agents, []string{"NAME", "DESCRIPTION", "MODEL", "CONTEXT", "MCP SERVERS", "SOURCE"}, agentRow)
}

func (a agentsCall) definition(name string) (api.AgentDefinition, error) {
	return client.Get[api.AgentDefinition](a.cmd.Context(), a.drover, a.url("/api/agents/definition", url.Values{"name": {name}}))
}

func (a agentsCall) export(args []string) error {
	definition, err := a.definition(args[0])
	if err != nil {
		return err
	}
	return a.print(nil, definition.Markdown)
}

func (a agentsCall) show(args []string) error {
	definition, err := a.definition(args[0])
	if err != nil {
		return err
	}
	shown, row := definition.Agent, agentRow(definition.Agent)
	var text strings.Builder
	add := func(label string, values ...string) {
		if value := strings.Join(values, ", "); value != "" {
			fmt.Fprintf(&text, "%-13s%s\n", label, oneLine(value))
		}
	}
	add("Name", row[0])
	add("Description", shown.Description)
	add("Source", string(shown.Source)+" "+shown.Path)
	add("Model", row[2])
	add("Fallbacks", shown.Fallbacks...)
	add("Thinking", markInherited(string(shown.Effort), shown.Inherited.Effort))
	add("Context", row[3])
	add("Max turns", fmt.Sprint(shown.MaxTurns))
	if len(shown.MCPServers) > 0 { // they replace the shared servers
		shown.MCPTools = nil
	}
	add("Tools", cmp.Or(strings.Join(slices.Concat(shown.Tools, shown.MCPTools), ", "), "none"))
	add("MCP servers", shown.MCPServers...)
	add("Spawns", shown.Spawns...)
	add("Skills", definition.Written.AutoloadSkills...)
	for _, hidden := range shown.Hides {
		add("Hides", string(hidden.Source)+" "+hidden.Path)
	}
	for _, note := range shown.Notes {
		add("Note", note)
	}
	return a.print(definition.Agent, text.String()+"\n"+shown.Instructions+"\n")
}

func switchingAgent(enabled bool) func(agentsCall, []string) error {
	return func(a agentsCall, args []string) error {
		change := api.OverrideChange{Workspace: a.workspace, Name: args[0], Enabled: &enabled}
		return a.confirmSwitch(args[0], enabled, a.drover.Call(a.cmd.Context(), http.MethodPatch, "/api/agents/override", change, nil))
	}
}

func (a agentsCall) confirmSwitch(name string, enabled bool, err error) error {
	if err != nil {
		return err
	}
	return a.print(nil, name+map[bool]string{true: " is enabled.\n", false: " is disabled.\n"}[enabled])
}

const descriptionWidth = 48

func agentRow(agent api.Agent) []string {
	window := "auto"
	if agent.ContextWindow != 0 {
		window = fmt.Sprint(agent.ContextWindow.Value())
	}
	if !agent.Enabled {
		agent.Name += " (disabled)"
	}
	return []string{
		agent.Name,
		shorten(agent.Description, descriptionWidth),
		markInherited(cmp.Or(agent.Model, "auto"), agent.Inherited.Model),
		markInherited(window, agent.Inherited.ContextWindow),
		cmp.Or(strings.Join(agent.MCPServers, ", "), "-"),
		string(agent.Source),
	}
}

func markInherited(value string, inherited bool) string {
	if inherited {
		return value + " (inherited)"
	}
	return value
}

func reportAgentProblems(cmd *cobra.Command, listing api.Agents) {
	for _, agent := range listing.Agents {
		for _, note := range agent.Notes {
			cmd.PrintErrln(oneLine("note: " + agent.Name + ": " + note))
		}
	}
	reportFlaws(cmd, "warning", listing.Warnings)
	reportFlaws(cmd, "error", flawsOf(listing))
	if offer := listing.Offer; offer != nil {
		cmd.PrintErrln(oneLine("Claude Code has agents here that Drover lacks. To copy them: drover agents import --project " + strconv.Quote(offer.Folder)))
	}
	if !listing.Enabled {
		cmd.PrintErrln("Subagents are turned off. To use them, set delegation.enabled to true in the settings.")
	}
}

// flawsOf names a broken file once, however many agents it was to define.
func flawsOf(listing api.Agents) []document.Flaw {
	flaws := []document.Flaw{}
	for _, broken := range listing.Problems {
		if !slices.Contains(flaws, broken.Flaw) {
			flaws = append(flaws, broken.Flaw)
		}
	}
	return flaws
}

func reportFlaws(cmd *cobra.Command, kind string, flaws []document.Flaw) {
	for _, flaw := range flaws {
		cmd.PrintErrln(oneLine(kind + ": " + flaw.Error()))
	}
}
