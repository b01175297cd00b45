package models

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ollama/ollama/types/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASourceIsUnderstoodAsPeoplePasteIt(t *testing.T) {
	userHome, err := os.UserHomeDir()
	require.NoError(t, err)
	onHub := func(revision, tag string) source { return source{repository: repository{"Org/Name", revision, tag}} }
	for text, want := range map[string]source{
		" qwen3.5:9b\n":                                 {library: "qwen3.5:9b"},
		"ollama run qwen3.5":                            {library: "qwen3.5"},
		"https://ollama.com/library/qwen3.5:9b":         {library: "qwen3.5:9b"},
		"https://ollama.com/library/qwen3.5/tags":       {library: "qwen3.5"},
		"ollama.com/someone/tuned":                      {library: "someone/tuned"},
		"registry.example/team/model:1":                 {library: "registry.example/team/model:1"},
		"Org/Name:q4_K_M":                               {library: "Org/Name:q4_K_M", repository: repository{"Org/Name", "main", "q4_K_M"}},
		"hf.co/Org/Name:Q4_K_M":                         onHub("main", "Q4_K_M"),
		"hf.co/Org/Name:a-Q8_0.gguf":                    onHub("main", "a-Q8_0.gguf"),
		"https://huggingface.co/Org/Name/?x=1#card":     onHub("main", ""),
		"https://HuggingFace.co/Org/Name/tree/v2":       onHub("v2", ""),
		"huggingface.co/Org/Name/blob/main/a.gguf":      onHub("main", "a.gguf"),
		"huggingface.co/Org/Name?show_file_info=a.gguf": onHub("main", "a.gguf"),
		`"~/My Models/a.gguf"`:                          {path: filepath.Join(userHome, "My Models", "a.gguf")},
	} {
		got, err := parseSource(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestWhatIsNoSourceIsRefusedAtOnce(t *testing.T) {
	for _, text := range []string{
		"", "  ", "two words", "./model", "model.gguf", "hf.co/onlyowner", "hf.co/../..", "https://huggingface.co/datasets/a/b",
		"https://example.com/a/b", strings.Repeat("a", 5000),
	} {
		_, err := parseSource(text)
		assert.ErrorIs(t, err, ErrRefused, text)
	}
}

func TestARelativePathIsAnchoredOnlyIfItIsAModel(t *testing.T) {
	folder := writeFiles(t, map[string]string{"weights/model.safetensors": "", "llama3/notes.txt": ""})
	t.Chdir(folder)
	for text, want := range map[string]string{
		"weights": filepath.Join(folder, "weights"), "./gone": filepath.Join(folder, "gone"), "a.gguf": filepath.Join(folder, "a.gguf"),
		"llama3": "llama3", "hf.co/a/b/blob/main/c.gguf": "hf.co/a/b/blob/main/c.gguf",
	} {
		assert.Equal(t, want, Anchor(text))
	}
}

func TestAnyTitleMakesAValidName(t *testing.T) {
	assert.Equal(t, "smollm2-1.7b-instruct:q8_0", modelName("SmolLM2-1.7B-Instruct", "q8_0"))
	for _, title := range []string{"My Model (2)", "-.x", "模型", strings.Repeat("long", 50)} {
		assert.True(t, model.ParseName(modelName(title, "")).IsValid(), title)
	}
}
