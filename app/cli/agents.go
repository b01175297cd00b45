package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/config/document"
)

func agentsCommand() *cobra.Command {
	lists := func(command *cobra.Command) *cobra.Command {
		command.Flags().String("dir", ".", "the project's folder")
		command.Args, command.RunE = cobra.NoArgs, withClient(listAgents)
		return withJSON(command)
	}
	return lists(group("agents", "List the subagents",
		lists(&cobra.Command{Use: "list", Short: "List the subagents, and the definitions that did not load"})))
}

func listAgents(cmd *cobra.Command, engine *client.Client, _ []string) error {
	dir := cmd.Flag("dir").Value.String()
	workspace, err := filepath.Abs(dir)
	if info, statErr := os.Stat(workspace); cmp.Or(err, statErr) != nil || !info.IsDir() {
		return usagef("There is no folder at %s. Give --dir the folder of a project.", dir)
	}
	listing, err := client.Get[api.Agents](cmd.Context(), engine, "/api/agents?"+url.Values{"workspace": {workspace}}.Encode())
	if err != nil {
		return err
	}
	header := []string{"NAME", "DESCRIPTION", "MODEL", "CONTEXT", "MCP SERVERS", "SOURCE"}
	if err := printList(cmd, listing.Agents, header, agentRow); err != nil {
		return err
	}
	reportAgentProblems(cmd, listing)
	return nil
}

const descriptionWidth = 48

func agentRow(agent api.Agent) []string {
	window := "auto"
	if agent.ContextWindow != 0 {
		window = fmt.Sprint(agent.ContextWindow.Value())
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
	for _, warning := range listing.Warnings {
		cmd.PrintErrln(oneLine("warning: " + warning.Error()))
	}
	reported := map[document.Flaw]bool{}
	for _, problem := range listing.Problems {
		if !reported[problem.Flaw] {
			cmd.PrintErrln(oneLine("error: " + problem.Error()))
		}
		reported[problem.Flaw] = true
	}
	if !listing.Enabled {
		cmd.PrintErrln("Subagents are turned off. To use them, set delegation.enabled to true in the settings.")
	}
}
