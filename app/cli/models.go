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

	"drover/app/client"
	"drover/backend/models"
)

func modelsCommand() *cobra.Command {
	return listing("models", "List, add, check and remove models",
		withJSON(&cobra.Command{Use: "list", Short: "List the installed models", Args: cobra.NoArgs, RunE: withClient(listModels)}),
		&cobra.Command{
			Use: "add SOURCE", Short: "Add a model from Ollama's library, Hugging Face, or a GGUF file or folder",
			Example: "  drover models add qwen3.5:9b\n  drover models add hf.co/unsloth/Qwen3.5-4B-GGUF:Q4_K_M\n  drover models add ./model.gguf",
			Args:    cobra.ExactArgs(1), RunE: withClient(addModel),
		},
		checkCommand(),
		&cobra.Command{
			Use: "unload MODEL...", Short: "Take models out of memory",
			Args: cobra.MinimumNArgs(1), RunE: forEachModel(http.MethodPost, "/api/models/unload", "Unloaded"),
		},
		&cobra.Command{
			Use: "remove MODEL...", Aliases: []string{"rm"}, Short: "Delete models from Ollama",
			Args: cobra.MinimumNArgs(1), RunE: forEachModel(http.MethodDelete, "/api/models", "Removed"),
		},
	)
}

// modelsQuery tells the engine which Ollama this terminal means.
func modelsQuery() url.Values { return url.Values{"ollama_host": {os.Getenv("OLLAMA_HOST")}} }

func modelOverview(ctx context.Context, drover *client.Client) (models.ModelOverview, error) {
	return client.Get[models.ModelOverview](ctx, drover, "/api/models?"+modelsQuery().Encode())
}

func startOllama(ctx context.Context, drover *client.Client) error {
	return drover.Call(ctx, http.MethodPost, "/api/ollama/start?"+modelsQuery().Encode(), nil, nil)
}

type listedModel struct {
	models.InstalledModel
	Default bool `json:"default"`
}

func listModels(cmd *cobra.Command, drover *client.Client, _ []string) error {
	if err := startOllama(cmd.Context(), drover); err != nil {
		return err
	}
	overview, err := modelOverview(cmd.Context(), drover)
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
	case overview.Chosen && !overview.Elsewhere && !slices.ContainsFunc(listed, func(model listedModel) bool { return model.Default }):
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

// forEachModel is a command that makes one call for each model named, and reports it as done.
func forEachModel(method, path, done string) func(*cobra.Command, []string) error {
	return withClient(func(cmd *cobra.Command, drover *client.Client, names []string) error {
		if err := startOllama(cmd.Context(), drover); err != nil {
			return err
		}
		for _, name := range names {
			query := modelsQuery()
			query.Set("name", name)
			if err := drover.Call(cmd.Context(), method, path+"?"+query.Encode(), nil, nil); err != nil {
				return err
			}
			cmd.PrintErrln(done, oneLine(name))
		}
		return nil
	})
}
