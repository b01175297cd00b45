package models

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ollama/ollama/types/model"
	"github.com/stretchr/testify/assert"
)

func FuzzASourceNamesOnePlaceAndCannotLeaveIt(f *testing.F) {
	for _, seed := range []string{"ollama run qwen3:8b", "https://huggingface.co/a/b/blob/main/c/d.gguf?x", "hf.co/a/b/tree/../x", "a/b:Q4", "~/m.gguf", "ollama.com/library/a/tags"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assert.True(t, model.ParseName(modelName(text, "")).IsValid())
		found, err := parseSource(text)
		switch {
		case err != nil:
		case found.path != "":
			assert.True(t, filepath.IsAbs(found.path))
		case found.repository.id != "":
			assert.Regexp(t, `^\w[\w.-]*/\w[\w.-]*$`, found.repository.id)
			assert.NotEmpty(t, strings.Trim(found.repository.revision, "."))
		default:
			assert.True(t, model.ParseName(found.library).IsValid())
		}
	})
}
