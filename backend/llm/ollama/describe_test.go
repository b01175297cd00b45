package ollama

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm"
	"drover/backend/llm/ollamatest"
)

func TestAModelIsFoundUnderEverySpellingAndShownOncePerDigest(t *testing.T) {
	coder := ollamatest.Model{Name: "Coder", Tools: true, Parameters: 7e9, TrainedWindow: 8192, PreferredWindow: 4096}
	server, host := start(t, ollamatest.Options{Models: []ollamatest.Model{coder}})
	for _, name := range []string{"coder", "CODER:latest", " Coder ", "library/coder", ""} {
		info, err := host.Describe(t.Context(), name)
		require.NoError(t, err, name)
		assert.Equal(t, llm.Info{Name: "Coder:latest", Digest: info.Digest, Parameters: 7e9, Tools: true, TrainedWindow: 8192, PreferredWindow: 4096}, info)
	}
	assert.Equal(t, 1, server.Counts().Shows)

	coder.Tools = false
	server.Install(coder)
	info, err := New(server.URL).Describe(t.Context(), "coder")
	require.NoError(t, err)
	assert.False(t, info.Tools, "a replaced model is described afresh")

	_, err = host.Describe(t.Context(), "coder:7b")
	assert.ErrorIs(t, err, llm.ErrModelMissing)
	assert.ErrorContains(t, err, "drover models add coder:7b")
}

func TestACloudOrEmbeddingModelIsNeverPickedUnasked(t *testing.T) {
	server, host := start(t, ollamatest.Options{Models: []ollamatest.Model{
		{Name: "stub", Cloud: true, Tools: true}, {Name: "big:120b-cloud", Tools: true}, {Name: "embed", Embedding: true},
	}})
	_, err := host.Describe(t.Context(), "")
	assert.ErrorIs(t, err, llm.ErrNoModel)
	assert.Equal(t, 1, server.Counts().Shows, "listing asks nothing about cloud models")

	info, err := host.Describe(t.Context(), "stub")
	require.NoError(t, err)
	assert.True(t, info.Remote)
	_, err = host.Describe(t.Context(), "embed")
	assert.ErrorContains(t, err, "cannot chat")
}

func TestTheDefaultIsTheBestModelThatTheMachineRunsWell(t *testing.T) {
	_, host := start(t, ollamatest.Options{Models: []ollamatest.Model{
		{Name: "tiny-plain", Size: 1e9, Parameters: 1e9},
		{Name: "plain", Size: 8e9, Parameters: 12e9},
		{Name: "medium", Size: 6e9, Parameters: 9e9, Tools: true},
		{Name: "small", Size: 3e9, Parameters: 4e9, Tools: true},
		{Name: "large", Size: 17e9, Parameters: 27e9, Tools: true},
	}})
	for memory, want := range map[Memory]string{
		{GPU: 24 * gib, System: 32 * gib}: "large",
		{GPU: 12 * gib, System: 64 * gib}: "medium",
		{GPU: 3 * gib, System: 16 * gib}:  "small",
		{System: 64 * gib}:                "medium",
		{System: 8 * gib}:                 "small",
		{System: 4 * gib}:                 "tiny-plain",
		{}:                                "medium",
	} {
		host.memory = func() Memory { return memory }
		info, err := host.Describe(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, want+":latest", info.Name, "%+v", memory)
	}
}

func TestTheMemoryWindowFollowsTheCostOfTheCache(t *testing.T) {
	dense := map[string]any{"block_count": 32, "embedding_length": 4096, "attention.head_count": 32, "attention.head_count_kv": 8} // 128 KiB a token
	hybrid := map[string]any{"block_count": 32, "attention.head_count": 16, "attention.head_count_kv": 4, "attention.key_length": 256, "attention.value_length": 256, "full_attention_interval": 4}
	byLayer := map[string]any{"block_count": 32, "embedding_length": 4096, "attention.head_count": 32, "attention.head_count_kv": nil}
	for name, c := range map[string]struct {
		architecture map[string]any
		memory       Memory
		want         int
	}{
		"on the GPU":              {dense, Memory{GPU: 8 * gib, System: 64 * gib}, 16384},
		"spilling anyway":         {dense, Memory{GPU: 4 * gib, System: 8 * gib}, 32768},
		"no GPU":                  {dense, Memory{System: 16 * gib}, 49152},
		"never below the least":   {dense, Memory{System: 4 * gib}, 4096},
		"few full layers":         {hybrid, Memory{GPU: 8 * gib}, 65536},
		"unknown if heads differ": {byLayer, Memory{GPU: 8 * gib}, 0},
	} {
		_, host := start(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "m", Size: 5 * gib, Architecture: c.architecture}}})
		host.memory = func() Memory { return c.memory }
		info, err := host.Describe(t.Context(), "m")
		require.NoError(t, err)
		assert.Equal(t, c.want, info.MemoryWindow, name)
	}
}

func TestGraphicsCardsAreAddedUpWithoutIntegratedOnes(t *testing.T) {
	assert.Equal(t, int64(32*gib), sumCards("24576\r\n8192\n512\n[N/A]\n", 1<<20))
}
