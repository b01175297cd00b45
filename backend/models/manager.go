// Package models looks after Ollama and what is installed in it: it finds and starts the server, and lists, adds,
// suggests and removes models.
//
// A method's environ is the calling client's environment, or nil. It can hold OLLAMA_HOST, HF_ENDPOINT and HF_TOKEN.
package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ollama/ollama/api"

	"drover/backend/check"
	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/shellenv"
)

// ErrRefused marks an error that the user can put right, as its message says.
var ErrRefused = errors.New("refused")

type refusal struct{ error }

func (r refusal) Unwrap() []error { return []error{r.error, ErrRefused} }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Manager serves one Drover home. It is safe for concurrent use.
type Manager struct {
	// unclaimed holds, by id, the downloads that no job follows yet.
	unclaimed sync.Map

	home string
	feed *feed.Feed
	// locate finds the Ollama program, or returns "".
	locate func() string

	// starting is held while Ollama is being started, so that nobody reports it as stopped meanwhile.
	starting sync.Mutex

	ctx     context.Context
	close   context.CancelFunc
	workers sync.WaitGroup

	mu   sync.Mutex
	jobs []*job
}

// New returns a manager that announces its changes as feed.Models.
func New(home string, changes *feed.Feed) *Manager {
	m := &Manager{home: home, feed: changes, locate: locateOllama}
	m.ctx, m.close = context.WithCancel(context.Background())
	m.workers.Go(func() { removeAbandoned(m.downloadsFolder()) })
	return m
}

// Close interrupts the downloads, which go on from where they were when added again. It leaves Ollama running.
func (m *Manager) Close() {
	m.close()
	m.workers.Wait()
}

func (m *Manager) downloadsFolder() string { return filepath.Join(m.home, "downloads") }

func (m *Manager) host(environ []string) (*ollama.Host, config.Settings, error) {
	settings, err := config.Load(m.home)
	if err != nil {
		return nil, settings, refusal{err}
	}
	return ollama.New(ollama.Address(settings.Model.BaseURL, environ)), settings, nil
}

// userEnviron adds the login shell's variables to the client's and this process's. A window opened from the desktop
// has none of them, and they are where people set OLLAMA_MODELS and HF_TOKEN.
func userEnviron(client []string) []string {
	return slices.Concat(shellenv.Login(), os.Environ(), client)
}

// ModelOverview is everything that the Models page shows.
type ModelOverview struct {
	Elsewhere   bool              `json:"elsewhere,omitempty" doc:"The default model is on another host."`
	Host        ModelHost         `json:"host"`
	Models      []InstalledModel  `json:"models"`
	Default     string            `json:"default" doc:"The model that a new chat would use, or empty if there is none."`
	Chosen      bool              `json:"chosen,omitempty" doc:"The settings name the default, so it may not be installed."`
	Downloads   []Download        `json:"downloads"`
	Suggestions []ModelSuggestion `json:"suggestions" doc:"Models that are not installed, best first."`
}

// InstalledModel is a model that the host has.
type InstalledModel struct {
	Name         string `json:"name"`
	Size         int64  `json:"size" doc:"Bytes on disk."`
	Parameters   int64  `json:"parameters,omitempty"`
	Quantization string `json:"quantization,omitempty"`
	Window       int    `json:"window,omitempty" doc:"The longest context that the weights support."`
	Chat         bool   `json:"chat" doc:"False for an embedding model, which a model picker should leave out."`
	Tools        bool   `json:"tools"`
	Thinking     bool   `json:"thinking"`
	Vision       bool   `json:"vision"`
	Remote       bool   `json:"remote" doc:"Requests to it leave this machine."`
	Cloud        bool   `json:"cloud" doc:"It runs at ollama.com."`

	Loaded *LoadedModel `json:"loaded,omitempty" doc:"Present while it is in memory."`
	Check  *CheckResult `json:"check,omitempty" doc:"Present if these weights and this template have been checked."`
}

// CheckResult is a model's latest check, and what follows from it under the present settings.
type CheckResult struct {
	check.Result
	Verdict string `json:"verdict"`
}

// Overview describes the host and its models. A host that does not answer is a state, not an error.
func (m *Manager) Overview(ctx context.Context, environ []string) (ModelOverview, error) {
	host, settings, err := m.host(environ)
	if err != nil {
		return ModelOverview{}, err
	}
	// Downloads are read first, so that one shown as done has its model in the list.
	overview := ModelOverview{
		Downloads: m.Downloads(),
		Host:      m.status(ctx, host),
		Models:    []InstalledModel{},
		Default:   settings.Model.Name,
		Chosen:    settings.Model.Name != "",
	}
	other, _ := settings.SplitModel(settings.Model.Name)
	overview.Elsewhere = other != "" && other != config.DefaultHost
	if overview.Host.State == Running {
		if err := overview.list(ctx, host, check.RecordsIn(m.home), settings.Model.Guidance); err != nil {
			overview.Host.State, overview.Host.Advice = Unreachable, err.Error()
		}
	}
	overview.Suggestions = slices.DeleteFunc(suggest(host.Memory()), func(s ModelSuggestion) bool {
		return slices.ContainsFunc(overview.Models, func(m InstalledModel) bool { return ollama.SameName(m.Name, s.Name) })
	})
	return overview, ctx.Err()
}

func (o *ModelOverview) list(ctx context.Context, host *ollama.Host, checks check.Records, guidance config.Guidance) error {
	installed, err := host.Models(ctx)
	if err != nil {
		return err
	}
	loaded, err := host.Loaded(ctx)
	if err != nil {
		return err
	}
	if best, err := host.Best(installed); err == nil && !o.Chosen {
		o.Default = best.Name
	}
	for _, model := range installed {
		if ollama.SameName(model.Name, o.Default) {
			o.Default = model.Name
		}
		listed := InstalledModel{
			Name: model.Name, Size: model.Size, Parameters: model.Parameters, Quantization: model.Quantization, Window: model.TrainedWindow,
			Chat: model.Chat, Tools: model.Tools, Thinking: model.Thinking, Vision: model.Vision, Remote: model.Remote, Cloud: model.Cloud,
			Loaded: findLoaded(loaded, model.Name, host.Memory()),
		}
		if result, checked := checks.Find(model.Digest); checked {
			listed.Check = &CheckResult{result, result.Verdict(guidance)}
		}
		o.Models = append(o.Models, listed)
	}
	slices.SortFunc(o.Models, func(a, b InstalledModel) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return nil
}

// Remove deletes a model from the host.
func (m *Manager) Remove(ctx context.Context, name string, environ []string) error {
	host, _, err := m.host(environ)
	if err != nil {
		return err
	}
	m.awaitStart()
	err = host.Explain(ctx, name, host.Client().Delete(ctx, &api.DeleteRequest{Model: strings.TrimSpace(name)}))
	if err != nil {
		return refuseFor(name, err)
	}
	m.feed.Publish(feed.Models)
	return nil
}

// refuseFor passes on the host's error about a model, without the advice to download one that is missing.
func refuseFor(name string, err error) error {
	if errors.Is(err, llm.ErrModelMissing) {
		return refuse("No model named %s is installed. `drover models` lists those that are.", name)
	}
	return refusal{err}
}
