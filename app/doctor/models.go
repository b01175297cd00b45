package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/ollama/ollama/format"
	"golang.org/x/mod/semver"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/hosts"
	"drover/backend/llm/ollama"
	"drover/backend/models"
	"drover/backend/tool"
)

const (
	// oldestOllama is the oldest release that the tests run on.
	oldestOllama = "0.24.0"
	hostPatience = 10 * time.Second
)

// checkModelServers asks Ollama and every other host for its models. None of them is asked to load one.
func checkModelServers(ctx context.Context, home string, settings config.Settings, settingsErr error) []Check {
	if settingsErr != nil {
		check := newCheck("ollama", "not checked")
		check.add(Warning, "Its address is in the settings, which cannot be read. Correct them, then run this again.")
		return []Check{check}
	}
	ctx, cancel := context.WithTimeout(ctx, hostPatience)
	defer cancel()
	others := settings.AllHosts()[1:]
	checks := make([]Check, len(others))
	var asking sync.WaitGroup
	for i, place := range others {
		asking.Go(func() { checks[i] = checkHost(ctx, place, settings) })
	}
	own := checkOllama(ctx, home)
	asking.Wait()
	return append(own, checks...)
}

func checkHost(ctx context.Context, place config.Host, settings config.Settings) Check {
	server := hosts.Open(place, os.Environ())
	check := newCheck("host "+place.Name, server.URL())
	served, err := server.Models(ctx)
	if err == nil {
		check.Summary += ", " + tool.Count(len(served), "model", "models")
		return check
	}
	if ctx.Err() != nil {
		err = fmt.Errorf("It did not answer within %s. Check that it runs, and its address under Hosts in Settings.", hostPatience)
	}
	status := Warning
	if host, _ := settings.SplitModel(settings.Model.Name); host == place.Name {
		status = Problem
	}
	check.add(status, "%v", err)
	return check
}

func checkOllama(ctx context.Context, home string) []Check {
	manager := models.New(home, feed.New())
	defer manager.Close()
	overview, err := manager.Overview(ctx, os.Environ())
	host := overview.Host
	if err != nil {
		host.State, host.Advice = models.Unreachable, fmt.Sprintf("Ollama did not answer (%v). Restart it, or correct its address in Settings.", err)
	}
	if host.State != models.Running {
		check, status := newCheck("ollama", "not answering at "+host.Address), Problem
		if overview.Elsewhere {
			status = Warning
		}
		check.add(status, "%s", host.Advice)
		return []Check{check}
	}
	check := newCheck("ollama", "version "+host.Version+" at "+host.Address)
	if host.Version != "0.0.0" && semver.Compare("v"+host.Version, "v"+oldestOllama) < 0 { // a build from source says 0.0.0
		check.add(Warning, "Drover is tested with Ollama %s and later. Update it from https://ollama.com/download.", oldestOllama)
	}
	return []Check{check, checkModels(overview), checkMemory(overview)}
}

func checkModels(overview models.ModelOverview) Check {
	check := newCheck("models", fmt.Sprint(len(overview.Models), " installed"))
	if overview.Default == "" {
		name := "NAME"
		if len(overview.Suggestions) > 0 {
			name = overview.Suggestions[0].Name
		}
		check.add(Problem, "No local chat model is installed. To get one, run: drover models add %s", name)
		return check
	}
	check.Summary += "; new chats use " + overview.Default
	if _, installed := defaultModel(overview); !installed && !overview.Elsewhere {
		check.add(Problem, "The settings name a model that is not installed. Choose another, or run: drover models add %s", overview.Default)
	}
	return check
}

func defaultModel(overview models.ModelOverview) (models.InstalledModel, bool) {
	at := slices.IndexFunc(overview.Models, func(model models.InstalledModel) bool {
		return ollama.SameName(model.Name, overview.Default) || ollama.SameName(config.DefaultHost+"/"+model.Name, overview.Default)
	})
	if at < 0 {
		return models.InstalledModel{}, false
	}
	return overview.Models[at], true
}

// checkMemory finds the models that run slowly because they do not fit.
func checkMemory(overview models.ModelOverview) Check {
	memory := ollama.Memory{GPU: overview.Host.GPU, System: overview.Host.System}
	check := newCheck("memory", format.HumanBytes(memory.System)+", and no GPU was found")
	if overview.Host.Remote {
		check.Summary = "Ollama is on another machine"
	} else if memory.GPU > 0 {
		check.Summary = fmt.Sprintf("%s on the GPU, and %s besides", format.HumanBytes(memory.GPU), format.HumanBytes(memory.System))
	}
	for _, model := range overview.Models {
		if model.Loaded != nil && model.Loaded.Spilled > 0 {
			check.add(Warning, "%d%% of %s does not fit on the GPU and runs on the CPU, which is slow. Lower the context window from %d in Settings, or use a smaller model.",
				model.Loaded.Spilled, model.Name, model.Loaded.Window)
		}
	}
	if model, installed := defaultModel(overview); installed && model.Loaded == nil && !model.Remote && !memory.Suits(model.Size) {
		check.add(Warning, "%s (%s) is too large to run at full speed here. Use a smaller model.", model.Name, format.HumanBytes(model.Size))
	}
	return check
}
