package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/app/desktop"
	"drover/app/serve"
	"drover/backend/config"
)

func windowCommand(page fs.FS) *cobra.Command {
	return &cobra.Command{
		Use:   "drover [DIR]",
		Short: "A lead agent and its specialist subagents, on your own Ollama",
		Long: "Drover runs a lead agent and its specialist subagents on your own Ollama.\n" +
			"With no command it opens the window, on DIR or the current folder.",
		Args:                       cobra.MatchAll(folderOrCommand, cobra.MaximumNArgs(1)),
		SuggestionsMinimumDistance: 2,
		RunE: withClient(func(cmd *cobra.Command, engine *client.Client, args []string) error {
			var dir string
			if len(args) > 0 {
				dir = args[0]
			}
			workspace, err := workspaceFolder(dir)
			if err != nil {
				return err
			}
			relay := client.Relay{Client: engine, Workspace: workspace}
			go relay.Prepare(cmd.Context())
			if reason := desktop.Unavailable(); reason != "" {
				cmd.PrintErrln(reason, "Drover is served to your browser instead.")
				return servePage(cmd, page, relay, serve.DefaultPort)
			}
			return openWindow(cmd, page, relay)
		}),
	}
}

// openWindow opens the home's one window, or brings it forward if it is open.
func openWindow(cmd *cobra.Command, page fs.FS, relay client.Relay) error {
	home, err := home()
	if err != nil {
		return err
	}
	instance, err := desktop.Claim(cmd.Context(), home, relay.Workspace)
	if open, isOpen := errors.AsType[desktop.AlreadyOpen](err); isOpen {
		cmd.PrintErrln(open)
		return nil
	}
	if err != nil {
		return err
	}
	defer instance.Close()
	return desktop.Open(cmd.Context(), page, relay, instance)
}

func folderOrCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || config.IsFolder(args[0]) {
		return nil
	}
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return fmt.Errorf("%q is neither a command nor a folder. Did you mean: drover %s", args[0], similar[0])
	}
	return fmt.Errorf("%q is neither a command nor a folder. To ask something, use: drover run PROMPT", args[0])
}

func serveCommand(page fs.FS) *cobra.Command {
	var port uint16
	var dir string
	command := &cobra.Command{
		Use: "serve", Short: "Serve the window and the API to a browser on this machine", Args: cobra.NoArgs,
		RunE: withClient(func(cmd *cobra.Command, engine *client.Client, _ []string) error {
			workspace, err := workspaceFolder(dir)
			if err != nil {
				return err
			}
			return servePage(cmd, page, client.Relay{Client: engine, Workspace: workspace}, int(port))
		}),
	}
	command.Flags().Uint16Var(&port, "port", serve.DefaultPort, "the `port` on 127.0.0.1; 0 picks a free one")
	command.Flags().StringVar(&dir, "dir", "", "the `folder` to start in (default: the current one)")
	return command
}

func servePage(cmd *cobra.Command, page fs.FS, relay client.Relay, port int) error {
	listener, err := listen(port, cmd.Flags().Changed("port"))
	if err != nil {
		return err
	}
	server := serve.New(listener, page, relay)
	fmt.Fprintln(cmd.OutOrStdout(), server.URL())
	cmd.PrintErrln("Open that address, and keep it to yourself: it acts as you. Press Ctrl-C to stop.")
	return server.Run(cmd.Context())
}

func listen(port int, chosenByUser bool) (net.Listener, error) {
	listener, err := serve.Listen(port)
	switch {
	case err == nil:
		return listener, nil
	case chosenByUser:
		return nil, fmt.Errorf("Port %d cannot be used (%w). Choose another, or leave out --port.", port, err)
	default:
		return serve.Listen(0)
	}
}

// workspaceFolder is the folder that the user named, else the current one. It is empty where that would be the home
// folder or the root, which nobody should hand to an agent by accident.
func workspaceFolder(named string) (string, error) {
	folder, err := filepath.Abs(named)
	if err != nil {
		return "", usagef("The current folder cannot be read (%w). Change to another.", err)
	}
	if !config.IsFolder(folder) {
		return "", usagef("%s is not a folder.", folder)
	}
	userHome, _ := os.UserHomeDir() // without one there is nothing to compare
	if named == "" && (sameFolder(folder, userHome) || sameFolder(folder, filepath.Dir(folder))) {
		return "", nil
	}
	return folder, nil
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
