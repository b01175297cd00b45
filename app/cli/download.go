package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/ollama/ollama/format"
	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/models"
)

func addModel(cmd *cobra.Command, drover *client.Client, args []string) error {
	name, err := downloadModel(cmd, drover, models.Anchor(args[0]))
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), name)
	}
	return err
}

// downloadModel adds a model with its progress on stderr, and returns its name. Ctrl-C cancels the download.
func downloadModel(cmd *cobra.Command, drover *client.Client, source string) (string, error) {
	ctx := cmd.Context()
	var download models.Download
	if err := drover.Call(ctx, http.MethodPost, "/api/models", api.NewModel{Source: source, Environ: os.Environ()}, &download); err != nil {
		return "", err
	}
	progress := newProgressLine(cmd)
	ended, err := followDownload(ctx, drover, download.ID, progress)
	progress.clear()
	if ctx.Err() != nil || err == nil {
		if err := dismiss(ctx, drover, "/api/downloads/"+download.ID); err != nil {
			return "", err
		}
	}
	switch {
	case ctx.Err() != nil:
		cmd.PrintErrln("The download was cancelled.")
		return "", ctx.Err()
	case err != nil:
		return "", err
	case ended.State == models.Failed:
		return "", errors.New(ended.Message)
	case ended.Message != "":
		cmd.PrintErrln(plain(ended.Message))
	}
	return ended.Model, nil
}

func followDownload(ctx context.Context, drover *client.Client, id string, progress *progressLine) (models.Download, error) {
	var latest models.Download
	err := watchList(ctx, drover, "/api/downloads", func(downloads []models.Download) (ended bool) {
		latest = models.Download{}
		if at := slices.IndexFunc(downloads, func(d models.Download) bool { return d.ID == id }); at >= 0 {
			latest = downloads[at]
		}
		if latest.State == models.Downloading {
			progress.show(downloadLine(latest))
		}
		return latest.State != models.Downloading
	})
	if err == nil && latest.ID == "" {
		err = errors.New("The download was stopped from elsewhere. Add the model again to go on.")
	}
	return latest, err
}

// downloadLine has a milestone for each step and each tenth of it.
func downloadLine(download models.Download) (line, milestone string) {
	if download.Total == 0 {
		return download.Step + "…", download.Step
	}
	percent := download.Completed * 100 / download.Total
	line = fmt.Sprintf("%s %d%% (%s of %s)", download.Step, percent, format.HumanBytes(download.Completed), format.HumanBytes(download.Total))
	return line, fmt.Sprint(download.Step, percent/10)
}
