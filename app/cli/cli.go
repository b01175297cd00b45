// Package cli is the drover command. Every subcommand is a client of the engine's API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/app/daemon"
	"drover/backend/config"
)

// exitCode ends the command with nothing more to say.
type exitCode int

const (
	exitFailed  exitCode = 1
	exitUsage   exitCode = 2
	exitPartial exitCode = 3
	// exitInterrupted is what shells report for Ctrl-C.
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", c) }

// exitFor is the exit status of work that ended so, or nil if it completed.
func exitFor(status string) error {
	switch status {
	case "completed":
		return nil
	case "partial", "denied":
		return exitPartial
	default:
		return exitFailed
	}
}

// usageError is a mistake in how the command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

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
		quitCommand(),
		engineCommand(),
	)
	root.Version, root.SilenceErrors, root.SilenceUsage = daemon.Version, true, true
	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }

	command, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		err = usagef("%w\nSee: %s --help", err, command.CommandPath())
	}
	return int(report(err))
}

func report(err error) exitCode {
	if code, isCode := errors.AsType[exitCode](err); isCode || err == nil {
		return code
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, plain(err.Error()))
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		return exitUsage
	}
	return exitFailed
}

func home() (string, error) {
	home, err := config.Home()
	if err != nil {
		return "", err
	}
	return filepath.Abs(home)
}

// withClient makes a command's RunE from a function that calls the engine.
func withClient(run func(cmd *cobra.Command, engine *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, err := home()
		if err != nil {
			return err
		}
		return run(cmd, client.New(home), args)
	}
}

// group is a command that only holds others. A word that names none of them is bad usage.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	command.AddCommand(commands...)
	return command
}
