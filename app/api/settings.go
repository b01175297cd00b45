package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/policy"
)

// Settings is the settings file with its defaults filled in, and the lead's persona.
type Settings struct {
	ModelName         string              `json:"model_name" doc:"Empty picks an installed model."`
	BaseURL           string              `json:"base_url" doc:"Empty means OLLAMA_HOST, else Ollama's default."`
	ContextWindow     config.Window       `json:"context_window" doc:"Tokens; 0 lets the engine pick, and -1 is max."`
	Effort            llm.Effort          `json:"effort" enum:"off,low,medium,high"`
	Guidance          config.Guidance     `json:"guidance" enum:"auto,on,off"`
	Sampling          llm.Sampling        `json:"sampling"`
	DelegationEnabled bool                `json:"delegation_enabled"`
	MaxConcurrency    int                 `json:"max_concurrency"`
	OutputTruncate    int                 `json:"output_truncate"`
	AutoResume        bool                `json:"auto_resume"`
	MaxJobs           int                 `json:"max_jobs"`
	WebSearch         config.SearchEngine `json:"web_search" enum:"duckduckgo,searxng,ollama"`
	SearXNGURL        string              `json:"searxng_url"`
	TracingEndpoint   string              `json:"tracing_endpoint"`
	TracingContent    bool                `json:"tracing_content"`
	Mode              policy.Mode         `json:"mode" enum:"read-only,ask,auto" doc:"The mode of a new chat."`
	Persona           string              `json:"persona" doc:"The text of SOUL.md."`

	Path          string          `json:"path"`
	InheritedFrom string          `json:"inherited_from,omitempty" doc:"The file that the model's values come from, if not ours."`
	Warnings      []document.Flaw `json:"warnings"`
	Problem       *document.Flaw  `json:"problem,omitempty" doc:"Why the settings cannot be used or changed until the file is fixed."`
}

// SettingsChange holds only the settings to change.
type SettingsChange struct {
	ModelName         *string              `json:"model_name,omitempty"`
	BaseURL           *string              `json:"base_url,omitempty"`
	ContextWindow     *config.Window       `json:"context_window,omitempty"`
	Effort            *llm.Effort          `json:"effort,omitempty" enum:"off,low,medium,high"`
	Guidance          *config.Guidance     `json:"guidance,omitempty" enum:"auto,on,off"`
	Sampling          llm.Sampling         `json:"sampling,omitzero" required:"false"`
	UnsetSampling     []string             `json:"unset_sampling,omitempty" enum:"temperature,top_p,min_p,top_k,presence_penalty,repeat_penalty" doc:"Options to leave to the model again."`
	DelegationEnabled *bool                `json:"delegation_enabled,omitempty"`
	MaxConcurrency    *int                 `json:"max_concurrency,omitempty"`
	OutputTruncate    *int                 `json:"output_truncate,omitempty"`
	AutoResume        *bool                `json:"auto_resume,omitempty"`
	MaxJobs           *int                 `json:"max_jobs,omitempty"`
	WebSearch         *config.SearchEngine `json:"web_search,omitempty" enum:"duckduckgo,searxng,ollama"`
	SearXNGURL        *string              `json:"searxng_url,omitempty"`
	TracingEndpoint   *string              `json:"tracing_endpoint,omitempty"`
	TracingContent    *bool                `json:"tracing_content,omitempty"`
	Mode              *policy.Mode         `json:"mode,omitempty" enum:"read-only,ask,auto"`
	Persona           *string              `json:"persona,omitempty" maxLength:"200000"`
}

func (s Services) registerSettings(api huma.API) {
	route(api, http.MethodGet, "/settings", "Get the settings, also when their file is broken",
		func(context.Context, *struct{}) (Settings, error) { return s.readSettings(), nil })

	route(api, http.MethodPatch, "/settings", "Change the given settings",
		func(_ context.Context, in *struct{ Body SettingsChange }) (Settings, error) {
			err := s.changeSettings(in.Body)
			return s.readSettings(), err
		})
}

