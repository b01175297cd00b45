package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config/document"
)

func TestSavingChangesOnlyTheEditedKey(t *testing.T) {
	for before, after := range map[string]string{
		"":                      "model:\n  top_k: 7\n",
		"# mine":                "# mine\nmodel:\n  top_k: 7\n",
		"---\n":                 "---\nmodel:\n  top_k: 7\n",
		"other: 1":              "other: 1\n\nmodel:\n  top_k: 7\n",
		"model:\nother: 1\n":    "model:\n  top_k: 7\nother: 1\n",
		"model: # later\n":      "model: # later\n  top_k: 7\n",
		"model: ~\n":            "model: \n  top_k: 7\n",
		"model:\n  top_k:\n":    "model:\n  top_k: 7\n",
		"model:\n  topK: '1'\n": "model:\n  topK: 7\n",
		"model: {}\n":           "model: {top_k: 7}\n",
		`{"other": "é"}`:        `{model: {top_k: 7}, "other": "é"}`,

		"model: {name: é, top_k: 1}\n":                             "model: {name: é, top_k: 7}\n",
		"model:\n  top_k:   # unset\n":                             "model:\n  top_k: 7   # unset\n",
		"\uFEFF# a\r\n\r\nmodel:\r\n  top_k: 40   # why\r\n\r\n":   "\uFEFF# a\r\n\r\nmodel:\r\n  top_k: 7   # why\r\n\r\n",
		"model:\r\n    name: a\r\n\r\n# b\r\nx: |\r\n  🙂 \r\n":     "model:\r\n    name: a\r\n    top_k: 7\r\n\r\n# b\r\nx: |\r\n  🙂 \r\n",
		"base: &b {top_k: 1}\nmodel:\n  <<: *b\n":                  "base: &b {top_k: 1}\nmodel:\n  <<: *b\n  top_k: 7\n",
		"subagents:\n- name: a\n  system_prompt: |\n    # Rules\n": "subagents:\n- name: a\n  system_prompt: |\n    # Rules\n\nmodel:\n  top_k: 7\n",
	} {
		home := newHome(t)
		write(t, SettingsPath(home), before)
		if assert.NoError(t, Save(home, Edit{TopK, 7}), before) {
			assert.Equal(t, after, read(t, SettingsPath(home)))
		}
	}
}

func TestSavingAppendsAfterAPromptThatEndsWithoutANewline(t *testing.T) {
	home := newHome(t)
	write(t, SettingsPath(home), "subagents:\n- system_prompt: |\n    Review.")
	require.NoError(t, Save(home, Edit{TopK, 7}))
	assert.Equal(t, "subagents:\n- system_prompt: |\n    Review.\n\nmodel:\n  top_k: 7\n", read(t, SettingsPath(home)))
}

func TestSavedValuesAreReadBack(t *testing.T) {
	home := newHome(t)
	require.NoError(t, Save(home, Edit{ModelName, `a"#:{b`}, Edit{ContextWindow, MaxWindow.Value()}, Edit{ModelGuidance, GuidanceOff},
		Edit{Temperature, 0.25}, Edit{TopP, 0.5}, Edit{TopP, nil}, Edit{DelegationEnabled, false}, Edit{PermissionsMode, "auto"}))
	want := Defaults()
	want.Model.Name, want.Model.ContextWindow, want.Model.Guidance = `a"#:{b`, MaxWindow, GuidanceOff
	want.Model.Sampling.Temperature, want.Delegation.Enabled, want.Permissions.Mode = new(0.25), false, "auto"
	settings, err := Load(home)
	require.NoError(t, err)
	assert.Equal(t, want, settings)
}

func TestARefusedSaveLeavesTheFileAlone(t *testing.T) {
	for text, value := range map[string]any{
		"model: [\n":                         7,
		"# caf\xe9\n":                        7,
		"model:\n  top_k: &k 1\nother: *k\n": 7,
		"model:\n  top_k: 1\n":               "many",
	} {
		home := newHome(t)
		write(t, SettingsPath(home), text)
		require.ErrorAs(t, Save(home, Edit{PermissionsMode, "auto"}, Edit{TopK, value}), new(document.Flaw), text)
		assert.Equal(t, text, read(t, SettingsPath(home)))
	}
}

func TestSavingAModelKeyKeepsTheInheritedValues(t *testing.T) {
	home := newHome(t)
	write(t, OllamaAgentPath(), theirSettings)
	require.NoError(t, Save(home, Edit{DelegationEnabled, false}))
	assert.NotContains(t, read(t, SettingsPath(home)), "theirs", "another key leaves the inheritance in force")

	require.NoError(t, Save(home, Edit{Temperature, 1.0}))
	assert.Contains(t, read(t, SettingsPath(home)), "model:\n  name: \"theirs\"\n  context_window: \"max\"\n  temperature: 1\n")
	assert.Equal(t, theirSettings, read(t, OllamaAgentPath()))
}

func TestSavingWritesThroughALinkAndKeepsTheMode(t *testing.T) {
	home, target := t.TempDir(), filepath.Join(t.TempDir(), "drover.yaml")
	write(t, target, "")
	require.NoError(t, os.Chmod(target, 0o640))
	require.NoError(t, os.Symlink(target, SettingsPath(home)))
	require.NoError(t, Save(home, Edit{DelegationEnabled, false}))
	assert.Equal(t, "delegation:\n  enabled: false\n", read(t, target))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}

func TestEntriesAreSetAndRemovedAtAnyDepth(t *testing.T) {
	path := []string{"overrides", "a@b:c", "model"}
	for _, c := range []struct{ before, set, removed string }{
		{"", "overrides:\n  \"a@b:c\":\n    model: \"m\"\n", ""},
		{
			"overrides:\r\n  x: {model: y}\r\n\r\n# why\r\nweb:\r\n",
			"overrides:\r\n  x: {model: y}\r\n  \"a@b:c\":\r\n    model: \"m\"\r\n\r\n# why\r\nweb:\r\n",
			"overrides:\r\n  x: {model: y}\r\n\r\n# why\r\nweb:\r\n",
		},
		{
			"overrides:\n  a@b:c:\n    model:\n      - one\n      - two\n    enabled: no # why\n",
			"overrides:\n  a@b:c:\n    model: \"m\"\n    enabled: no # why\n",
			"overrides:\n  a@b:c:\n    enabled: no # why\n",
		},
		{"overrides: {x: on}\n", "overrides: {\"a@b:c\": {model: \"m\"}, x: on}\n", "overrides: {\"a@b:c\": {model: null}, x: on}\n"},
	} {
		home := newHome(t)
		write(t, SettingsPath(home), c.before)
		require.NoError(t, SaveAt(home, Entry{path, "m"}))
		assert.Equal(t, c.set, read(t, SettingsPath(home)))
		require.NoError(t, SaveAt(home, Entry{path, nil}))
		assert.Equal(t, c.removed, read(t, SettingsPath(home)))
	}
}
