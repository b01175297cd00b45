package cli

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/skill"
)

func pluginsCommand() *cobra.Command {
	return listing("plugins", "List the installed plugins, and switch them on or off",
		withJSON(agentsVerb("list", "List the installed plugins", cobra.NoArgs, agentsCall.listPlugins)),
		agentsVerb("enable PLUGIN", "Switch a plugin on", cobra.ExactArgs(1), switchingPlugin(true)),
		agentsVerb("disable PLUGIN", "Switch a plugin off", cobra.ExactArgs(1), switchingPlugin(false)))
}

func (a agentsCall) listPlugins([]string) error {
	listing, err := client.Get[api.Plugins](a.cmd.Context(), a.drover, a.url("/api/plugins", nil))
	if err != nil {
		return err
	}
	defer reportFlaws(a.cmd, "error", listing.Problems)
	header := []string{"ID", "ENABLED", "AGENTS", "SKILLS", "WORKFLOWS", "MCP SERVERS", "SOURCE"}
	return printListOr(a.cmd, "No plugin is installed. A plugin is a folder under plugins in Drover's home.", listing.Plugins, header, func(p api.InstalledPlugin) []string {
		return []string{p.ID, yesOrNo[p.Enabled], fmt.Sprint(p.Agents), fmt.Sprint(p.Skills), fmt.Sprint(p.Workflows), yesOrNo[p.MCP], string(p.Source)}
	})
}

var yesOrNo = map[bool]string{true: "yes", false: "no"}

func switchingPlugin(enabled bool) func(agentsCall, []string) error {
	return func(a agentsCall, args []string) error {
		change := api.PluginChange{Workspace: a.workspace, ID: args[0], Enabled: enabled}
		return a.confirmSwitch(args[0], enabled, a.drover.Call(a.cmd.Context(), http.MethodPut, "/api/plugins", change, nil))
	}
}

func (a agentsCall) listSkills([]string) error {
	listing, err := client.Get[api.Skills](a.cmd.Context(), a.drover, a.url("/api/skills", nil))
	if err != nil {
		return err
	}
	defer reportFlaws(a.cmd, "error", listing.Problems)
	return printListOr(a.cmd, "There are no skills. A skill is a file such as .skills/release-notes/SKILL.md.", listing.Skills, []string{"NAME", "DESCRIPTION", "SOURCE"}, func(s skill.Skill) []string {
		return []string{s.Name, shorten(s.Description, descriptionWidth), s.Source}
	})
}
