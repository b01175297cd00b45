package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ollama/ollama/format"
	"github.com/spf13/cobra"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/models"
)

func modelsCommand() *cobra.Command {
	command := group("models", "List, add, check and remove models",
		withJSON(&cobra.Command{Use: "list", Short: "List the installed models", Args: cobra.NoArgs, RunE: withClient(listModels)}),
		&cobra.Command{
			Use: "add SOURCE", Short: "Add a model from Ollama's library, Hugging Face, or a GGUF file or folder",
			Example: "  drover models add qwen3.5:9b\n  drover models add hf.co/unsloth/Qwen3.5-4B-GGUF:Q4_K_M\n  drover models add ./model.gguf",
			Args:    cobra.ExactArgs(1), RunE: withClient(addModel),
		},
		checkCommand(),
		&cobra.Command{
			Use: "unload NAME...", Short: "Take models out of memory",
			Args: cobra.MinimumNArgs(1), RunE: forEachModel(http.MethodPost, "/api/models/unload", "Unloaded"),
		},
		&cobra.Command{
			Use: "remove NAME...", Aliases: []string{"rm"}, Short: "Delete models from Ollama",
			Args: cobra.MinimumNArgs(1), RunE: forEachModel(http.MethodDelete, "/api/models", "Removed"),
		},
	)
	command.RunE = withClient(listModels)
	return withJSON(command)
}

// modelsQuery tells the engine which Ollama this terminal means.
func modelsQuery() url.Values { return url.Values{"ollama_host": {os.Getenv("OLLAMA_HOST")}} }

func modelOverview(ctx context.Context, engine *client.Client) (models.ModelOverview, error) {
	return client.Get[models.ModelOverview](ctx, engine, "/api/models?"+modelsQuery().Encode())
}

func startOllama(ctx context.Context, engine *client.Client) error {
	return engine.Call(ctx, http.MethodPost, "/api/ollama/start?"+modelsQuery().Encode(), nil, nil)
}

type listedModel struct {
	models.InstalledModel
	Default bool `json:"default"`
}

func listModels(cmd *cobra.Command, engine *client.Client, _ []string) error {
	if err := startOllama(cmd.Context(), engine); err != nil {
		return err
	}
	overview, err := modelOverview(cmd.Context(), engine)
	if err != nil {
		return err
	}
	if overview.Host.State != models.Running {
		return errors.New(overview.Host.Advice)
	}
	var listed []listedModel
	for _, model := range overview.Models {
		listed = append(listed, listedModel{model, model.Name == overview.Default})
	}
	if len(listed) > 0 || wantsJSON(cmd) {
		if err := printList(cmd, listed, []string{"NAME", "SIZE", "CONTEXT", "ABILITIES", "STATE", "CHECK"}, modelRow); err != nil {
			return err
		}
	}
	switch {
	case overview.Default == "" && len(overview.Suggestions) > 0:
		best := overview.Suggestions[0]
		cmd.PrintErrf("No local chat model is installed. To get one that suits this machine (%s), run:\n  drover models add %s\n", format.HumanBytes(best.Size), best.Name)
	case overview.Chosen && !slices.ContainsFunc(listed, func(model listedModel) bool { return model.Default }):
		cmd.PrintErrf("The settings name %s, which is not installed. To get it, run:\n  drover models add %[1]s\n", oneLine(overview.Default))
	}
	return nil
}

func modelRow(model listedModel) []string {
	size, window := format.HumanBytes(model.Size), "-"
	if model.Cloud {
		size = "-"
	}
	if model.Window > 0 {
		window = strconv.Itoa(model.Window)
	}
	return []string{
		model.Name, size, window,
		joinSet([]string{"chat", "tools", "thinking", "vision"}, model.Chat, model.Tools, model.Thinking, model.Vision),
		joinSet([]string{"default", loadedLabel(model.Loaded), "cloud", "remote"}, model.Default, model.Loaded != nil, model.Cloud, model.Remote && !model.Cloud),
		checkCell(model.Check),
	}
}

func loadedLabel(loaded *models.LoadedModel) string {
	switch {
	case loaded == nil:
		return ""
	case loaded.Spilled > 0:
		return fmt.Sprintf("loaded at %d (%s, %d%% on the CPU)", loaded.Window, format.HumanBytes(loaded.Size), loaded.Spilled)
	default:
		return fmt.Sprintf("loaded at %d (%s)", loaded.Window, format.HumanBytes(loaded.Size))
	}
}

// joinSet lists the labels whose flag is set.
func joinSet(labels []string, flags ...bool) string {
	var set []string
	for i, flag := range flags {
		if flag {
			set = append(set, labels[i])
		}
	}
	if len(set) == 0 {
		return "-"
	}
	return strings.Join(set, ", ")
}

func addModel(cmd *cobra.Command, engine *client.Client, args []string) error {
	name, err := downloadModel(cmd, engine, models.Anchor(args[0]))
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), name)
	}
	return err
}

// downloadModel adds a model with its progress on stderr, and returns its name. Ctrl-C cancels the download.
func downloadModel(cmd *cobra.Command, engine *client.Client, source string) (string, error) {
	ctx := cmd.Context()
	var download models.Download
	if err := engine.Call(ctx, http.MethodPost, "/api/models", api.NewModel{Source: source, Environ: os.Environ()}, &download); err != nil {
		return "", err
	}
	progress := newProgressLine(cmd)
	ended, err := followDownload(ctx, engine, download.ID, progress)
	progress.clear()
	if ctx.Err() != nil || err == nil {
		if err := dismiss(ctx, engine, "/api/downloads/"+download.ID); err != nil {
			return "", err
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", errors.New("The download was cancelled.")
	case err != nil:
		return "", err
	case ended.State == models.Failed:
		return "", errors.New(ended.Message)
	case ended.Message != "":
		cmd.PrintErrln(plain(ended.Message))
	}
	return ended.Model, nil
}

func followDownload(ctx context.Context, engine *client.Client, id string, progress *progressLine) (models.Download, error) {
	var latest models.Download
	err := watchList(ctx, engine, "/api/downloads", func(downloads []models.Download) (ended bool) {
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

// forEachModel is a command that makes one call for each model named, and reports it as done.
func forEachModel(method, path, done string) func(*cobra.Command, []string) error {
	return withClient(func(cmd *cobra.Command, engine *client.Client, names []string) error {
		if err := startOllama(cmd.Context(), engine); err != nil {
			return err
		}
		for _, name := range names {
			query := modelsQuery()
			query.Set("name", name)
			if err := engine.Call(cmd.Context(), method, path+"?"+query.Encode(), nil, nil); err != nil {
				return err
			}
			cmd.PrintErrln(done, oneLine(name))
		}
		return nil
	})
}
