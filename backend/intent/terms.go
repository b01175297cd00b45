package intent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// Term is a word of a request that is worth searching for.
type Term struct {
	// Text is as typed, and Stem is the lower-case start that its other forms share.
	Text, Stem string
	// Exact marks an identifier or a quotation, which must be found whole.
	Exact bool
	// Required marks the old value of a change. A line without it is not the one that is meant.
	Required bool
}

// MaxTerms is the most terms that a request yields.
const MaxTerms = 24

var (
	word       = regexp.MustCompile(`[\p{L}\p{N}_]+(\(\))?`)
	identifier = regexp.MustCompile(`\w_|_\w|[a-z0-9][A-Z]|^[A-Z][A-Z0-9]{2,}|\(\)$`)
	asInCode   = strings.NewReplacer("at most", "max", "at least", "min", "largest", "max", "longest", "max", "smallest", "min", "shortest", "min")
	// filler is how people ask, as opposed to what they ask about.
	filler = strings.Fields("project repo repository codebase code file files folder line lines please subagent agent anything something " +
		"somewhere anywhere one many much use used uses using get got work works happen happens value according word called named " +
		"need needs want like also instead must may might currently exactly briefly function method defined defines define implemented")
)

// Terms lists a request's search terms, exact ones first.
func Terms(text string) []Term {
	text = Gist(text)
	request := Parse(text)
	var changes []Substitution
	for _, clause := range request {
		if clause.Kind.Changes() {
			changes = append(changes, SubstitutionIn(clause.Text))
		}
	}
	var terms []Term
	add := func(term Term) {
		if slices.ContainsFunc(changes, func(c Substitution) bool { return c.Old == term.Text }) {
			term = Term{Text: term.Text, Stem: strings.ToLower(term.Text), Exact: true, Required: len(changes) == 1}
		}
		isNewValue := !term.Required && slices.ContainsFunc(changes, func(c Substitution) bool { return c.New == term.Text })
		if !isNewValue && len(terms) < 4*MaxTerms && !slices.ContainsFunc(terms, func(t Term) bool { return t.Stem == term.Stem }) {
			terms = append(terms, term)
		}
	}
	for _, span := range quoted.FindAllString(text, -1) {
		if phrase := strings.Trim(span, "`\"'“”"); len(phrase) > 1 && len(phrase) <= 80 && !strings.Contains(phrase, "\n") {
			add(Term{Text: phrase, Stem: strings.ToLower(phrase), Exact: true})
		}
	}
	ignored := append(instructions(request), filler...)
	for _, typed := range word.FindAllString(asInCode.Replace(text), -1) {
		name := strings.TrimSuffix(typed, "()")
		lower := strings.ToLower(name)
		switch {
		case identifier.MatchString(typed):
			add(Term{Text: name, Stem: lower, Exact: true})
		case (len(lower) > 2 || len(lower) == 2 && unicode.IsDigit(rune(lower[0]))) && !english.IsStopWord(lower) && !slices.Contains(ignored, lower):
			add(Term{Text: name, Stem: Stem(lower)})
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return rank(a) - rank(b) })
	return terms[:min(len(terms), MaxTerms)]
}

func rank(term Term) int {
	if term.Exact {
		return 0
	}
	return 1
}

// instructions lists the words that tell what to do, as opposed to what to do it to.
func instructions(request Request) []string {
	words := strings.Fields(questionWords)
	for _, clause := range request {
		if clause.Kind != Unclear {
			words = append(words, verbOf(clause.Text))
		}
	}
	return words
}

// Stem is the start that a lower-case word shares with its other forms, so that it can be searched for as a prefix.
func Stem(word string) string {
	const shortest = 4
	stem := english.Stem(word, true)
	if cut, endsInI := strings.CutSuffix(stem, "i"); endsInI { // the stem of "policy" is "polici"
		stem = cut
	}
	for !strings.HasPrefix(word, stem) {
		stem = stem[:len(stem)-1]
	}
	if len(stem) < shortest {
		return strings.ToValidUTF8(word[:min(shortest, len(word))], "")
	}
	return stem
}

var plainWord = regexp.MustCompile(`\p{L}{3,}`)

// Stems lists the stems of a text's telling words, verbs included, leaving out paths and identifiers.
func Stems(text string) []string {
	var stems []string
	for field := range strings.FieldsSeq(Gist(text)) {
		if fileName.MatchString(strings.TrimRight(field, ".,;:?!")) || strings.Contains(field, "_") {
			continue
		}
		for _, word := range plainWord.FindAllString(strings.ToLower(field), -1) {
			if stem := Stem(word); !english.IsStopWord(word) && !slices.Contains(filler, word) && !slices.Contains(stems, stem) {
				stems = append(stems, stem)
			}
		}
	}
	return stems
}

// Shared counts the stems of the first list that the second has too, in a longer or a shorter form.
func Shared(stems, others []string) int {
	count := 0
	for _, stem := range stems {
		if slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(other, stem) || strings.HasPrefix(stem, other) }) {
			count++
		}
	}
	return count
}
