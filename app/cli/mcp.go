package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/app/mcpserver"
	"drover/backend/engine"
)

func mcpCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use: "mcp", Short: "Offer the subagents, workflows and jobs to another agent, as an MCP server on stdio",
		Example: "  claude mcp add drover -- drover mcp",
		Args: func(cmd *cobra.Command, args []string) error {
			if err := cobra.NoArgs(cmd, args); err != nil {
				return err
			}
			return flags.check(nil)
		},
		RunE: withClient(func(cmd *cobra.Command, drover *client.Client, _ []string) error {
			workspace, err := workspaceFolder(flags.dir)
			if err != nil {
				return err
			}
			if workspace == "" {
				return errNoWorkspace
			}
			if workspace, err = filepath.EvalSymlinks(workspace); err != nil { // as its chats spell it
				return err
			}
			if isTerminal(os.Stdin) {
				cmd.PrintErrln("This is an MCP server for another agent to start, and it now waits for one on stdin. Press Ctrl-C to stop.")
			}
			chat := engine.NewChat{Workspace: workspace, Model: flags.model, Mode: flags.mode}
			return mcpserver.Serve(cmd.Context(), drover, chat, flags.allow, cmd.InOrStdin(), cmd.OutOrStdout())
		}),
	}
	flags.addRights(command)
	return command
}
