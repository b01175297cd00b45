package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/ollama/ollama/format"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"drover/app/api"
	"drover/app/client"
	"drover/backend/models"
)

func modelsCommand() *cobra.Command {
	command := group("models", "List, add and remove models",
		withJSON(&cobra.Command{Use: "list", Short: "List the installed models", Args: cobra.NoArgs, RunE: withClient(listModels)}),
		&cobra.Command{
			Use: "add SOURCE", Short: "Add a model from Ollama's library, Hugging Face, or a GGUF file or folder",
			Example: "  drover models add qwen3.5:9b\n  drover models add hf.co/unsloth/Qwen3.5-4B-GGUF:Q4_K_M\n  drover models add ./model.gguf",
			Args:    cobra.ExactArgs(1), RunE: withClient(addModel),
		},
		&cobra.Command{Use: "remove NAME...", Aliases: []string{"rm"}, Short: "Delete models from Ollama", Args: cobra.MinimumNArgs(1), RunE: withClient(removeModels)},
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
		if err := printList(cmd, listed, []string{"NAME", "SIZE", "CONTEXT", "ABILITIES", "STATE"}, modelRow); err != nil {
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
		joinSet([]string{"default", "loaded", "cloud", "remote"}, model.Default, model.Loaded, model.Cloud, model.Remote && !model.Cloud),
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
	progress := progressLine{out: cmd.ErrOrStderr(), live: term.IsTerminal(int(os.Stderr.Fd()))}
	ended, err := followDownload(ctx, engine, download.ID, progress.show)
	progress.clear()
	if ctx.Err() != nil || err == nil {
		// This stops a download that still runs, and takes one that has been reported here off the Models page.
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
		defer cancel()
		if err := engine.Call(leaving, http.MethodDelete, "/api/downloads/"+download.ID, nil, nil); err != nil {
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

func followDownload(ctx context.Context, engine *client.Client, id string, show func(models.Download)) (models.Download, error) {
	for cursor := ""; ; {
		changes, err := engine.Feed(ctx, cursor, "")
		if err != nil {
			return models.Download{}, err
		}
		cursor = changes.Cursor
		if len(changes.Topics) == 0 {
			continue
		}
		downloads, err := client.Get[[]models.Download](ctx, engine, "/api/downloads")
		if err != nil {
			return models.Download{}, err
		}
		i := slices.IndexFunc(downloads, func(d models.Download) bool { return d.ID == id })
		if i < 0 {
			return models.Download{}, errors.New("The download was stopped from elsewhere. Add the model again to go on.")
		}
		if downloads[i].State != models.Downloading {
			return downloads[i], nil
		}
		show(downloads[i])
	}
}

// progressLine redraws one line on a terminal. Elsewhere it prints a line for each step and each tenth of it.
type progressLine struct {
	out  io.Writer
	live bool
	last string
}

func (p *progressLine) show(download models.Download) {
	line, milestone := download.Step+"…", download.Step
	if download.Total > 0 {
		percent := download.Completed * 100 / download.Total
		line = fmt.Sprintf("%s %d%% (%s of %s)", download.Step, percent, format.HumanBytes(download.Completed), format.HumanBytes(download.Total))
		milestone = fmt.Sprint(download.Step, percent/10)
	}
	if p.live {
		fmt.Fprint(p.out, "\r", line, ansi.EraseLineRight)
	} else if milestone != p.last {
		fmt.Fprintln(p.out, line)
	}
	p.last = milestone
}

func (p *progressLine) clear() {
	if p.live {
		fmt.Fprint(p.out, "\r", ansi.EraseLineRight)
	}
}

func removeModels(cmd *cobra.Command, engine *client.Client, names []string) error {
	if err := startOllama(cmd.Context(), engine); err != nil {
		return err
	}
	for _, name := range names {
		query := modelsQuery()
		query.Set("name", name)
		if err := engine.Call(cmd.Context(), http.MethodDelete, "/api/models?"+query.Encode(), nil, nil); err != nil {
			return err
		}
		cmd.PrintErrln("Removed", oneLine(name))
	}
	return nil
}
