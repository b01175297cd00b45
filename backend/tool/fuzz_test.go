package tool

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzArgumentsAreUnderstoodOneWayOrRefusedWithAValidCall(f *testing.F) {
	for _, seed := range []string{`{"file":"b","Limit":"5","force":"True"}`, `"{\"path\":\"a\",\"steps\":{\"repeat\":1}}"`, `{"path":["a"],"limit":1e99}`, `{"Path":"a","PATH":"b"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		got, err := samples.Decode(raw)
		if err != nil {
			assert.ErrorContains(t, err, `A valid try call: {"path":"a.go"}`)
			return
		}
		assert.Equal(t, got, samples.Peek(raw), "what is shown is not what is run")
		plain, err := json.Marshal(got)
		require.NoError(t, err)
		again, err := samples.Decode(plain)
		require.NoError(t, err)
		replain, _ := json.Marshal(again)
		assert.Equal(t, string(plain), string(replain))
	})
}
