package models

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/feed"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
)

// managerAt has no Ollama program, so that no test starts the machine's own.
func managerAt(t *testing.T, url, moreModelSettings string) *Manager {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(config.SettingsPath(home), fmt.Appendf(nil, "model:\n  base_url: %s\n  %s\n", url, moreModelSettings), 0o600))
	m := New(home, feed.New())
	m.locate = func() string { return "" }
	t.Cleanup(m.Close)
	return m
}

func setUp(t *testing.T, options ollamatest.Options) (*Manager, *ollamatest.Server) {
	server := ollamatest.Start(t, options)
	return managerAt(t, server.URL, ""), server
}

func overview(t *testing.T, m *Manager) ModelOverview {
	overview, err := m.Overview(t.Context(), nil)
	require.NoError(t, err)
	return overview
}

func add(t *testing.T, m *Manager, source string, environ ...string) Download {
	t.Helper()
	download, err := m.Add(t.Context(), source, environ)
	require.NoError(t, err)
	download, err = m.Await(t.Context(), download.ID)
	require.NoError(t, err)
	return download
}

func vacantURL() string {
	gone := httptest.NewServer(nil)
	gone.Close()
	return gone.URL
}

func TestTheOverviewListsModelsAndNamesTheDefault(t *testing.T) {
	m, server := setUp(t, ollamatest.Options{Models: []ollamatest.Model{
		{Name: "qwen3.5:2b", Tools: true, Thinking: true, Size: 1e8}, {Name: "embed", Embedding: true}, {Name: "Big", Cloud: true},
	}})
	got := overview(t, m)
	assert.Equal(t, Running, got.Host.State)
	assert.Equal(t, ollamatest.Current, got.Host.Version)
	assert.Equal(t, "qwen3.5:2b", got.Default)
	require.Len(t, got.Models, 3)
	assert.True(t, got.Models[0].Remote)
	assert.False(t, got.Models[1].Chat)
	assert.Equal(t, InstalledModel{Name: "qwen3.5:2b", Size: 1e8, Parameters: 8e9, Quantization: "Q4_K_M", Window: 32768, Chat: true, Tools: true, Thinking: true}, got.Models[2])
	for _, suggestion := range got.Suggestions {
		assert.NotEqual(t, "qwen3.5:2b", suggestion.Name)
	}

	chosen := overview(t, managerAt(t, server.URL, "name: big"))
	assert.Equal(t, "Big:latest", chosen.Default)
	assert.True(t, chosen.Chosen)
}

func TestAHostThatDoesNotAnswerHasAStateAndAdvice(t *testing.T) {
	m := managerAt(t, vacantURL(), "")
	assert.Equal(t, NotInstalled, overview(t, m).Host.State)
	assert.ErrorContains(t, m.EnsureRunning(t.Context()), "ollama.com/download")

	m.locate = func() string { return "ollama" }
	assert.Equal(t, Stopped, overview(t, m).Host.State)

	other := httptest.NewServer(nil)
	defer other.Close()
	m = managerAt(t, other.URL, "")
	m.locate = func() string { return "ollama" }
	assert.Equal(t, Unreachable, overview(t, m).Host.State, "the port is another program's")
	assert.ErrorContains(t, m.EnsureRunning(t.Context()), "does not answer as Ollama does")
}

func TestAnOllamaThatFailsToStartPointsToItsLog(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("The stand-in is a shell script.")
	}
	url := vacantURL()
	m, program := managerAt(t, url, ""), filepath.Join(t.TempDir(), "ollama")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$1 http://$OLLAMA_HOST\"\nexit 1\n"), 0o700))
	m.locate = func() string { return program }

	log := filepath.Join(m.home, "ollama.log")
	assert.ErrorContains(t, m.EnsureRunning(t.Context()), log)
	logged, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Equal(t, "serve "+url+"\n", string(logged))
}

func TestAPullShowsItsProgressAndEndsWithTheModelInstalled(t *testing.T) {
	gate := ollamatest.NewGate()
	m, _ := setUp(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{{Name: "coder:7b", Size: 1000, PullGate: gate}}})
	cursor := m.feed.After("").Cursor
	started, err := m.Add(t.Context(), "ollama pull coder:7b", nil)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return m.Downloads()[0].Completed == 500 }, patience, tick)
	assert.True(t, m.Busy())
	assert.Equal(t, []feed.Topic{feed.Models}, m.feed.After(cursor).Topics)

	again, err := m.Add(t.Context(), "coder:7b", nil)
	require.NoError(t, err)
	assert.Equal(t, started.ID, again.ID)

	gate.Release()
	ended, err := m.Await(t.Context(), started.ID)
	require.NoError(t, err)
	assert.Equal(t, Done, ended.State)
	assert.False(t, m.Busy())
	assert.Equal(t, "coder:7b", overview(t, m).Default)
}

func TestACancelledPullLeavesNothing(t *testing.T) {
	gate := ollamatest.NewGate()
	m, _ := setUp(t, ollamatest.Options{Models: []ollamatest.Model{}, Library: []ollamatest.Model{{Name: "coder", PullGate: gate}}})
	started, err := m.Add(t.Context(), "coder", nil)
	require.NoError(t, err)
	<-gate.Reached()
	m.Cancel(started.ID)
	assert.Empty(t, m.Downloads())
	assert.Empty(t, overview(t, m).Models)
}

func TestAnUnknownNameFailsOnceHoweverOftenItIsTried(t *testing.T) {
	m, _ := setUp(t, ollamatest.Options{})
	add(t, m, "typo")
	failed := add(t, m, "typo")
	assert.Equal(t, Failed, failed.State)
	assert.Contains(t, failed.Message, "no model named typo")
	assert.Len(t, m.Downloads(), 1)
}

func TestRemoveDeletesOnlyWhatIsInstalled(t *testing.T) {
	m, _ := setUp(t, ollamatest.Options{})
	require.NoError(t, m.Remove(t.Context(), "Scripted", nil))
	assert.Empty(t, overview(t, m).Models)
	err := m.Remove(t.Context(), "scripted", nil)
	assert.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "No model named scripted")
}

func TestTheRecommendationSuitsTheMachine(t *testing.T) {
	const gib = 1 << 30
	for memory, want := range map[ollama.Memory]string{
		{GPU: 24 * gib, System: 32 * gib}: "qwen3.6:27b",
		{GPU: 16 * gib, System: 32 * gib}: "qwen3.5:9b",
		{GPU: 8 * gib, System: 16 * gib}:  "qwen3.5:9b",
		{GPU: 6 * gib, System: 16 * gib}:  "qwen3.5:4b",
		{System: 64 * gib}:                "qwen3.5:4b",
		{System: 2 * gib}:                 "qwen3.5:2b",
		{}:                                "qwen3.5:9b",
	} {
		offered := suggest(memory)
		assert.Equal(t, want, offered[0].Name, "%+v", memory)
		assert.True(t, offered[0].Recommended)
	}
	assert.Len(t, suggest(ollama.Memory{System: 8 * gib}), 2, "what cannot run is not offered")
}
