// Package cli is the drover command. Every subcommand is a client of the engine's API.
package cli

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"drover/app/daemon"
)

// Main runs the command line and returns the exit code. The page is the built front end.
func Main(page fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	cobra.MousetrapHelpText = "" // a double click on Windows opens the window
	root := windowCommand(page)
	root.AddCommand(
		agentsCommand(),
		modelsCommand(),
		runCommand(),
		jobsCommand(),
		workflowsCommand(),
		chatsCommand(),
		memoryCommand(),
		hostsCommand(),
		usageCommand(),
		auditCommand(),
		serveCommand(page),
		mcpCommand(),
		doctorCommand(),
		quitCommand(),
		engineCommand(),
	)
	explainMistakes(root)
	addCompletion(root)
	root.Version, root.SilenceErrors, root.SilenceUsage = daemon.Version, true, true
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }

	command, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		err = usagef("%w\nSee: %s --help", err, command.CommandPath())
	}
	if home, homeErr := home(); homeErr == nil && understood && !forShell(command) {
		warnOfDamage(home)
	}
	return int(report(err))
}
