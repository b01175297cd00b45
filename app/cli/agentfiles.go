package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/agent"
	"drover/backend/mcp"
	"drover/backend/tool"
	"drover/backend/workflow"
)

func (a agentsCall) destination() api.Destination {
	if inProject, _ := a.cmd.Flags().GetBool("project"); inProject {
		return api.Destination{Workspace: a.workspace, To: "project"}
	}
	return api.Destination{Workspace: a.workspace, To: "home"}
}

func writingAgents(command *cobra.Command) *cobra.Command {
	command.Flags().Bool("project", false, "write to the project's .drover/agents instead of your own agents folder")
	return withJSON(command)
}

func (a agentsCall) importPath(args []string) error {
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	return a.write("/api/agents/import", api.AgentImport{Destination: a.destination(), Path: path})
}

func (a agentsCall) unpack([]string) error { return a.write("/api/agents/unpack", a.destination()) }

func (a agentsCall) write(route string, body any) error {
	var reports []agent.Imported
	if err := a.drover.Call(a.cmd.Context(), http.MethodPost, route, body, &reports); err != nil {
		return err
	}
	return a.printReports(reports, "written")
}

// printReports fails if any definition is broken. One that is there already is no failure.
func (a agentsCall) printReports(reports []agent.Imported, done string) error {
	var lines []string
	sound, broken := 0, 0
	for _, report := range reports {
		switch {
		case report.Exists:
			lines = append(lines, "skipped: "+report.Problem)
			continue
		case report.Problem != "":
			lines, broken = append(lines, "error: "+report.Problem), broken+1
			continue
		}
		sound++
		lines = append(lines, report.Name+": "+cmp.Or(report.Path, report.From), "  tools: "+cmp.Or(strings.Join(report.Tools, ", "), "none"))
		for _, note := range report.Notes {
			lines = append(lines, "  note: "+note)
		}
	}
	lines = append(lines, fmt.Sprintf("%s %s, of %d.", tool.Count(sound, "agent", "agents"), done, len(reports)))
	err := a.print(reports, strings.Join(lines, "\n")+"\n")
	if err == nil && broken > 0 {
		return exitFailed
	}
	return err
}

func (a agentsCall) check(args []string) error {
	if len(args) == 0 {
		return a.checkProject()
	}
	var reports []agent.Imported
	for _, arg := range args {
		path, err := filepath.Abs(arg)
		if err != nil {
			return err
		}
		found, err := client.Get[[]agent.Imported](a.cmd.Context(), a.drover, a.url("/api/agents/check", url.Values{"path": {path}}))
		if err != nil {
			return err
		}
		reports = append(reports, found...)
	}
	return a.printReports(reports, "sound")
}

// checkProject fails if anything that the project could use is broken.
func (a agentsCall) checkProject() error {
	ctx := a.cmd.Context()
	agents, agentsErr := client.Get[api.Agents](ctx, a.drover, a.url("/api/agents", nil))
	skills, skillsErr := client.Get[api.Skills](ctx, a.drover, a.url("/api/skills", nil))
	workflows, workflowsErr := client.Get[workflow.Registry](ctx, a.drover, a.url("/api/workflows", nil))
	servers, serversErr := client.Get[mcp.ServerListing](ctx, a.drover, a.url("/api/servers", nil))
	if err := cmp.Or(agentsErr, skillsErr, workflowsErr, serversErr); err != nil {
		return err
	}
	others := slices.Concat(skills.Problems, servers.Flaws)
	for _, w := range workflows {
		others = append(others, w.Flaws...)
	}
	if !wantsJSON(a.cmd) {
		reportAgentProblems(a.cmd, agents)
		reportFlaws(a.cmd, "error", others)
	}
	problems := append(flawsOf(agents), others...)
	summary := fmt.Sprintf("Read %s, %s, %s and %s, with %s.\n",
		tool.Count(len(agents.Agents), "agent", "agents"), tool.Count(len(skills.Skills), "skill", "skills"),
		tool.Count(len(workflows), "workflow", "workflows"), tool.Count(len(servers.Servers), "MCP server", "MCP servers"),
		tool.Count(len(problems), "error", "errors"))
	if err := a.print(problems, summary); err != nil || len(problems) == 0 {
		return err
	}
	return exitFailed
}
