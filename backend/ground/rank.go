package ground

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"sync"

	"drover/backend/intent"
	"drover/backend/workspace"
)

// matches is the lines that fit a request, best first.
type matches struct {
	lines      []scoredLine
	lineCounts []int // by term
}

type scoredLine struct {
	path string
	line int
	// score is the share of the request's weight that the line accounts for. A definition can take it over 1.
	score float64
	// has holds the terms of the line, and defines the names of the request that it defines.
	has, defines termSet
}

// What a term counts for, as a share of its weight, by where it is found.
const (
	nearbyShare     = 0.6
	pathShare       = 0.6
	definitionShare = 1.0
	nameShare       = 0.5
	nearbyLines     = 5
	exactWeight     = 2.0
	sidelineFactor  = 0.6
)

// sideline matches files that mention things without being where they live.
var sideline = regexp.MustCompile(`(?i)(^|/)(tests?|testdata|__tests__|fixtures|examples?|vendor|third_party)/|_test\.|\.(test|spec)\.|(^|/)test_|\.(lock|sum|log|svg|map)$|-lock\.|changelog`)

func search(ctx context.Context, folder *workspace.Workspace, files []string, terms []intent.Term) (matches, error) {
	if len(terms) == 0 {
		return matches{}, nil
	}
	var mu sync.Mutex
	hits, totalLines := map[string][]hit{}, 0
	err := folder.Scan(ctx, files, func(path string, text []byte) {
		found, lines := hitsIn(text, terms), bytes.Count(text, []byte("\n"))+1
		mu.Lock()
		defer mu.Unlock()
		totalLines += lines
		if len(found) > 0 {
			hits[path] = found
		}
	})
	return rank(hits, totalLines, terms), err
}

func rank(hits map[string][]hit, totalLines int, terms []intent.Term) matches {
	found := matches{lineCounts: make([]int, len(terms))}
	for _, file := range hits {
		for _, h := range file {
			for i := range terms {
				found.lineCounts[i] += int(h.has >> i & 1)
			}
		}
	}
	weights := weigh(terms, found.lineCounts, totalLines)
	for path, file := range hits {
		var inPath termSet
		for _, h := range hitsIn([]byte(path), terms) {
			inPath = h.has
		}
		factor := 1.0
		if len(hits) > 1 && sideline.MatchString(path) {
			factor = sidelineFactor
		}
		for at, h := range file {
			if h.has&weights.required != weights.required {
				continue
			}
			near := nearby(file, at) &^ h.has
			score := weights.of(h.has) + nearbyShare*weights.of(near) + pathShare*weights.of(inPath&^h.has&^near) +
				definitionShare*weights.of(h.defines&weights.names) + nameShare*weights.of(h.inName&^(h.defines&weights.names))
			found.lines = append(found.lines, scoredLine{path, h.line, factor * score, h.has, h.defines & weights.names})
		}
	}
	slices.SortFunc(found.lines, func(a, b scoredLine) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.path, b.path), a.line-b.line)
	})
	return found
}

func nearby(file []hit, at int) termSet {
	var near termSet
	for _, h := range file[max(0, at-nearbyLines):min(len(file), at+nearbyLines+1)] {
		if distance := h.line - file[at].line; -nearbyLines <= distance && distance <= nearbyLines {
			near |= h.has
		}
	}
	return near
}

// weights sum to 1 over a request's terms.
type weights struct {
	byTerm []float64
	// names holds the terms that were typed as names: exact, or with a capital.
	names    termSet
	required termSet
}

// weigh favours rare terms. One that the project lacks weighs like a rare one, and so counts against every line.
func weigh(terms []intent.Term, lineCounts []int, totalLines int) weights {
	w, total := weights{byTerm: make([]float64, len(terms))}, 0.0
	for i, term := range terms {
		w.byTerm[i] = math.Log(1 + float64(totalLines)/float64(max(lineCounts[i], 1)))
		if lineCounts[i] == 0 {
			w.byTerm[i] /= 2
		} else if term.Exact {
			w.byTerm[i] *= exactWeight
		}
		if term.Exact || isUpper(term.Text[0]) {
			w.names |= 1 << i
		}
		if term.Required {
			w.required |= 1 << i
		}
		total += w.byTerm[i]
	}
	for i := range w.byTerm {
		w.byTerm[i] /= total
	}
	return w
}

func (w weights) of(set termSet) float64 {
	sum := 0.0
	for i, weight := range w.byTerm {
		sum += weight * float64(set>>i&1)
	}
	return sum
}

// relevant reports whether the best line is worth a model's time, given that the task is about the project.
func (m matches) relevant() bool { return len(m.lines) > 0 && m.lines[0].score >= 0.2 }

// convincing reports whether the best line shows by itself that the task is about the project. An order to change
// something needs less showing than a question does.
func (m matches) convincing(isOrder bool) bool {
	enough := 0.65
	if isOrder {
		enough = 0.4
	}
	return len(m.lines) > 0 && (m.lines[0].defines != 0 || m.lines[0].score >= enough)
}

// rarest is the term of the best line that the fewest lines hold, if those are few enough to list, or else -1.
func (m matches) rarest() int {
	rarest, fewest := -1, maxListedMatches+1
	for i, count := range m.lineCounts {
		if m.lines[0].has>>i&1 == 1 && count < fewest {
			rarest, fewest = i, count
		}
	}
	return rarest
}
