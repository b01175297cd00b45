package memory

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/feed"
	"drover/backend/run"
	"drover/backend/store"
)

type shelf struct {
	*Library
	t    testing.TB
	disk *store.File
	path string
}

func newShelf(t testing.TB, facts ...string) shelf {
	s := shelf{Library: New(feed.New()), t: t, path: filepath.Join(t.TempDir(), "chats.db")}
	var err error
	s.disk, err = store.Open(s.path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.disk.Close()) })
	s.Use(s.disk)
	for _, fact := range facts {
		require.NoError(t, s.Remember("/shop", "", fact))
	}
	return s
}

func (s shelf) found(query string) (titles []string) {
	memories, err := s.Search("/shop", query, 10)
	require.NoError(s.t, err)
	for _, m := range memories {
		titles = append(titles, m.Title)
	}
	return titles
}

func (s shelf) fileHolds(text string) bool {
	content, err := os.ReadFile(s.path)
	require.NoError(s.t, err)
	return strings.Contains(string(content), text)
}

func TestAnyFormOfAWordIsFound(t *testing.T) {
	s := newShelf(t, "We deploy on Fridays.", "Set maxRetries to 3.", "数据库在东京", "Die Größe zählt.", "Use RATE_LIMIT here.")
	for query, want := range map[string]string{
		"when is it DEPLOYED?": "We deploy on Fridays.", "friday": "We deploy on Fridays.", "retry": "Set maxRetries to 3.",
		"maxretries": "Set maxRetries to 3.", "东京": "数据库在东京", "größe": "Die Größe zählt.", "rate limits": "Use RATE_LIMIT here.",
	} {
		assert.Equal(t, []string{want}, s.found(query), query)
	}
	assert.Empty(t, s.found("what is on the menu?"), "words such as on match nothing beside a telling one")
}

func TestScoresAreThoseOfBM25(t *testing.T) {
	s := newShelf(t, "cat cat dog", "dog", "bird fish")
	hits, err := s.rank("/shop", "cat dog")
	require.NoError(t, err)
	require.Len(t, hits, 2)
	// Three passages with a mean length of two. One holds cat and two hold dog.
	cat, dog := math.Log(1+2.5/1.5), math.Log(1+1.5/2.5)
	assert.InDelta(t, cat*2*2.2/(2+1.65)+dog*2.2/(1+1.65), hits[0].score, 1e-9)
	assert.InDelta(t, dog*2.2/(1+0.75), hits[1].score, 1e-9)
}

func TestAProjectKnowsOnlyItsOwnMemoriesAndOnlyGoodMatches(t *testing.T) {
	s := newShelf(t, "The staging database is called heron.")
	assert.True(t, s.Knows("/shop", "What's our staging database called?"))
	assert.False(t, s.Knows("/shop", "Which function opens the database connection pool?"))
	assert.False(t, s.Knows("/other", "What's our staging database called?"))
	assert.False(t, s.Knows("/shop", "What is it?"))
	for source, known := range map[string]bool{"docs/a.md": false, "docs/a.pdf": true} {
		require.NoError(t, s.add(source, store.NoteText{Note: store.Note{Kind: fileKind, Source: source}, Text: "Backups run nightly."}))
		assert.Equal(t, known, s.Knows(source, "When do backups run?"), source)
	}

	listed, err := s.List("/shop")
	require.NoError(t, err)
	assert.ErrorIs(t, s.Forget("/other", listed[0].ID), ErrNotFound)
}

func TestAFactIsKeptOnceAndABadOneIsRefused(t *testing.T) {
	s := newShelf(t, "We use tabs.", " We use tabs.\n")
	assert.Len(t, s.found("tabs"), 1)
	assert.ErrorContains(t, s.Remember("/shop", "", " \n"), "nothing to remember")
	assert.ErrorContains(t, s.Remember("/shop", "", strings.Repeat("a", maxFactBytes+1)), "at most 16 KB")
	assert.ErrorContains(t, s.KeepReport("/shop", "c", "bg-1", "Big", strings.Repeat("a", maxProjectBytes)), "more than 64 MB")
}

func TestAForgottenMemoryLeavesNoTraceInTheFile(t *testing.T) {
	s := newShelf(t, "The code word is xyzzy.", "We use tabs.")
	found, err := s.Search("/shop", "xyzzy", 1)
	require.NoError(t, err)
	require.True(t, s.fileHolds("xyzzy"))

	require.NoError(t, s.Forget("/shop", found[0].ID))
	assert.False(t, s.fileHolds("xyzzy"))
	assert.Equal(t, []string{"We use tabs."}, s.found("xyzzy tabs"))
}

func TestAReportGoesWithItsChatAndAFactStays(t *testing.T) {
	s := newShelf(t)
	require.NoError(t, s.disk.Append(run.Head{ID: "c"}, nil))
	for range 2 {
		require.NoError(t, s.KeepReport("/shop", "c", "bg-1", "Audit", "It found xyzzy."))
	}
	require.NoError(t, s.Remember("/shop", "c", "We use tabs."))
	require.Equal(t, []string{"Audit"}, s.found("xyzzy"))

	require.NoError(t, s.disk.Delete("c"))
	require.Error(t, s.KeepReport("/shop", "c", "bg-2", "Late", "It found xyzzy too."))
	assert.False(t, s.fileHolds("xyzzy"))
	assert.Equal(t, []string{"We use tabs."}, s.found("xyzzy tabs"))
}

func TestPassagesCoverATextExactly(t *testing.T) {
	piece := rapid.SampledFrom([]string{"word", " ", "\n", "\n\n", "\n# ", ". ", "é", "東", "camelCase", strings.Repeat("ü", 500)})
	for seed := range 200 {
		text, end := strings.Join(rapid.SliceOfN(piece, 1, 400).Example(seed), ""), 0
		for _, p := range passagesOf(store.Note{}, text, stemmer{}) {
			require.Equal(t, end, p.start)
			require.LessOrEqual(t, p.end-p.start, passageBytes)
			require.True(t, utf8.ValidString(text[p.start:p.end]))
			end = p.end
		}
		require.Equal(t, len(text), end)
	}
}

// BenchmarkSearch searches 2,000 documents of 5 KB, whose 20,000 words are as unevenly common as a language's.
func BenchmarkSearch(b *testing.B) {
	s, words := newShelf(b), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 20_000)
	notes := make([]store.NoteText, 2000)
	for i := range notes {
		var text strings.Builder
		for text.Len() < 5000 {
			fmt.Fprint(&text, "word", words.Uint64(), " ")
		}
		notes[i] = store.NoteText{Note: store.Note{Kind: fileKind, Source: fmt.Sprint(i)}, Text: text.String()}
	}
	require.NoError(b, s.add("/shop", notes...))
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			clear(s.indexes)
			require.Len(b, s.found("word30 word400 word5000"), 10)
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			require.Len(b, s.found("word30 word400 word5000"), 10)
		}
	})
}
