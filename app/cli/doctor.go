package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"drover/app/client"
	"drover/app/doctor"
)

func doctorCommand() *cobra.Command {
	command := withJSON(&cobra.Command{
		Use: "doctor", Short: "Find what keeps Drover from working, and say what to do", Args: cobra.NoArgs,
		Long: "Check the engine, the store, Ollama and its models, your files, the sandbox, git and the display.\n" +
			"Exit status: 0 if all is well or there are only warnings, 1 if there is a problem.",
	})
	dir := command.Flags().String("dir", "", "the `folder` of the project to check too (default: the current one)")
	command.RunE = withClient(func(cmd *cobra.Command, engine *client.Client, _ []string) error {
		workspace, err := workspaceFolder(*dir)
		if err != nil {
			return err
		}
		home, err := home()
		if err != nil {
			return err
		}
		report := doctor.Examine(cmd.Context(), engine, home, workspace)
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case wantsJSON(cmd):
			err = printJSON(cmd, report)
		default:
			printReport(cmd.OutOrStdout(), report)
		}
		if err == nil && report.Status == doctor.Problem {
			return exitFailed
		}
		return err
	})
	return command
}

func printReport(out io.Writer, report doctor.Report) {
	marks := map[doctor.Status]string{doctor.OK: "✓", doctor.Warning: "!", doctor.Problem: "✗"}
	fmt.Fprintf(out, "Drover %s\n\n", report.Version)
	for _, check := range report.Checks {
		fmt.Fprintf(out, "%s %-10s %s\n", marks[check.Status], oneLine(check.Name), oneLine(check.Summary))
		for _, finding := range check.Findings {
			fmt.Fprintf(out, "    %s\n", strings.ReplaceAll(plain(finding.Message), "\n", "\n    "))
		}
	}
	fmt.Fprintf(out, "\n%s\n", map[doctor.Status]string{
		doctor.OK:      "Drover is ready.",
		doctor.Warning: "Drover works, with the limits marked !.",
		doctor.Problem: "Put right what is marked ✗, then run this again.",
	}[report.Status])
}
