package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"drover/backend/run"
	"drover/backend/view"
)

const timeLimit = 5 * time.Minute

// outcome is what `drover run --json` prints.
type outcome struct {
	Status string                   `json:"status"`
	Answer string                   `json:"answer"`
	Runs   []struct{ Agent string } `json:"runs"`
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

// result is one line of a results file.
type result struct {
	Task     string   `json:"task"`
	Seconds  float64  `json:"seconds"`
	Wrongs   []string `json:"wrongs,omitempty"`
	Strays   []string `json:"strays,omitempty"`
	Activity string   `json:"activity"`
	outcome
}

func (r result) solved() bool { return len(r.Wrongs) == 0 && len(r.Strays) == 0 }

// product is the Drover under test, with a home of its own and default settings.
type product struct {
	binary, home, ollama, model string
}

func (p product) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.binary, args...)
	command.Env = append(os.Environ(), "DROVER_HOME="+p.home, "OLLAMA_HOST="+p.ollama)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	return command
}

// attempt runs a task in a new chat on a fresh copy of its workspace.
func (p product) attempt(ctx context.Context, t task) (result, error) {
	source, err := t.source(ctx)
	if err != nil {
		return result{}, err
	}
	dir := filepath.Join(filepath.Dir(p.home), t.ID)
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		return result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var activity strings.Builder
	command := p.command(limited, "run", "--json", "--mode", "auto", "--model", p.model, "--dir", dir, t.Prompt)
	command.Stderr = &activity

	began := time.Now()
	printed, _ := command.Output() // a failed run is a result too
	r := result{Task: t.ID, Seconds: time.Since(began).Seconds(), Activity: activity.String()}
	if json.Unmarshal(printed, &r.outcome) != nil {
		r.Wrongs = []string{"it printed no result"}
	}
	r.Wrongs = append(r.Wrongs, t.wrongs(ctx, dir, r.outcome)...)
	if r.Strays, err = t.strays(source, dir); err != nil {
		return result{}, err
	}
	return r, ctx.Err()
}