func (s Services) readSettings() Settings {
	loaded, loadErr := config.Load(s.Home)
	persona, soulErr := config.Soul(s.Home)
	settings := Settings{
		ModelName:         loaded.Model.Name,
		BaseURL:           loaded.Model.BaseURL,
		ContextWindow:     loaded.Model.ContextWindow,
		Effort:            loaded.Model.Effort,
		Guidance:          loaded.Model.Guidance,
		Sampling:          loaded.Model.Sampling,
		DelegationEnabled: loaded.Delegation.Enabled,
		MaxConcurrency:    loaded.Delegation.MaxConcurrency,
		OutputTruncate:    loaded.Delegation.OutputTruncate,
		AutoResume:        loaded.Background.AutoResume,
		MaxJobs:           loaded.Background.MaxConcurrency,
		WebSearch:         loaded.Web.Search,
		SearXNGURL:        loaded.Web.SearXNGURL,
		TracingEndpoint:   loaded.Tracing.Endpoint,
		TracingContent:    loaded.Tracing.Content,
		Mode:              loaded.Permissions.Mode,
		Persona:           persona,
		Path:              config.SettingsPath(s.Home),
		InheritedFrom:     loaded.Model.InheritedFrom,
		Warnings:          append([]document.Flaw{}, loaded.Warnings...),
	}
	if problem, broken := errors.AsType[document.Flaw](cmp.Or(loadErr, soulErr)); broken {
		settings.Problem = &problem
	}
	return settings
}

func (s Services) changeSettings(change SettingsChange) error {
	if err := config.Save(s.Home, change.edits()...); err != nil {
		return err
	}
	if change.MaxJobs != nil {
		s.Engine.LimitJobs(nil)
	}
	topics := []feed.Topic{feed.Settings}
	if len(change.modelEdits()) > 0 {
		topics = append(topics, feed.Models)
	}
	defer s.Feed.Publish(topics...)
	if change.Persona != nil {
		return config.SaveSoul(s.Home, *change.Persona)
	}
	return nil
}

func (c SettingsChange) edits() []config.Edit {
	edits := appendEdit(c.modelEdits(), config.DelegationEnabled, c.DelegationEnabled)
	edits = appendEdit(edits, config.MaxConcurrency, c.MaxConcurrency)
	edits = appendEdit(edits, config.OutputTruncate, c.OutputTruncate)
	edits = appendEdit(edits, config.AutoResume, c.AutoResume)
	edits = appendEdit(edits, config.MaxJobs, c.MaxJobs)
	edits = appendEdit(edits, config.WebSearch, c.WebSearch)
	edits = appendEdit(edits, config.SearXNGURL, c.SearXNGURL)
	edits = appendEdit(edits, config.TracingEndpoint, c.TracingEndpoint)
	edits = appendEdit(edits, config.TracingContent, c.TracingContent)
	return appendEdit(edits, config.PermissionsMode, c.Mode)
}

func (c SettingsChange) modelEdits() []config.Edit {
	edits := appendEdit(nil, config.ModelName, c.ModelName)
	edits = appendEdit(edits, config.BaseURL, c.BaseURL)
	if c.ContextWindow != nil {
		edits = append(edits, config.Edit{Key: config.ContextWindow, Value: c.ContextWindow.Value()})
	}
	edits = appendEdit(edits, config.ReasoningEffort, c.Effort)
	edits = appendEdit(edits, config.ModelGuidance, c.Guidance)
	edits = appendEdit(edits, config.Temperature, c.Sampling.Temperature)
	edits = appendEdit(edits, config.TopP, c.Sampling.TopP)
	edits = appendEdit(edits, config.MinP, c.Sampling.MinP)
	edits = appendEdit(edits, config.TopK, c.Sampling.TopK)
	edits = appendEdit(edits, config.PresencePenalty, c.Sampling.PresencePenalty)
	edits = appendEdit(edits, config.RepeatPenalty, c.Sampling.RepeatPenalty)
	for _, option := range c.UnsetSampling {
		edits = append(edits, config.Edit{Key: config.Key("model." + option)})
	}
	return edits
}

func appendEdit[T any](edits []config.Edit, key config.Key, value *T) []config.Edit {
	if value == nil {
		return edits
	}
	return append(edits, config.Edit{Key: key, Value: *value})
}
