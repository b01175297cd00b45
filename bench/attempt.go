package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/run"
	"drover/backend/view"
)

// outcome is what `drover run --json` prints.
type outcome struct {
	Status string                   `json:"status,omitempty"`
	Answer string                   `json:"answer"`
	Runs   []struct{ Agent string } `json:"runs,omitempty"`
	Usage  view.Usage               `json:"usage"`
}

func (o outcome) subagents() []string {
	var names []string
	for _, r := range o.Runs {
		if r.Agent != run.Lead {
			names = append(names, r.Agent)
		}
	}
	return names
}

const outOfTime = "it ran out of time"

// solver is Drover or a rival. A run that fails is an outcome; an error is the benchmark's own.
type solver interface {
	solve(ctx context.Context, t task, dir string, activity io.Writer) (outcome, error)
	// settle returns once Ollama is free after a run that was cut short. Ollama reads an abandoned prompt to its end,
	// which would cost the next task its time.
	settle(ctx context.Context) error
}

// attempt runs a task in a new chat on a fresh copy of its workspace.
func attempt(ctx context.Context, by solver, t task, scratch string) (result, error) {
	source, err := t.source(ctx)
	if err != nil {
		return result{}, err
	}
	dir := filepath.Join(scratch, t.ID)
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		return result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, *timeLimit)
	defer cancel()
	var activity strings.Builder
	began := time.Now()
	outcome, err := by.solve(limited, t, dir, &activity)
	seconds, late := time.Since(began).Seconds(), limited.Err() != nil
	if err != nil {
		return result{}, err
	}
	if outcome.Status == "failed" && outcome.Usage.Requests == 0 {
		return result{}, errors.New("it never reached the model:\n" + activity.String())
	}
	r := result{outcome: outcome, Seconds: seconds, Activity: activity.String(), Wrongs: t.wrongs(ctx, dir, outcome)}
	if late {
		r.Wrongs = append(r.Wrongs, outOfTime)
	}
	if late || outcome.Status == "failed" {
		if err := by.settle(ctx); err != nil {
			return result{}, err
		}
	}
	r.Strays, err = t.strays(source, dir)
	return r, err
}

// settle puts its question at the window that is loaded, so that it causes no load.
func (product) settle(ctx context.Context) error {
	host := ollama.New(ollamaAddress())
	loaded, err := host.LoadedWindow(ctx, *model)
	if err == nil && loaded > 0 {
		_, err = host.Chat(ctx, llm.Request{Model: *model, Messages: []llm.Message{{Role: llm.User, Content: "Hi"}}, Window: loaded, MaxTokens: 1}, nil)
	}
	return err
}

// product is the Drover under test, with a home of its own and default settings.
type product struct{ binary, home string }

func buildProduct(ctx context.Context, scratch string) (product, error) {
	p := product{filepath.Join(scratch, "drover"), filepath.Join(scratch, "home")}
	build := exec.CommandContext(ctx, "go", "build", "-o", p.binary, ".")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return p, build.Run()
}

func (p product) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.binary, args...)
	command.Env = append(os.Environ(), "DROVER_HOME="+p.home, "OLLAMA_HOST="+ollamaAddress())
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	return command
}

func (p product) solve(ctx context.Context, t task, dir string, activity io.Writer) (printed outcome, err error) {
	command := p.command(ctx, "run", "--json", "--mode", "auto", "--model", *model, "--dir", dir, t.Prompt)
	command.Stderr = activity
	out, _ := command.Output()
	err = json.Unmarshal(out, &printed)
	return printed, err
}
