package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"drover/backend/workspace"
)

// task is a request with the checks that decide whether it was solved.
type task struct {
	ID string
	// In is the workspace: a folder of bench/testdata, or installed code as go:PACKAGE, python:PACKAGE, npm:PACKAGE
	// (one that npm bundles) or module:PATH (one of Drover's).
	In     string
	Kind   string
	Prompt string
	// The answer must match every pattern of Answer and none of Not, in any letter case.
	Answer, Not []string
	// Check is a shell command that must succeed in the workspace afterwards.
	Check string
	// Changes lists the only files that may differ, each by at most Lines lines (default 1).
	Changes []string
	Lines   int
	// Agents must all have run. An empty list means that none may.
	Agents *[]string
}

func loadSuite[T any](suite string) (cases []T, err error) {
	data, err := os.ReadFile(filepath.Join("bench", "tasks", suite+".yaml"))
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	return cases, decoder.Decode(&cases)
}

// source finds the task's workspace on this machine.
func (t task) source(ctx context.Context) (string, error) {
	kind, name, _ := strings.Cut(t.In, ":")
	command := map[string][]string{
		"go":     {"go", "list", "-f", "{{.Dir}}", name},
		"module": {"go", "list", "-m", "-f", "{{.Dir}}", name},
		"python": {"python3", "-c", "import importlib, sys; print(importlib.import_module(sys.argv[1]).__path__[0])", name},
		"npm":    {"sh", "-c", `echo "$(npm root -g)/npm/node_modules/$0"`, name},
	}[kind]
	if command == nil {
		return filepath.Join("bench", "testdata", t.In), nil
	}
	out, err := exec.CommandContext(ctx, command[0], command[1:]...).Output()
	return strings.TrimSpace(string(out)), err
}

// wrongs lists the ways in which an outcome fails the task's checks, apart from stray changes.
func (t task) wrongs(ctx context.Context, dir string, outcome outcome) []string {
	var wrongs []string
	for _, pattern := range slices.Concat(t.Answer, t.Not) {
		if matches := regexp.MustCompile("(?i)" + pattern).MatchString(outcome.Answer); matches != slices.Contains(t.Answer, pattern) {
			wrongs = append(wrongs, fmt.Sprintf("the answer matches %s: %t", pattern, matches))
		}
	}
	if ran := outcome.subagents(); t.Agents != nil {
		missing := slices.ContainsFunc(*t.Agents, func(name string) bool { return !slices.Contains(ran, name) })
		if missing || len(*t.Agents) == 0 && len(ran) > 0 {
			wrongs = append(wrongs, fmt.Sprintf("the subagents were %v", ran))
		}
	}
	if t.Check != "" {
		check := exec.CommandContext(ctx, "sh", "-c", t.Check)
		if check.Dir = dir; check.Run() != nil {
			wrongs = append(wrongs, "the check failed")
		}
	}
	return wrongs
}

// strays lists the files that differ from the source in ways that the task did not ask for.
func (t task) strays(source, dir string) ([]string, error) {
	var strays []string
	for _, root := range []string{source, dir} {
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, ".pyc") || slices.Contains(strays, name) {
				return err
			}
			before, beforeErr := os.ReadFile(filepath.Join(source, name))
			after, afterErr := os.ReadFile(filepath.Join(dir, name))
			if bytes.Equal(before, after) && (beforeErr == nil) == (afterErr == nil) {
				return nil
			}
			added, removed := workspace.Draft{Path: name, Before: before, After: after}.Change().Lines()
			if !slices.Contains(t.Changes, name) || max(added, removed) > cmp.Or(t.Lines, 1) {
				strays = append(strays, name)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return strays, nil
}
