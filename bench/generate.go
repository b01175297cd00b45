package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config"
)

// description is a case for Generate. The head of its file explains the labels.
type description struct {
	ID, Says   string
	Needs, May []string
	ReadOnly   bool `yaml:"read_only"`
	NoTools    bool `yaml:"no_tools"`
}

// The ways in which a generated agent is wrong.
const (
	invalidAgent = "no valid agent"
	writeTool    = "a write tool against the description"
	missingTool  = "a needed tool is missing"
	surplusTool  = "a surplus tool"
)

// benchmarkGenerate has the product generate and save an agent for each description, and scores the agent as it loads.
func benchmarkGenerate(ctx context.Context, scratch string) error {
	cases, err := loadSuite[description]("descriptions")
	if err != nil {
		return err
	}
	drover, err := buildProduct(ctx, scratch)
	if err != nil {
		return err
	}
	defer drover.command(context.Background(), "quit").Run() //nolint:errcheck // an idle engine exits by itself
	var trials []trial
	for _, c := range cases {
		trials = append(trials, trial{c.ID, func(ctx context.Context) (result, error) {
			return c.attempt(ctx, drover, filepath.Join(scratch, c.ID))
		}})
	}
	done, err := runEach(ctx, "generate", trials)
	if err != nil {
		return err
	}
	count := func(kinds ...string) (n int) {
		for _, r := range done {
			if slices.ContainsFunc(r.Wrongs, func(wrong string) bool { return slices.Contains(kinds, strings.Split(wrong, ":")[0]) }) {
				n++
			}
		}
		return n
	}
	fmt.Printf("generate: of %d, %d are valid, %d have every tool they need, %d read-only ones can write, %d others have a surplus tool\n",
		len(done), len(done)-count(invalidAgent), len(done)-count(invalidAgent, missingTool), count(writeTool), count(surplusTool))
	return nil
}

func (c description) attempt(ctx context.Context, drover product, dir string) (result, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return result{}, err
	}
	var activity strings.Builder
	command := drover.command(ctx, "agents", "generate", "--json", "--save", "project", "--model", *model, "--dir", dir, c.Says)
	command.Stderr = &activity
	out, _ := command.Output()
	r := result{outcome: outcome{Answer: string(out)}, Activity: activity.String()}
	var printed struct{ Name string }
	_ = json.Unmarshal(out, &printed) // without a name, no agent is found
	saved, err := agent.Load(drover.home, dir, config.Settings{}).Find(printed.Name)
	if err != nil || saved.Source != agent.FromProject {
		r.Wrongs = []string{invalidAgent}
	} else {
		r.Wrongs = c.wrongs(saved.Tools)
	}
	return r, nil
}

func (c description) wrongs(tools []string) (wrongs []string) {
	for _, tool := range c.Needs {
		if !slices.Contains(tools, tool) {
			wrongs = append(wrongs, missingTool+": "+tool)
		}
	}
	for _, tool := range tools {
		switch {
		case slices.Contains(c.Needs, tool), slices.Contains(c.May, tool):
		case c.ReadOnly && slices.Contains([]string{"edit", "write", "bash"}, tool):
			wrongs = append(wrongs, writeTool+": "+tool)
		case c.NoTools || !slices.Contains([]string{"read", "ls", "glob", "grep"}, tool):
			wrongs = append(wrongs, surplusTool+": "+tool)
		}
	}
	return wrongs
}
