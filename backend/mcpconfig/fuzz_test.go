package mcpconfig

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzPuttingAServerLeavesTheOthersAsTheyWere(f *testing.F) {
	for _, seed := range []string{
		"", `{"a": {"command": "x", "args": ["y"],}, /* c */}`, "{\"mcpServers\": {\"a\": {\"url\": \"https://a.test\"} // why\n}}", `{"servers": {"new": {"command": "old"}}}`,
	} {
		f.Add(seed)
	}
	others := func(servers []Server) (prints []string) {
		for _, server := range slices.DeleteFunc(servers, func(s Server) bool { return s.Name == "new" }) {
			prints = append(prints, server.Name+server.Fingerprint())
		}
		return prints
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, flaws := ParseFile(text)
		put, err := Put(text, "new", &Entry{Command: "run", Env: map[string]string{"A": `"<é>"`}})
		if len(flaws) > 0 || err != nil || slices.ContainsFunc(before, func(s Server) bool { return s.Name != "new" && s.SameName(Server{Name: "new"}) }) {
			t.Skip()
		}
		after, flaws := ParseFile(put)
		require.Empty(t, flaws, put)
		assert.True(t, slices.ContainsFunc(after, func(s Server) bool { return s.Name == "new" && s.Env["A"] == `"<é>"` }), put)
		kept := others(before)
		assert.Equal(t, kept, others(after))

		removed, err := Put(put, "new", nil)
		require.NoError(t, err)
		after, flaws = ParseFile(removed)
		assert.Empty(t, flaws, removed)
		assert.Len(t, after, len(kept))
	})
}
