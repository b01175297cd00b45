//go:build unix

package workspace_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/tool/tooltest"
	"drover/backend/workspace"
)

func TestUndoFromTheStoredFormRestoresEveryByte(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	b := tooltest.New(t, nil)
	piece := rapid.SampledFrom([]string{"a", "b\n", "c\r\n", "\n", "\r", "é", "\xe9", "\xf0\x9f", "\u0a0a", "😀", strings.Repeat("long ", 400)})
	rapid.Check(t, func(t *rapid.T) {
		bom := rapid.SampledFrom([]string{"", "\uFEFF", "\xff\xfe", "\xfe\xff"}).Draw(t, "bom")
		encode := func(pieces []string) []byte { return workspace.EncodeLike([]byte(bom), strings.Join(pieces, "")) }
		pieces := rapid.SliceOfN(piece, 0, 400).Draw(t, "original")
		original := string(encode(pieces))
		b.Write(files{"f": original})

		var changes []workspace.Change
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			before := encode(pieces)
			for range rapid.IntRange(1, 4).Draw(t, "places") {
				from := rapid.IntRange(0, len(pieces)).Draw(t, "from")
				pieces = slices.Replace(pieces, from, rapid.IntRange(from, len(pieces)).Draw(t, "to"), rapid.SliceOf(piece).Draw(t, "new")...)
			}
			changes = append(changes, workspace.Draft{Path: "f", Before: before, After: encode(pieces)}.Change())
		}
		b.Write(files{"f": string(encode(pieces))})
		stored, err := json.Marshal(changes)
		require.NoError(t, err)
		var loaded []workspace.Change
		require.NoError(t, json.Unmarshal(stored, &loaded))

		require.Empty(t, undo(b, loaded...))
		require.Equal(t, original, b.Content("f"))
	})
}

func TestUndoRestoresAFileThatChangedInHundredsOfPlaces(t *testing.T) {
	var before, after strings.Builder
	for i := range 2000 {
		fmt.Fprintln(&before, i)
		fmt.Fprintln(&after, i+i%3)
	}
	b := tooltest.New(t, files{"f": after.String()})
	require.Empty(t, undo(b, change("f", before.String(), after.String())))
	assert.Equal(t, before.String(), b.Content("f"))
}

func TestASmallChangeToALargeFileIsStoredSmall(t *testing.T) {
	for _, filler := range []string{"a line\n", "a line\r\n", "minified;"} {
		half := strings.Repeat(filler, 50_000)
		made := change("f", half+"x = 1"+half, half+"x = 2"+half)
		stored, err := json.Marshal(made)
		require.NoError(t, err)
		assert.Less(t, len(stored), 5000, filler)
		assert.Regexp(t, `\n-.*x = 1.*\n(.*\n)?\+.*x = 2`, made.Diff())
	}
}

func TestADiffShowsAllOfALongLineThatIsNew(t *testing.T) {
	long := strings.Repeat("new ", 2000)
	assert.Contains(t, change("f", "a\nb\n", "a\n"+long+"\nb\n").Diff(), "\n+"+long+"\n")
}

func TestTheStoredFormOfAChangeIsPermanent(t *testing.T) {
	stored, err := json.Marshal(change("f", "a = 1\n", "a = 22\n"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"path": "f", "from": "cb78bd8a17f7b751fe0d4663", "to": "899322e517106fa470cbc11b",
		"hunks": "@@ -1 +1 @@\n-a = 1\n+a = 22\n", "splices": [{"at": 4, "length": 2, "old": "MQ=="}]}`, string(stored))
}
