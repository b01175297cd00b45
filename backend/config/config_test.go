package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config/document"
	"drover/backend/llm"
	"drover/backend/policy"
)

// newHome returns Drover's home inside an empty user's home.
func newHome(t *testing.T) string {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	return filepath.Join(user, FolderName)
}

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func load(t *testing.T, text string) (Settings, error) {
	home := newHome(t)
	write(t, SettingsPath(home), text)
	return Load(home)
}

func TestAMissingOrEmptyFileGivesTheDefaults(t *testing.T) {
	settings, err := Load(newHome(t))
	require.NoError(t, err)
	assert.Equal(t, Defaults(), settings)
	for _, text := range []string{"", "\n# nothing\n", "---\n", "\uFEFF", "model:\npermissions:\n"} {
		settings, err := load(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, Defaults(), settings, text)
	}
}

func TestOllamaAgentsModelBlockIsReadAsItIs(t *testing.T) {
	settings, err := load(t, "\uFEFFmodel:\r\n  name: \"qwen2.5:7b\"  # fast\r\n  base_url: gpu.lan/\r\n  context_window: \" 16384\"\r\n"+
		"  reasoning_effort: XHigh\r\n  temperature: '0.2'\r\n  top_k: 40\r\n  top_p: null\r\n")
	require.NoError(t, err)
	assert.Equal(t, Model{
		Name: "qwen2.5:7b", BaseURL: "http://gpu.lan:11434", ContextWindow: 16384, Effort: llm.EffortHigh, EffortWord: "xhigh",
		Guidance: GuidanceAuto, Sampling: llm.Sampling{Temperature: new(0.2), TopK: new(40)},
	}, settings.Model)
}

func TestEverySpellingOfEffortAndWindowIsUnderstood(t *testing.T) {
	for word, effort := range map[string]llm.Effort{
		"false": "off", "0": "off", "Disabled": "off", "off": "off", "true": "medium", "1": "medium", "enabled": "medium",
		"on": "medium", "default": "medium", "hide": "medium", "low": "low", "max": "high",
	} {
		settings, err := load(t, "model: {reasoning_effort: "+word+"}")
		require.NoError(t, err)
		assert.Equal(t, effort, settings.Model.Effort, word)
	}
	for text, window := range map[string]Window{"MAX": MaxWindow, "0": 0, "32k": 32768, "32,768": 32768, "1_048_576": 1 << 20} {
		settings, err := load(t, "model:\n  contextWindow: "+text)
		require.NoError(t, err)
		assert.Equal(t, window, settings.Model.ContextWindow, text)
	}
}

func TestABrokenFileNamesItsLineAndGrantsTheFewestRights(t *testing.T) {
	for text, line := range map[string]int{
		"model:\n  name: a\n  top_k: 1\n top_p: 1\n":            4,
		"model:\n\tname: a\n":                                   2,
		"model:\n  name: \"a\n  top_k: 1\n":                     2,
		"model:\n  context_window: -5\n":                        2,
		"model:\n  temperature: .nan\n":                         2,
		"model:\n  base_url: ftp://host\n":                      2,
		"model: qwen3\n":                                        1,
		"- a\n":                                                 1,
		"model: {}\n---\npermissions: {mode: read-only}\n":      3,
		"permissions:\n  mode: read-only\n  mode: auto\n":       3,
		"permissions:\n  mode: raed-only\n":                     2,
		"permissions:\n  mdoe: read-only\n":                     2,
		"permissions:\n  deny: [bash]\n":                        2,
		"permssons:\n  mode: read-only\n":                       1,
		"permissions:\nmode: read-only\n":                       2,
		"model:\n  permissions:\n    mode: read-only\n":         2,
		"rights:\n  mode: read-only\n":                          2,
		"delegation:\n  enable: false\n":                        2,
		"permissions: {mode: auto}\ndelegation: {enabled: 7}\n": 2,
	} {
		settings, err := load(t, text)
		var flaw document.Flaw
		require.ErrorAs(t, err, &flaw, text)
		assert.Equal(t, line, flaw.Line, text)
		assert.Contains(t, flaw.Path, "settings.yaml")
		assert.Equal(t, policy.ReadOnly, settings.Permissions.Mode, text)
		assert.False(t, settings.Delegation.Enabled, text)
	}
}

func TestAnUnknownKeyWarnsWithTheNearestKnownOne(t *testing.T) {
	settings, err := load(t, "model:\n  temprature: 1\n")
	require.NoError(t, err)
	require.Len(t, settings.Warnings, 1)
	assert.Contains(t, settings.Warnings[0].Error(), "line 2: model.temprature is not a setting, so it is ignored. Did you mean temperature?")
}

const theirSettings = "model:\n  name: theirs\n  context_window: max\n  temperature: 0.5\nruntime:\n  language: en\n"

func TestOllamaAgentsModelAppliesOnlyWithoutOurOwn(t *testing.T) {
	home := newHome(t)
	write(t, OllamaAgentPath(), theirSettings)
	settings, err := Load(home)
	require.NoError(t, err)
	assert.Equal(t, "theirs", settings.Model.Name)
	assert.Equal(t, OllamaAgentPath(), settings.Model.InheritedFrom)
	assert.Empty(t, settings.Warnings)

	write(t, SettingsPath(home), "model:\n  top_k: 3\n")
	settings, err = Load(home)
	require.NoError(t, err)
	assert.Empty(t, settings.Model.Name)
}

func TestABrokenForeignFileIsOnlyAWarning(t *testing.T) {
	home := newHome(t)
	write(t, OllamaAgentPath(), "model: [\n")
	settings, err := Load(home)
	require.NoError(t, err)
	assert.Len(t, settings.Warnings, 1)
	assert.Equal(t, policy.Ask, settings.Permissions.Mode)
}

func TestProjectInstructionsAreTheNearestUpToTheGitRoot(t *testing.T) {
	outside := t.TempDir()
	repository := filepath.Join(outside, "repository")
	workspace := filepath.Join(repository, "service")
	write(t, filepath.Join(outside, "AGENTS.md"), "outside")
	write(t, filepath.Join(repository, ".git"), "")
	write(t, filepath.Join(workspace, ".env"), "secret")
	instructions := func() string {
		text, err := ProjectInstructions(workspace)
		require.NoError(t, err)
		return text
	}
	assert.Empty(t, instructions())

	require.NoError(t, os.Symlink(filepath.Join(outside, "AGENTS.md"), filepath.Join(workspace, "AGENTS.md")))
	require.NoError(t, os.Symlink(".env", filepath.Join(workspace, "CLAUDE.md")))
	assert.Empty(t, instructions(), "neither link is followed")

	write(t, filepath.Join(repository, "CLAUDE.md"), "claude\r\n")
	assert.Equal(t, "claude", instructions())
	write(t, filepath.Join(repository, "agents.md"), "\uFEFFagents")
	assert.Equal(t, "agents", instructions())
}

func TestDroversHomeIsNeverAProject(t *testing.T) {
	home := newHome(t)
	code := filepath.Join(filepath.Dir(home), "code")
	write(t, SettingsPath(home), "")
	write(t, filepath.Join(code, "sub", "file"), "")
	for _, currentHome := range []string{home, t.TempDir()} {
		_, found := FindProject(currentHome, filepath.Join(code, "sub"))
		assert.False(t, found)
	}
	write(t, filepath.Join(code, FolderName, "file"), "")
	project, found := FindProject(home, filepath.Join(code, "sub"))
	require.True(t, found)
	assert.Equal(t, "code", filepath.Base(project.Root))
}
