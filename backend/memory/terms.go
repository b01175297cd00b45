package memory

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// term stands for the stem of a word.
type term uint64

var seed = maphash.MakeSeed()

// stemmer remembers its answers, because stemming costs far more than all the rest of indexing.
type stemmer map[string]term

func (s stemmer) termOf(word string) term {
	found, known := s[word]
	if !known {
		found = term(maphash.String(seed, english.Stem(strings.ToLower(word), true)))
		s[word] = found
	}
	return found
}

// words yields each word with its offset. A name such as maxRetries gives its parts and then itself, and in scripts that
// put no spaces between words, each character is one.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		word, part, previous := -1, -1, ' '
		end := func(at int) bool {
			more := word < 0 || yield(part, text[part:at]) && (part == word || yield(word, text[word:at]))
			word = -1
			return more
		}
		for at, r := range text {
			more := true
			switch {
			case r >= '⺀' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
				more = end(at) && yield(at, text[at:at+utf8.RuneLen(r)])
			case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
				more = end(at)
			case word < 0:
				word, part = at, at
			case unicode.IsLower(previous) && unicode.IsUpper(r):
				more, part = yield(part, text[part:at]), at
			}
			if previous = r; !more {
				return
			}
		}
		end(len(text))
	}
}

// asking is how people put a question to a memory, as opposed to what it is about.
var asking = strings.Fields("remember recall remind know tell say said please use used project memory s t")

// queryTerms leaves out the words that say nothing, unless the query has no others.
func queryTerms(query string) []term {
	telling, all := termsOf(query)
	if len(telling) == 0 {
		return all
	}
	return telling
}

func termsOf(query string) (telling, all []term) {
	const most = 32
	stems := stemmer{}
	for _, word := range words(query[:min(len(query), 4000)]) {
		lower, t := strings.ToLower(word), stems.termOf(word)
		if slices.Contains(all, t) {
			continue
		}
		if all = append(all, t); !english.IsStopWord(lower) && !slices.Contains(asking, lower) {
			telling = append(telling, t)
		}
	}
	return telling[:min(len(telling), most)], all[:min(len(all), most)]
}

// firstOf is the offset of the first word that is one of the terms, or 0.
func firstOf(terms []term, text string) int {
	stems := stemmer{}
	for at, word := range words(text) {
		if slices.Contains(terms, stems.termOf(word)) {
			return at
		}
	}
	return 0
}
