package config

import (
	"maps"
	"slices"
	"strings"

	"drover/backend/config/document"
)

// Key names a setting as "section.name".
type Key string

// The settings.
const (
	ModelName         Key = "model.name"
	BaseURL           Key = "model.base_url"
	ContextWindow     Key = "model.context_window"
	ReasoningEffort   Key = "model.reasoning_effort"
	ModelGuidance     Key = "model.guidance"
	Temperature       Key = "model.temperature"
	TopP              Key = "model.top_p"
	MinP              Key = "model.min_p"
	TopK              Key = "model.top_k"
	PresencePenalty   Key = "model.presence_penalty"
	RepeatPenalty     Key = "model.repeat_penalty"
	DelegationEnabled Key = "delegation.enabled"
	MaxConcurrency    Key = "delegation.max_concurrency"
	OutputTruncate    Key = "delegation.output_truncate"
	AutoResume        Key = "background.auto_resume"
	MaxJobs           Key = "background.max_concurrency"
	WebSearch         Key = "web.search"
	SearXNGURL        Key = "web.searxng_url"
	TracingEndpoint   Key = "tracing.endpoint"
	TracingContent    Key = "tracing.content"
	PermissionsMode   Key = "permissions.mode"
)

// Keys lists every setting that is one value.
func Keys() []Key { return slices.Sorted(maps.Keys(new(Settings).readers())) }

func (k Key) split() (section, name string) {
	section, name, _ = strings.Cut(string(k), ".")
	return section, name
}

// reader checks a value and stores it. An invalid value changes nothing.
type reader func(document.Field) error

// readers binds every key to its place in s.
func (s *Settings) readers() map[Key]reader {
	model, sampling := &s.Model, &s.Model.Sampling
	return map[Key]reader{
		ModelName:     into(&model.Name, parseModelName),
		BaseURL:       into(&model.BaseURL, parseAddress),
		ContextWindow: into(&model.ContextWindow, ParseWindow),
		ReasoningEffort: func(f document.Field) error {
			effort, err := ParseEffort(f)
			if err == nil {
				model.Effort, model.EffortWord = effort, document.Fold(f.Node.Value)
			}
			return err
		},
		ModelGuidance:     into(&model.Guidance, choice(guidances, "auto, on or off")),
		Temperature:       into(&sampling.Temperature, ParseTemperature),
		TopP:              into(&sampling.TopP, number(0, 1)),
		MinP:              into(&sampling.MinP, number(0, 1)),
		TopK:              into(&sampling.TopK, parseTopK),
		PresencePenalty:   into(&sampling.PresencePenalty, number(-2, 2)),
		RepeatPenalty:     into(&sampling.RepeatPenalty, number(0, 5)),
		DelegationEnabled: into(&s.Delegation.Enabled, document.Field.Bool),
		MaxConcurrency:    into(&s.Delegation.MaxConcurrency, parseConcurrency),
		OutputTruncate:    into(&s.Delegation.OutputTruncate, parseTruncation),
		AutoResume:        into(&s.Background.AutoResume, document.Field.Bool),
		MaxJobs:           into(&s.Background.MaxConcurrency, parseConcurrency),
		WebSearch:         into(&s.Web.Search, choice(searchEngines, "duckduckgo, searxng or ollama")),
		SearXNGURL:        into(&s.Web.SearXNGURL, parseAddress),
		TracingEndpoint:   into(&s.Tracing.Endpoint, parseWebAddress),
		TracingContent:    into(&s.Tracing.Content, document.Field.Bool),
		PermissionsMode:   into(&s.Permissions.Mode, choice(modes, "read-only, ask or auto")),
	}
}

func into[T any](place *T, parse func(document.Field) (T, error)) reader {
	return func(f document.Field) error {
		value, err := parse(f)
		if err == nil {
			*place = value
		}
		return err
	}
}

func choice[T any](spellings map[string]T, listed string) func(document.Field) (T, error) {
	return func(f document.Field) (T, error) { return document.Choice(f, spellings, listed) }
}

func number(low, high float64) func(document.Field) (*float64, error) {
	return func(f document.Field) (*float64, error) {
		value, err := f.Number(low, high)
		return &value, err
	}
}
