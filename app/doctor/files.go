package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/mcp"
	"drover/backend/mcpconfig"
	"drover/backend/plugin"
	"drover/backend/policy"
	"drover/backend/program"
	"drover/backend/shellenv"
	"drover/backend/skill"
	"drover/backend/tool"
	"drover/backend/workflow"
)

func (c *Check) addFlaws(status Status, flaws ...document.Flaw) {
	for _, flaw := range flaws {
		c.add(status, "%v", flaw)
	}
}

// checkFiles reads what the user has written, and starts none of it.
func checkFiles(home, workspace string, settings config.Settings, settingsErr error) []Check {
	registry := agent.Load(home, workspace, settings)
	own := checkSettings(home, settings, settingsErr)

	agents := newCheck("agents", tool.Count(len(registry.Agents), "agent", "agents"))
	for _, broken := range registry.Broken {
		if !slices.Contains(own.Findings, Finding{Problem, broken.Error()}) {
			agents.addFlaws(Problem, broken.Flaw)
		}
	}
	agents.addFlaws(Warning, registry.Warnings...)
	agents.addFlaws(Problem, plugin.Find(home, workspace).Problems...)
	if settingsErr == nil && !settings.Delegation.Enabled {
		agents.add(Warning, "Subagents are turned off. To use them, set delegation.enabled to true in the settings.")
	}

	installed := skill.Load(home, workspace)
	skills := newCheck("skills", tool.Count(len(installed.Skills), "skill", "skills"))
	skills.addFlaws(Problem, installed.Problems...)

	return []Check{own, agents, skills, checkWorkflows(home, workspace, registry), checkServers(home, workspace, registry)}
}

func checkSettings(home string, settings config.Settings, err error) Check {
	path := config.SettingsPath(home)
	check := newCheck("settings", path)
	_, soulErr := config.Soul(home)
	if err = cmp.Or(err, soulErr); err != nil {
		check.addFlaws(Problem, document.In(path, err))
	}
	check.addFlaws(Warning, settings.Warnings...)
	return check
}

func checkWorkflows(home, workspace string, registry agent.Registry) Check {
	workflows := workflow.Load(home, workspace, func(name string) error {
		_, err := registry.Find(name)
		return err
	})
	check := newCheck("workflows", tool.Count(len(workflows), "workflow", "workflows"))
	for _, w := range workflows {
		check.addFlaws(Problem, w.Flaws...)
	}
	return check
}

func checkServers(home, workspace string, registry agent.Registry) Check {
	manager := mcp.New(mcp.Options{Home: home, Changed: func() {}})
	defer manager.Close()
	// A listing starts nothing, so an entry that awaits approval can be examined like any other.
	listing := manager.List(mcp.Scope{Workspace: workspace, Agents: registry.Agents, Approved: func(policy.Effect) bool { return true }})
	check := newCheck("mcp", tool.Count(len(listing.Servers), "server", "servers"))
	check.addFlaws(Problem, listing.Flaws...)
	for _, server := range listing.Servers {
		if problem := cmp.Or(server.Problem, missingProgram(server.Entry)); problem != "" && server.Enabled && server.State != "hidden" {
			status := Problem
			if server.Source == mcp.FromAgent { // only that agent is affected
				status = Warning
			}
			check.add(status, "The server %s cannot be used. %s", server.Name, problem)
		}
	}
	return check
}

// missingProgram passes over a command that is known only once its variables and its folder are.
func missingProgram(entry mcpconfig.Entry) string {
	relative := !filepath.IsAbs(entry.Command) && filepath.Base(entry.Command) != entry.Command
	if entry.Command == "" || relative || strings.Contains(entry.Command, "$") || entry.Env["PATH"] != "" {
		return ""
	}
	if err := program.Locate(program.Launch{Command: entry.Command, Args: entry.Args, Environ: shellenv.Merged(os.Environ())}); err != nil {
		return err.Error()
	}
	return ""
}
