package run

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzAnEventThatIsReadIsStoredTheSameEverAfter(f *testing.F) {
	for _, body := range kinds {
		stored, err := json.Marshal(Event{Seq: 1, Body: body})
		require.NoError(f, err)
		f.Add(stored)
	}
	f.Add([]byte(`{"seq":2,"kind":"replied","body":{"calls":[{"args":{"a":"\ud83d"}}],"requests":[{"shared":-1,"rest":"é"}]}}`))
	f.Fuzz(func(t *testing.T, stored []byte) {
		var event, again Event
		if json.Unmarshal(stored, &event) != nil {
			t.Skip()
		}
		once, err := json.Marshal(event)
		if err != nil {
			t.Skip() // such as a time with an impossible zone
		}
		require.NoError(t, json.Unmarshal(once, &again))
		twice, err := json.Marshal(again)
		require.NoError(t, err)
		assert.Equal(t, string(once), string(twice))
	})
}
