package agent

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATypeDefinitionAcceptsWhatItsRFCAccepts(t *testing.T) {
	definition, isJTD := asTypeDefinition([]byte(`{
		"definitions": {"level": {"enum": ["low", "high"]}},
		"elements": {"discriminator": "kind", "mapping": {
			"bug": {"properties": {"level": {"ref": "level"}}, "optionalProperties": {"line": {"type": "int32", "nullable": true}}},
			"note": {"properties": {"tags": {"values": {"type": "float64"}}}}}}}`))
	require.True(t, isJTD)
	resolved, err := definition.schema().Resolve(nil)
	require.NoError(t, err)

	for report, fits := range map[string]bool{
		`[{"kind":"bug","level":"low","line":null},{"kind":"note","tags":{"a":0.5}}]`: true,
		`[{"kind":"bug"}]`:                          false,
		`[{"kind":"bug","level":"huge"}]`:           false,
		`[{"kind":"bug","level":"low","line":1.5}]`: false,
		`[{"kind":"note","tags":{},"extra":1}]`:     false,
	} {
		var value any
		require.NoError(t, json.Unmarshal([]byte(report), &value))
		assert.Equal(t, fits, resolved.Validate(value) == nil, report)
	}
}
