package cli

import (
	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/app/daemon"
)

func engineCommand() *cobra.Command {
	return &cobra.Command{
		Use: daemon.Subcommand, Short: "Run the engine in the foreground", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := home()
			if err != nil {
				return err
			}
			return daemon.Run(daemon.WhileInstalled(cmd.Context()), daemon.Endpoint{Home: home})
		},
	}
}

func quitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: "Stop the engine and whatever it is doing", Args: cobra.NoArgs,
		RunE: withClient(func(cmd *cobra.Command, engine *client.Client, _ []string) error {
			wasRunning, err := engine.Quit(cmd.Context())
			switch {
			case err != nil:
				return err
			case wasRunning:
				cmd.PrintErrln("The engine has stopped.")
			default:
				cmd.PrintErrln("The engine is not running.")
			}
			return nil
		}),
	}
}
