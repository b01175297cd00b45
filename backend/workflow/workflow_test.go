package workflow_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/workflow"
)

func knowsAllButNobody(name string) error {
	if name == "nobody" {
		return errors.New("There is no agent named nobody.")
	}
	return nil
}

const sound = `name: two
inputs:
  topic: {required: true}
  depth: {default: [1, 2]}
steps:
  - id: first
    subagent: explorer
    prompt: "{{ inputs.topic }} {{braces}}"
  - id: second-step
    subagent: summarizer
    depends_on: first
    prompt: "{{steps.first.output}}"
`

func TestEachFlawNamesItsLine(t *testing.T) {
	for _, c := range []struct {
		old, new, reason string
		line             int
	}{
		{"summarizer", "nobody", "no agent named nobody", 10},
		{"depends_on: first", "depends_on: [first, third]", "third, which is not a step", 11},
		{"depends_on: first", "depends_on: [first, second-step]", "depends on itself", 11},
		{"depends_on: first", "timeout: 5", "Add first to depends_on", 12},
		{"depends_on: first", "depend_on: first", "depend_on is not a key", 11},
		{"depends_on: first", "gate: humna", "human", 11},
		{"inputs.topic", "inputs.subject", "no input called subject", 8},
		{"first.output", "first.result", "cannot be filled in", 12},
		{"id: second-step", "id: first", "called first already", 9},
		{"    subagent: explorer\n", "", "subagent is missing", 6},
		{"name: two", "name: ../two", "one word", 1},
	} {
		flaws := workflow.Parse(strings.Replace(sound, c.old, c.new, 1), knowsAllButNobody).Flaws
		require.Len(t, flaws, 1, c.new)
		assert.Contains(t, flaws[0].Reason, c.reason)
		assert.Equal(t, c.line, flaws[0].Line, c.new)
	}
}

func TestInputsComeFromWordsPairsAndDefaults(t *testing.T) {
	w := workflow.Parse(sound, knowsAllButNobody)
	for words, want := range map[string][2]string{
		"isn't a=b enough?":            {"isn't a=b enough?", "[1,2]"},
		`DEPTH=3 why {{inputs.depth}}`: {"why {{inputs.depth}}", "3"},
		`topic="a \"b\" depth=1" 2`:    {`a "b" depth=1`, "2"},
	} {
		given, err := w.ReadInputs(words)
		require.NoError(t, err)
		plan, err := w.Plan(given)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"topic": want[0], "depth": want[1]}, plan.Inputs)
		assert.Equal(t, want[0]+" {{braces}}", workflow.Render(plan.Steps[0].Prompt, plan.Inputs, nil))
	}
	_, err := w.Plan(map[string]string{"topic": " "})
	assert.ErrorContains(t, err, "needs its input topic")
}

func TestAFileAsWindowsSavesItLoadsBesideABrokenOneAndKeepsItsLineEndings(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	home, project := t.TempDir(), t.TempDir()
	folder := workflow.Folder(home, project, workflow.FromProject)
	require.NoError(t, os.MkdirAll(folder, 0o755))
	path := filepath.Join(folder, "Two.YML")
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n")), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "bad.yaml"), []byte("steps: ["), 0o644))

	registry := workflow.Load(home, project, knowsAllButNobody)

	require.Equal(t, []string{"two", "bad", "code-review", "deep-research"}, registry.Names())
	assert.Empty(t, registry[0].Flaws)
	assert.NotEmpty(t, registry[1].Flaws)
	assert.ErrorContains(t, registry[0].Replace("older", "name: x\n"), "changed on disk")
	require.NoError(t, registry[0].Replace(sound, "name: x\n"))
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "\ufeffname: x\r\n", string(saved))
}

func TestWorkflowsComeFromTheNearestProjectFolder(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	home, repository := t.TempDir(), t.TempDir()
	service := filepath.Join(repository, "service")
	folder := filepath.Join(service, ".drover", "workflows")
	require.NoError(t, os.Mkdir(filepath.Join(repository, ".git"), 0o755))
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "two.yaml"), []byte(sound), 0o644))

	assert.Contains(t, workflow.Load(home, service, knowsAllButNobody).Names(), "two")
	assert.FileExists(t, filepath.Join(workflow.Folder(home, service, workflow.FromProject), "two.yaml"))
}

func TestAProjectsLinksAreReportedAndNeitherReadNorWritten(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, linked := range []string{"workflows", "workflows/private.yaml"} {
		home, project, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
		link := filepath.Join(project, ".drover", linked)
		require.NoError(t, os.Mkdir(filepath.Join(elsewhere, "workflows"), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(elsewhere, "workflows", "private.yaml"), []byte(sound), 0o644))
		require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o755))
		require.NoError(t, os.Symlink(filepath.Join(elsewhere, linked), link))

		registry := workflow.Load(home, project, knowsAllButNobody)

		require.Equal(t, "private", registry[0].Name)
		assert.Empty(t, registry[0].Text)
		_, err := registry.Editable(registry[0].Path)
		assert.ErrorContains(t, err, "reached by a link")
	}
}
