package tool

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type step struct {
	Repeat int `json:"repeat"`
}

type sample struct {
	Path  string `json:"path" alias:"file_path,file" jsonschema:"where"`
	Limit int    `json:"limit,omitempty"`
	Force bool   `json:"force,omitempty"`
	Steps []step `json:"steps,omitempty"`
}

var samples = NewArguments("try", sample{Path: "a.go"})

func TestTheSchemaKeepsFieldOrderAndNothingNeedless(t *testing.T) {
	assert.Equal(t, `{"type":"object","properties":{"path":{"type":"string","description":"where"},"limit":{"type":"integer"},`+
		`"force":{"type":"boolean"},"steps":{"type":"array","items":{"type":"object","properties":{"repeat":{"type":"integer"}},`+
		`"required":["repeat"]}}},"required":["path"]}`, string(samples.Schema()))
}

func TestNearMissesAreUnderstood(t *testing.T) {
	for raw, want := range map[string]sample{
		`{"filePath":"a","Limit":"5","force":"True"}`:     {Path: "a", Limit: 5, Force: true},
		`{"file":"b","path":"a","limit":5.0,"extra":[1]}`: {Path: "a", Limit: 5},
		`{"path":12,"limit":null,"force":""}`:             {Path: "12"},
		`{"path":["a"],"steps":"[{\"repeat\":\"2\"}]"}`:   {Path: "a", Steps: []step{{2}}},
		`"{\"path\":\"a\",\"steps\":{\"repeat\":1}}"`:     {Path: "a", Steps: []step{{1}}},
		`{"path":"null","limit":"null","force":"false"}`:  {Path: "null"},
	} {
		got, err := samples.Decode([]byte(raw))
		require.NoError(t, err, raw)
		assert.Equal(t, want, got, raw)
	}
}

func TestAnErrorNamesTheFaultAndShowsAValidCall(t *testing.T) {
	for raw, want := range map[string]string{
		``:                            `The parameter "path" is missing.`,
		`[1]`:                         `The arguments must be a JSON object.`,
		`{"path":"a","limit":"many"}`: `The parameter "limit" must be a whole number.`,
		`{"path":"a","limit":1e99}`:   `The parameter "limit" must be a whole number.`,
		`{"path":{"type":"string"}}`:  `The parameter "path" must be a string.`,
	} {
		_, err := samples.Decode([]byte(raw))
		assert.EqualError(t, err, want+` A valid try call: {"path":"a.go"}`, raw)
	}
	assert.Equal(t, "a", samples.Peek([]byte(`{"path":"a","limit":"many"}`)).Path)
}
