package mcp

import (
	"encoding/json"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzAnySchemaFlattensToOneThatOllamaTakes(f *testing.F) {
	for _, seed := range []string{
		`{"properties":{"a":{"$ref":"#"}},"required":["a",1]}`, `{"oneOf":[{"properties":{"a":{"const":1}}},true],"allOf":[{"$ref":"#/$defs/x"}],"$defs":{"x":{"type":["object","null"]}}}`,
		`{"properties":{"a":{"items":[{}],"enum":[{}],"minimum":"x"},"b":false}}`, `null`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, schema []byte) {
		flat, err := json.Marshal(flatten(schema))
		require.NoError(t, err)
		var taken api.ToolFunctionParameters
		require.NoError(t, json.Unmarshal(flat, &taken), "%s", flat)
		assert.Equal(t, "object", taken.Type)
	})
}
