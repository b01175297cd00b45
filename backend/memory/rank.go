package memory

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/store"
)

// passageBytes is about 200 tokens, so that a small window has room for several.
const passageBytes = 900

// passage is a stretch of a note's text. Its terms, with those of the note's title, are sorted and may repeat.
type passage struct {
	start, end int
	terms      []term
}

func (p passage) count(t term) (count int) {
	at, _ := slices.BinarySearch(p.terms, t)
	for at+count < len(p.terms) && p.terms[at+count] == t {
		count++
	}
	return count
}

func passagesOf(note store.Note, text string, stems stemmer) (passages []passage) {
	var terms []term
	for start := 0; start < len(text); {
		end := start + passageLength(text[start:])
		parts := []string{text[start:end], note.Title}
		if note.Kind == factKind {
			parts = parts[:1] // Its title is its own start.
		}
		terms = terms[:0]
		for _, part := range parts {
			for _, word := range words(part) {
				terms = append(terms, stems.termOf(word))
			}
		}
		slices.Sort(terms)
		passages, start = append(passages, passage{start, end, slices.Clone(terms)}), end
	}
	return passages
}

// passageLength ends a passage before a heading, or else after a paragraph, a line, a sentence or a word.
func passageLength(text string) int {
	if len(text) <= passageBytes {
		return len(text)
	}
	for _, boundary := range []string{"\n#", "\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text[:passageBytes], boundary); at > passageBytes/3 {
			return at + 1
		}
	}
	end := passageBytes
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// index returns the passages of each note. A note's text never changes, so only new notes are read.
func (l *Library) index(project string, notes []store.Note) (map[string][]passage, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	index, stems := make(map[string][]passage, len(notes)), stemmer{}
	for _, note := range notes {
		if index[note.ID] = l.indexes[project][note.ID]; index[note.ID] == nil {
			text, err := l.notes.NoteText(note.ID)
			if err != nil {
				return nil, err
			}
			index[note.ID] = passagesOf(note, text, stems)
		}
	}
	l.indexes[project] = index
	return index, nil
}

type hit struct {
	note store.Note
	passage
	score float64
	// coverage is the share of the query's terms that it holds.
	coverage float64
}

// rank returns the passages that hold any term of the query, by their BM25 score, and the newer first of two equals.
func (l *Library) rank(project, query string) ([]hit, error) {
	const saturation, lengthWeight = 1.2, 0.75 // BM25's k1 and b
	notes, err := l.notes.Notes(project)
	if err != nil {
		return nil, err
	}
	index, err := l.index(project, notes)
	var (
		terms            = queryTerms(query)
		holding          = make([]float64, len(terms))
		passages, length float64
		hits             []hit
	)
	for _, note := range notes {
		for _, p := range index[note.ID] {
			passages, length = passages+1, length+float64(len(p.terms))
			held := 0.0
			for i, t := range terms {
				if p.count(t) > 0 {
					holding[i], held = holding[i]+1, held+1
				}
			}
			if held > 0 {
				hits = append(hits, hit{note: note, passage: p, coverage: held / float64(len(terms))})
			}
		}
	}
	for h := range hits {
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(len(hits[h].terms))*passages/length)
		for i, t := range terms {
			count, rarity := float64(hits[h].count(t)), math.Log(1+(passages-holding[i]+0.5)/(holding[i]+0.5))
			hits[h].score += rarity * count * (saturation + 1) / (count + damping)
		}
	}
	slices.SortFunc(hits, func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(newestFirst(a.note, b.note), a.start-b.start)
	})
	return hits, err
}

// textOf returns "" if the note has just been erased.
func (l *Library) textOf(h hit) (string, error) {
	text, err := l.notes.NoteText(h.note.ID)
	if len(text) < h.end {
		return "", err
	}
	return strings.TrimSpace(text[h.start:h.end]), nil
}

// Knows reports whether a memory matches a request so well that recalling it unasked is worth the tokens. A copy of one
// of the project's text files does not count, since grounding finds that file as it is now.
func (l *Library) Knows(project, request string) bool {
	const mostWords = 0.6
	telling, _ := termsOf(request)
	if len(telling) == 0 {
		return false
	}
	hits, _ := l.rank(project, request) // A memory that cannot be read knows nothing.
	best := slices.IndexFunc(hits, func(h hit) bool {
		return h.note.Kind != fileKind || filepath.IsAbs(h.note.Source) || isPDF(h.note.Source)
	})
	return best >= 0 && hits[best].coverage >= mostWords && (len(telling) > 1 || hits[best].note.Kind == factKind)
}
