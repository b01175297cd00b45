package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/models/modelstest"
	"drover/backend/policy"
	"drover/backend/tool"
)

const (
	swapRounds = 3
	// swapReplyCap keeps the replies alike in length, since these models may not stop by themselves.
	swapReplyCap = 16
)

var (
	swapSources = []string{modelstest.Quick, "HuggingFaceTB/SmolLM2-360M-Instruct"}
	swapTasks   = []string{"France", "Japan", "Kenya", "Peru", "Norway", "Egypt"}
)

// benchmarkSwaps times six tasks that alternate between two models, on an Ollama with room for one: through Drover's
// engine, and then with the very requests that it made sent all at once. Each gets a new server.
func benchmarkSwaps(ctx context.Context) error {
	var models []string
	_, err := onCrowdedOllama(func(host *ollama.Host) error {
		for _, source := range swapSources {
			model, err := modelstest.Ensure(ctx, host.URL(), source)
			if err != nil {
				return err
			}
			models = append(models, model)
		}
		_, err := throughDrover(ctx, host, models) // so that neither side pays for reading the weights from disk
		return err
	})
	for round := 1; round <= swapRounds && err == nil; round++ {
		var requests []llm.Request
		var drover, atOnce swapTiming
		drover, err = onCrowdedOllama(func(host *ollama.Host) (err error) {
			requests, err = throughDrover(ctx, host, models)
			return err
		})
		if err == nil {
			atOnce, err = onCrowdedOllama(func(host *ollama.Host) error { return allAtOnce(ctx, host, requests) })
		}
		if err == nil {
			fmt.Printf("round %d, %d requests: Drover %.1f s and %d loads; all at once %.1f s and %d loads\n",
				round, len(requests), drover.took.Seconds(), drover.loads, atOnce.took.Seconds(), atOnce.loads)
		}
	}
	return err
}

type swapTiming struct {
	took time.Duration
	// loads is counted in the server's own log.
	loads int
}

func onCrowdedOllama(work func(*ollama.Host) error) (swapTiming, error) {
	folder, err := modelstest.Folder()
	if err = errors.Join(err, os.Setenv("OLLAMA_MAX_LOADED_MODELS", "1")); err != nil {
		return swapTiming{}, err
	}
	server, err := modelstest.Start(folder)
	if err != nil {
		return swapTiming{}, err
	}
	start := time.Now()
	err = work(ollama.New(server.URL))
	return swapTiming{time.Since(start), strings.Count(server.Stop(), `msg="loaded runners"`)}, err
}

// throughDrover sends one message that names an agent for each task. It returns the requests in the tasks' order.
func throughDrover(ctx context.Context, host *ollama.Host, models []string) ([]llm.Request, error) {
	home, err := os.MkdirTemp("", "drover-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	settings, message := "subagents:\n", ""
	for i, model := range models {
		settings += fmt.Sprintf("  - {name: atlas%d, description: Knows places., system_prompt: Answer briefly., tools: [], model: %q}\n", i, model)
	}
	for i, country := range swapTasks {
		message += fmt.Sprintf("Ask atlas%d to name the capital of %s. ", i%len(models), country)
	}
	project := home + "/project"
	if err := errors.Join(os.Mkdir(project, 0o700), os.Mkdir(home+"/home", 0o700), os.WriteFile(config.SettingsPath(home+"/home"), []byte(settings), 0o600)); err != nil {
		return nil, err
	}
	changes, noting := feed.New(), &notingHost{Host: host}
	drover, err := engine.Open(engine.Options{
		Home: home + "/home", Feed: changes,
		Host:  func(config.Settings, []string) llm.Host { return noting },
		Tools: func(policy.Mode) []tool.Tool { return nil },
	})
	if err != nil {
		return nil, err
	}
	defer drover.Close()
	chat, err := drover.CreateChat(engine.NewChat{Workspace: project, Model: models[0]})
	if err == nil {
		_, err = drover.Send(chat.ID, engine.UserMessage{Text: message, Unattended: true})
	}
	for err == nil {
		next := changes.After("").Next
		if update, _ := drover.Update(chat.ID, 0); update.Runs[0].EndedAt != nil { // the chat is open
			return noting.byTask()
		}
		select {
		case <-next:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return nil, err
}

// notingHost keeps the requests that were answered.
type notingHost struct {
	llm.Host
	mu       sync.Mutex
	requests []llm.Request
}

func (h *notingHost) Chat(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	request.MaxTokens = swapReplyCap
	reply, err := h.Host.Chat(ctx, request, stream)
	if err == nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.requests = append(h.requests, request)
	}
	return reply, err
}

func (h *notingHost) byTask() (ordered []llm.Request, err error) {
	for _, country := range swapTasks {
		before := len(ordered)
		for _, request := range h.requests {
			if strings.Contains(request.Messages[len(request.Messages)-1].Content, "capital of "+country) {
				ordered = append(ordered, request)
			}
		}
		if len(ordered) == before {
			return nil, fmt.Errorf("The task about %s got no reply, so there is nothing to compare.", country)
		}
	}
	return ordered, nil
}

func allAtOnce(ctx context.Context, host *ollama.Host, requests []llm.Request) error {
	if _, err := host.Models(ctx); err != nil { // or the first requests would be held up by describing their models
		return err
	}
	var group errgroup.Group
	for _, request := range requests {
		group.Go(func() error {
			_, err := host.Chat(ctx, request, nil)
			return err
		})
	}
	return group.Wait()
}
