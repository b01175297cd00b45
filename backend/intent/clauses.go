// Package intent reads what a request asks for, without a model. It is pure.
//
// It knows English phrasing only. What it cannot place is Unclear, and callers then ask the model.
package intent

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is what a clause asks for.
type Kind int

// The kinds of clause.
const (
	Unclear Kind = iota // a statement, or another language
	Question
	Command
	Replace
	Insert
	Delete
	Create
)

// Changes reports whether the kind asks to change a file.
func (k Kind) Changes() bool { return k >= Replace }

// Clause is one thing that a request says.
type Clause struct {
	Text string
	Kind Kind
}

// Request is a request's clauses, in order.
type Request []Clause

const (
	questionWords = "what which where when who whom whose why how is are was were does do did can could should would will has have"
	lookingVerbs  = "explain describe tell show list find locate search look read review audit check inspect analyze analyse examine " +
		"summarize summarise compare count give say report suggest identify outline verify"
)

var verbKinds = kindsOf(map[Kind]string{
	Question: questionWords + " " + lookingVerbs,
	Command:  "run execute rerun build compile",
	Replace: "change set fix update edit modify replace rename make turn enable disable bump increase decrease raise lower reduce " +
		"double halve correct implement refactor rewrite switch convert swap toggle uncomment comment patch adjust repair",
	Insert: "add insert append prepend",
	Delete: "remove delete drop",
	Create: "create write save generate put store",
})

var (
	quoted      = regexp.MustCompile("(?s)```.*?```|`[^`\n]+`|\"[^\"\n]+\"|“[^”\n]+”|\\B'[^'\n]+'\\B")
	sentenceEnd = regexp.MustCompile(`[.!?;]+(\s+|$)|\n+`)
	joint       = regexp.MustCompile(`(?i),?\s+(and\s+then|then|and\s+also|and)\s+|[,:]\s+`)
	courtesy    = regexp.MustCompile(`(?i)^(\s*([-*]|\d+[.)]|please|now|first|next|then|also|just|finally|ok(ay)?,?|go ahead and|let'?s|` +
		`(can|could|would|will) you|i('d| would)? (want|need|like)( you)? to|in \S+\.\w+,?)\s+)+`)
	leadingWord  = regexp.MustCompile(`^([A-Za-z]+)(?:'s)?(?:[\s?]|$)`)
	notAChange   = regexp.MustCompile(`(?i)^(make (sure|sense|a (list|plan|summary|table))|update (me|us)|comment on|add up|correct me|double.check|set up)\b`)
	asksHow      = regexp.MustCompile(`(?i)\b(how|whether|why)\b`)
	asksWh       = regexp.MustCompile(`(?i)\b(what|which|where|when|who)\b`)
	takesObject  = regexp.MustCompile(`(?i)^\w+ (it|them|the|that|this|those|an?|every|all)\b`)
	mentionsFile = regexp.MustCompile(`(?i)\bfile\b`)
	assignment   = regexp.MustCompile(`(?i)^(\S+ ){1,4}to \S`)
	prohibition  = regexp.MustCompile(`(?i)\b((do not|don'?t|never) (change|edit|modify|touch|write|fix) (it\b|anything|any (files?|code))|` +
		`without (changing|editing|modifying) (it\b|anything|any )|(make|making) no (changes|edits))`)
)

func kindsOf(words map[Kind]string) map[string]Kind {
	kinds := map[string]Kind{}
	for kind, list := range words {
		for word := range strings.FieldsSeq(list) {
			kinds[word] = kind
		}
	}
	return kinds
}

// Parse splits a request into clauses. A clause asks for a change only if it opens with a verb that does, so that a
// question about a change is never taken for one.
func Parse(text string) Request {
	var request Request
	forbidden := prohibition.MatchString(MaskQuotes(text))
	for _, sentence := range splitAt(text, sentenceEnd, func(_, _, _ string) bool { return true }) {
		for i, part := range splitAt(sentence, joint, startsClause) {
			clause := Clause{Text: part, Kind: kindOf(part)}
			if clause.Kind == Unclear && i > 0 && request[len(request)-1].Kind == Replace {
				clause.Kind = Replace // the second half of "set A to 1 and B to 2"
			}
			if clause.Kind == Unclear && strings.Contains(text, part+"?") || clause.Kind.Changes() && forbidden {
				clause.Kind = Question
			}
			request = append(request, clause)
		}
	}
	return request
}

// Has reports whether any clause is of the kind.
func (r Request) Has(kind Kind) bool {
	return slices.ContainsFunc(r, func(c Clause) bool { return c.Kind == kind })
}

// Changes reports whether any clause asks to change a file.
func (r Request) Changes() bool {
	return slices.ContainsFunc(r, func(c Clause) bool { return c.Kind.Changes() })
}

// Unclear reports whether no clause could be placed.
func (r Request) Unclear() bool {
	return !slices.ContainsFunc(r, func(c Clause) bool { return c.Kind != Unclear })
}

func kindOf(clause string) Kind {
	clause = courtesy.ReplaceAllString(clause, "")
	kind := verbKinds[verbOf(clause)]
	// "Write a haiku" wants a reply, not a file.
	if notAChange.MatchString(clause) || kind == Create && len(Paths(clause)) == 0 && !mentionsFile.MatchString(clause) {
		return Question
	}
	return kind
}

func verbOf(clause string) string {
	if match := leadingWord.FindStringSubmatch(clause); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

func startsClause(before, joint, after string) bool {
	before = courtesy.ReplaceAllString(before, "")
	switch kind := kindOf(after); {
	case kind == Unclear:
		return kindOf(before) == Replace && strings.Contains(before, " to ") && assignment.MatchString(after)
	case asksHow.MatchString(before) && !strings.Contains(joint, ","), isWordOf(questionWords, verbOf(before)):
		return false
	case kind == Question:
		return isWordOf(lookingVerbs, verbOf(after)) || kindOf(before) == Unclear
	default:
		return !asksWh.MatchString(before) || takesObject.MatchString(after)
	}
}

func isWordOf(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// splitAt cuts a text at the separators that lie outside quotes and that cuts agrees to.
func splitAt(text string, separator *regexp.Regexp, cuts func(before, separator, after string) bool) []string {
	var parts []string
	start := 0
	for _, match := range separator.FindAllStringIndex(MaskQuotes(text), -1) {
		if cuts(text[start:match[0]], text[match[0]:match[1]], text[match[1]:]) {
			parts, start = append(parts, strings.TrimSpace(text[start:match[0]])), match[1]
		}
	}
	return slices.DeleteFunc(append(parts, strings.TrimSpace(text[start:])), func(part string) bool { return part == "" })
}

// MaskQuotes blanks out quoted text, keeping every offset.
func MaskQuotes(text string) string {
	return quoted.ReplaceAllStringFunc(text, func(span string) string { return strings.Repeat("_", len(span)) })
}
