package api

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/check"
	"drover/backend/engine"
	"drover/backend/models"
)

// OllamaHost carries the client's OLLAMA_HOST, so that it manages the Ollama that its runs use.
type OllamaHost struct {
	OllamaHost string `query:"ollama_host" doc:"The client's OLLAMA_HOST, if it has one."`
}

func (h OllamaHost) environ() []string { return []string{"OLLAMA_HOST=" + h.OllamaHost} }

// NewModel asks for a model to be added.
type NewModel struct {
	Chat    string   `json:"chat,omitempty" doc:"A chat to show the download in, and to tell when it ends."`
	Source  string   `json:"source" doc:"A name in Ollama's library, a Hugging Face repository, or the absolute path of a GGUF file or a folder."`
	Environ []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}

// NewCheck asks for a model to be checked.
type NewCheck struct {
	Model   string   `json:"model,omitempty" doc:"The one that a new chat would use, if empty."`
	Environ []string `json:"environ,omitempty" doc:"The client's environment. It is never stored."`
}

// ModelName names a model in a query, since a name can hold slashes.
type ModelName struct {
	Name string `query:"name" required:"true" minLength:"1"`
}

type modelOnHost struct {
	OllamaHost
	ModelName
}

func (s Services) registerModels(api huma.API) {
	route(api, http.MethodGet, "/models", "Describe Ollama, its models, downloads and suggestions",
		func(ctx context.Context, in *OllamaHost) (models.ModelOverview, error) {
			return s.Models.Overview(ctx, in.environ())
		})

	route(api, http.MethodPost, "/models", "Begin to add a model",
		func(ctx context.Context, in *struct{ Body NewModel }) (models.Download, error) {
			return s.addModel(ctx, in.Body)
		})

	action(api, http.MethodDelete, "/models", "Remove a model",
		func(ctx context.Context, in *modelOnHost) error {
			return s.Models.Remove(ctx, in.Name, in.environ())
		})

	action(api, http.MethodPost, "/models/unload", "Take a model out of memory",
		func(ctx context.Context, in *modelOnHost) error {
			return s.Models.Unload(ctx, in.Name, in.environ())
		})

	route(api, http.MethodPost, "/checks", "Begin to check a model; its result arrives in the list of models",
		func(ctx context.Context, in *struct{ Body NewCheck }) (check.Progress, error) {
			return s.Checks.Start(ctx, in.Body.Model, in.Body.Environ)
		})

	route(api, http.MethodGet, "/checks", "List the checks that run or could not be finished",
		func(context.Context, *struct{}) ([]check.Progress, error) { return s.Checks.List(), nil })

	action(api, http.MethodDelete, "/checks", "Cancel a model's check, or dismiss one that could not be finished",
		func(_ context.Context, in *ModelName) error {
			s.Checks.Cancel(in.Name)
			return nil
		})

	route(api, http.MethodGet, "/downloads", "List the downloads, without asking Ollama anything",
		func(context.Context, *struct{}) ([]models.Download, error) { return s.Models.Downloads(), nil })

	action(api, http.MethodDelete, "/downloads/{id}", "Cancel a download, or dismiss a finished one",
		func(_ context.Context, in *struct {
			ID string `path:"id"`
		}) error {
			s.Models.Cancel(in.ID)
			return nil
		})

	action(api, http.MethodPost, "/ollama/start", "Start Ollama, and wait until it answers",
		func(ctx context.Context, in *OllamaHost) error {
			return s.Models.EnsureRunning(ctx, in.environ()...)
		})
}

// addModel begins the download itself, so that a bad source is refused at once, and has a job follow it.
func (s Services) addModel(ctx context.Context, model NewModel) (models.Download, error) {
	running := s.Models.Downloads()
	download, err := s.Models.Add(ctx, model.Source, model.Environ)
	if err != nil || slices.ContainsFunc(running, func(d models.Download) bool { return d.ID == download.ID }) {
		return download, err
	}
	args, _ := json.Marshal(models.Addition{Source: download.Source, Download: download.ID}) // strings always encode
	_, err = s.Engine.StartErrand(engine.Errand{
		Chat: model.Chat, Label: "download", Title: download.Source, Tool: models.AddTool, Args: args, Environ: model.Environ,
	})
	if err != nil {
		s.Models.Cancel(download.ID)
	}
	return download, err
}
