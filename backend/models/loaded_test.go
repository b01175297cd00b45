package models

import (
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
)

func TestOnlyAMachineWithAGPUSpills(t *testing.T) {
	for name, c := range map[string]struct {
		gpu, onGPU int64
		spilled    int
	}{
		"no GPU":                     {0, 0, 0},
		"all on the GPU":             {8e9, 1000, 0},
		"a sliver over":              {8e9, 999, 1},
		"none on the GPU":            {8e9, 0, 100},
		"a GPU known only to Ollama": {0, 750, 25},
	} {
		running := []api.ProcessModelResponse{{Name: "m", Size: 1000, SizeVRAM: c.onGPU}}
		assert.Equal(t, c.spilled, findLoaded(running, "m", ollama.Memory{GPU: c.gpu}).Spilled, name)
	}
}

func TestALoadedModelIsShownUntilItIsUnloaded(t *testing.T) {
	m, server := setUp(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "big", OnCPU: 3e8}}})
	server.Queue(ollamatest.Saying("Hello."))
	_, err := ollama.New(server.URL).Chat(t.Context(), llm.Request{Model: "big", Window: 2048, MaxTokens: 9, Messages: []llm.Message{{Role: llm.User}}}, nil)
	require.NoError(t, err)
	assert.Equal(t, &LoadedModel{Window: 2048, Size: 1e9, Spilled: 30}, overview(t, m).Models[0].Loaded)

	for range 2 {
		require.NoError(t, m.Unload(t.Context(), "BIG", nil))
		assert.Nil(t, overview(t, m).Models[0].Loaded)
	}
	assert.Equal(t, 1, server.Counts().Loads)

	err = m.Unload(t.Context(), "typo", nil)
	assert.ErrorIs(t, err, ErrRefused)
	assert.ErrorContains(t, err, "No model named typo")
}
