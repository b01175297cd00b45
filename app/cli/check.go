package cli

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/check"
	"drover/backend/models"
)

func checkCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use:   "check [MODEL]",
		Short: "Try whether a model can call tools, delegate and edit, and how fast it is",
		Long: "Put a model, or the default one, through a trial of about a minute. The result is kept,\n" +
			"and decides whether Drover guides the model.",
		Args: cobra.MaximumNArgs(1), RunE: withClient(checkModel),
	})
}

// checkedModel is what "drover models check --json" prints.
type checkedModel struct {
	Model string `json:"model"`
	models.CheckResult
}

func checkModel(cmd *cobra.Command, drover *client.Client, args []string) error {
	ctx, began := cmd.Context(), time.Now()
	var started check.Progress
	wanted := api.NewCheck{Model: strings.Join(args, ""), Environ: os.Environ()}
	if err := drover.Call(ctx, http.MethodPost, "/api/checks", wanted, &started); err != nil {
		return err
	}
	cmd.PrintErrln("Checking", oneLine(started.Model))
	if err := followCheck(cmd, drover, started.Model); err != nil {
		return err
	}
	overview, err := modelOverview(ctx, drover)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(overview.Models, func(m models.InstalledModel) bool {
		return m.Name == started.Model && m.Check != nil && m.Check.At.After(began)
	})
	if at < 0 {
		return errors.New("The check was stopped from elsewhere. Run it again to get a result.")
	}
	return printCheck(cmd, checkedModel{started.Model, *overview.Models[at].Check})
}

// followCheck shows a check's progress on stderr until it ends. Ctrl-C cancels it.
func followCheck(cmd *cobra.Command, drover *client.Client, model string) error {
	ctx, progress := cmd.Context(), newProgressLine(cmd)
	var failure error
	err := watchList(ctx, drover, "/api/checks", func(checks []check.Progress) (ended bool) {
		at := slices.IndexFunc(checks, func(p check.Progress) bool { return p.Model == model })
		switch {
		case at < 0:
		case checks[at].Failure != "":
			failure = errors.New(checks[at].Failure)
		default:
			progress.show(fmt.Sprintf("%3d%% %s", checks[at].Percent, oneLine(checks[at].Step)), checks[at].Step)
		}
		return at < 0 || failure != nil
	})
	progress.clear()
	if ctx.Err() != nil {
		cmd.PrintErrln("The check was cancelled.")
		failure = ctx.Err()
	}
	if failure == nil {
		return err
	}
	return errors.Join(failure, dismiss(ctx, drover, "/api/checks?"+url.Values{"name": {model}}.Encode()))
}

func printCheck(cmd *cobra.Command, checked checkedModel) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, checked)
	}
	words := map[check.Outcome]string{check.Passed: "yes", check.Failed: "no", check.Untried: "-"}
	var lines []string
	err := printList(cmd, checked.Abilities, []string{"CAN IT", "BY ITSELF", "GUIDED"}, func(ability check.Ability) []string {
		lines = append(lines, ability.Native.Miss, ability.Guided.Miss)
		return []string{ability.Name, words[ability.Native.Outcome], words[ability.Guided.Outcome]}
	})
	if checked.Reads > 0 && checked.Writes > 0 {
		lines = append(lines, fmt.Sprintf("It reads %.0f and writes %.1f tokens a second.", checked.Reads, checked.Writes))
	}
	lines = slices.DeleteFunc(append(lines, checked.Verdict), func(line string) bool { return line == "" })
	fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", plain(strings.Join(lines, "\n")))
	return err
}

// checkCell sums up a check for the listing.
func checkCell(result *models.CheckResult) string {
	if result == nil {
		return "-"
	}
	summary := "passed"
	switch {
	case slices.ContainsFunc(result.Abilities, func(a check.Ability) bool { return a.Guided.Outcome == check.Failed }):
		summary = "weak even guided"
	case !result.Reliable():
		summary = "passed guided"
	}
	if result.Writes > 0 {
		summary += fmt.Sprintf(", %.0f tokens/s", result.Writes)
	}
	return summary
}
