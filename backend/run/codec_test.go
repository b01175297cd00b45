package run

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestEveryKindSurvivesStorageAndAnUnknownOneIsRefused(t *testing.T) {
	for kind, body := range kinds {
		stored, err := json.Marshal(Event{Seq: 1, Body: body})
		require.NoError(t, err)
		var event Event
		require.NoError(t, json.Unmarshal(stored, &event))
		assert.Equal(t, Event{Seq: 1, Body: body}, event, kind)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"seq":1,"kind":"teleported","body":{}}`), new(Event)), "update Drover")
}

func TestStoredRequestsAreRebuiltExactly(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		// These letters share their first bytes, so a difference can begin inside one.
		bodies := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("aéè日本"))), 1, 6).Draw(t, "bodies")
		var log []Event
		previous := ""
		for i, body := range bodies {
			log = append(log, Event{Seq: i + 1, Body: Replied{Cost: Cost{[]Request{NewRequest(previous, body)}}}})
			previous = body
		}
		stored, err := json.Marshal(log)
		require.NoError(t, err)
		var loaded []Event
		require.NoError(t, json.Unmarshal(stored, &loaded))
		for i, body := range bodies {
			assert.Equal(t, []string{body}, Bodies(loaded, i+1))
		}
	})
}
