package config

import (
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"drover/backend/config/document"
)

func FuzzASpliceSetsItsKeyAndChangesNoOther(f *testing.F) {
	for _, seed := range []string{
		"", "# mine", "model: {name: é, top_k: 1}\n", "model:\r\n  name: a # why\r\n\r\nx: |\r\n  text\r\n", "base: &b {name: a}\nmodel:\n  <<: *b\n", "model:\n  name: >\n    a\n  x: 1",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n" // A block of text that ends the file would gain this in any case.
		var before, after map[string]any
		if !utf8.ValidString(text) || len(readSettings("", text).problems) > 0 || yaml.Unmarshal([]byte(text), &before) != nil {
			t.Skip()
		}
		spliced, err := splice(text, []string{"model", "name"}, strconv.Quote("new: #1"))
		if err != nil {
			t.Skip()
		}
		require.NoError(t, yaml.Unmarshal([]byte(spliced), &after), spliced)
		root, err := document.Parse(spliced)
		require.NoError(t, err)
		assert.Equal(t, "new: #1", root.At("model", "name").Node.Value)
		for key, value := range before {
			if document.Fold(key) != "model" {
				assert.Equal(t, yamlOf(value), yamlOf(after[key]), spliced)
			}
		}
	})
}

func yamlOf(value any) string {
	text, _ := yaml.Marshal(value)
	return string(text)
}

func FuzzBrokenSettingsGrantTheFewestRights(f *testing.F) {
	for _, seed := range []string{"permissions: {mode: auto}\nmodel: [", "hosts:\n  a: {provider: vllm, slots: x}\npermissions:\n  mode: auto", "a: &a {<<: *a}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		home := newHome(t)
		write(t, SettingsPath(home), text)
		document.Forget()
		if settings, err := Load(home); err != nil {
			assert.EqualValues(t, "read-only", settings.Permissions.Mode)
			assert.ErrorContains(t, err, "settings.yaml")
		}
	})
}
