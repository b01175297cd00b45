package route

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"drover/backend/intent"
)

// Entry is an agent or a skill, as a request is compared with it.
type Entry struct{ Name, Description string }

// Match is how well an entry suits a request.
type Match struct {
	// Index is its place among the entries.
	Index int
	// Score counts the words that they share, each divided among the entries that have it. A word of the name is worth two.
	Score float64
	// Named is set if the request calls it by name, and Likely if they share enough for that to be no accident.
	Named, Likely bool
}

// Rank compares a request with every entry, and puts the best match first.
func Rank(text string, entries []Entry) []Match {
	matches, words := make([]Match, len(entries)), stemsOf(entries)
	shared, inName, worth := make([]int, len(entries)), make([]int, len(entries)), make([]float64, len(entries))
	for _, stem := range intent.Stems(text) {
		holders := 0.0
		for i := range entries {
			switch worth[i] = 0; {
			case intent.Shared([]string{stem}, words[i].name) > 0:
				worth[i], inName[i] = 2, inName[i]+1
			case intent.Shared([]string{stem}, words[i].description) > 0:
				worth[i] = 1
			default:
				continue
			}
			holders, shared[i] = holders+1, shared[i]+1
		}
		for i := range matches {
			matches[i].Score += worth[i] / max(holders, 1)
		}
	}
	typed := spaced(intent.Gist(text))
	for i := range matches {
		name, isCompound := words[i].spaced, strings.Count(words[i].spaced, " ") > 2
		matches[i].Index = i
		matches[i].Named = strings.Contains(typed, name) && (isCompound || slices.ContainsFunc(
			[]string{name + "skill ", name + "agent ", name + "subagent ", " skill" + name}, func(phrase string) bool { return strings.Contains(typed, phrase) }))
		matches[i].Likely = matches[i].Named || shared[i] >= 3 || shared[i] == 2 && inName[i] > 0 || inName[i] > 0 && inName[i] >= len(words[i].name)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// Best lists the few entries that a request most likely concerns, with those that it names first.
func Best(text string, entries []Entry, most int) []Match {
	matches := slices.DeleteFunc(Rank(text, entries), func(m Match) bool { return !m.Likely })
	named := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.Named })
	matches = slices.Concat(named, slices.DeleteFunc(matches, func(m Match) bool { return m.Named }))
	return matches[:min(len(matches), most)]
}

// spaced is a text's words in lower case, each with a space on either side.
func spaced(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ") + " "
}

type stems struct {
	name, description []string
	spaced            string
}

// stemmed remembers each entry's stems, since stemming a thousand descriptions takes longer than all else.
var stemmed = struct {
	sync.Mutex
	of map[Entry]stems
}{of: map[Entry]stems{}}

func stemsOf(entries []Entry) []stems {
	const maxRemembered = 20_000
	stemmed.Lock()
	defer stemmed.Unlock()
	if len(stemmed.of) > maxRemembered {
		clear(stemmed.of)
	}
	all := make([]stems, len(entries))
	for i, entry := range entries {
		var isKnown bool
		if all[i], isKnown = stemmed.of[entry]; !isKnown {
			all[i] = stems{intent.Stems(entry.Name), intent.Stems(entry.Description), spaced(entry.Name)}
			stemmed.of[entry] = all[i]
		}
	}
	return all
}
