package config_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
)

func homeWithHosts(t *testing.T, text string) string {
	t.Setenv("HOME", t.TempDir())
	home := t.TempDir()
	require.NoError(t, os.WriteFile(config.SettingsPath(home), []byte(text), 0o600))
	return home
}

const someHosts = `hosts:
  Lab:
    provider: Ollama
    baseUrl: lab.test
    slots: "2"

  local: {provider: llama.cpp, base_url: "localhost:9000", context-window: 8k, api_key_env: "${lab_key}"}
  mistral:
    input_price: 0.4
  OLLAMA:
    slots: 3
`

func TestHostsAreReadAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{someHosts, "\uFEFF" + strings.ReplaceAll(someHosts, "\n", "\r\n")} {
		settings, err := config.Load(homeWithHosts(t, text))
		require.NoError(t, err)

		require.Equal(t, []string{"ollama", "Lab", "local", "mistral"}, settings.HostNames())
		all := settings.AllHosts()
		for i := range all {
			all[i].Provider = config.Provider{}
		}
		assert.Equal(t, []config.Host{
			{Name: "ollama", Slots: 3},
			{Name: "Lab", BaseURL: "http://lab.test:11434", Slots: 2},
			{Name: "local", BaseURL: "http://localhost:9000/v1", Slots: 1, ContextWindow: 8192, KeyVariable: "lab_key"},
			{Name: "mistral", BaseURL: "https://api.mistral.ai/v1", Slots: 4, KeyVariable: "MISTRAL_API_KEY", InputPrice: 0.4},
		}, all)
	}
}

func TestAProviderFindsItsHostButAModelsNameFindsOnlyAListedOne(t *testing.T) {
	settings, err := config.Load(homeWithHosts(t, someHosts))
	require.NoError(t, err)

	for word, want := range map[string]string{"": "ollama", "OLLAMA": "ollama", "lab": "Lab", "LLAMA_CPP": "local", "OPENAI": "openai", "CODEGPT": "proxyai"} {
		host, found := settings.FindHost(word)
		assert.True(t, found, word)
		assert.Equal(t, want, host.Name)
	}
	for _, word := range []string{"CUSTOM_OPENAI", "nowhere"} {
		_, found := settings.FindHost(word)
		assert.False(t, found, word)
	}
	for name, want := range map[string][2]string{
		"lab/hf.co/a/b:q4": {"Lab", "hf.co/a/b:q4"}, "openai/gpt-oss": {"", "openai/gpt-oss"}, "mistral": {"", "mistral"},
	} {
		host, model := settings.SplitModel(name)
		assert.Equal(t, want, [2]string{host, model})
	}
}

func TestAWrongHostSaysWhereAndHowAndNeverRepeatsAKey(t *testing.T) {
	for entry, want := range map[string]string{
		"lab: {base_url: lab.test}":                             "needs a provider",
		"lab: {provider: ollama}":                               "has no address",
		"a/b: {provider: vllm}":                                 "cannot be the name",
		"openai: {base_ulr: 'http://proxy.test'}":               "hosts.openai.base_ulr is not a setting",
		"openai: {api_key: sk-SECRET}":                          "does not belong in this file",
		"openai: {api_key_env: sk-SECRET}":                      "not the key itself",
		"vllm: {base_url: 'http://me:sk-SECRET@lab.test'}":      "cannot hold a password",
		"vllm: {base_url: 'http://lab.test/v1?key=sk-SECRET'}":  "cannot hold a password",
		"vllm: {base_url: 'ftp://lab.test'}":                    "must be an address",
		"vllm: {slots: 0}":                                      "from 1 to 64",
		"vllm: {input_price: -1}":                               "from 0 to",
		"ollama: {base_url: lab.test}":                          "model.base_url",
		"ollama: {provider: vllm, base_url: 'http://lab.test'}": "kept for the default",
	} {
		_, err := config.Load(homeWithHosts(t, "hosts:\n  "+entry+"\n"))
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "line 2")
		assert.NotContains(t, err.Error(), "SECRET")
	}
}

func TestSavingAndRemovingAHostLeavesTheRestOfTheFile(t *testing.T) {
	const before = "# Mine\nhosts:\n  lab:  # upstairs\n    provider: ollama\n    base_url: lab.test\n"
	home := homeWithHosts(t, before)

	require.NoError(t, config.SaveHost(home, "box", config.HostEntry{Provider: "vllm", Slots: 8, InputPrice: 0.25}))
	require.NoError(t, config.SaveHost(home, "box", config.HostEntry{Provider: "vllm", OutputPrice: 2}))
	assert.ErrorContains(t, config.SaveHost(home, "box", config.HostEntry{Provider: "vllm", Slots: 99}), "from 1 to 64")

	settings, err := config.Load(home)
	require.NoError(t, err)
	box, _ := settings.FindHost("box")
	assert.Equal(t, []float64{1, 0, 2}, []float64{float64(box.Slots), box.InputPrice, box.OutputPrice})

	require.NoError(t, config.RemoveHost(home, "box"))
	after, err := os.ReadFile(config.SettingsPath(home))
	require.NoError(t, err)
	assert.Equal(t, before, string(after))
}
