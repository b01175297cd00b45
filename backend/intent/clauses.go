// Package intent reads what a request asks for, without a model. It is pure.
//
// It knows English phrasing only. What it cannot place is Unclear, and callers then ask the model. Where a wording
// could be an order or talk about one, it is not taken for an order.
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
	Prohibition
	Command
	Replace
	Insert
	Delete
	Create
)

// Changes reports whether the kind asks to change a file.
func (k Kind) Changes() bool { return k >= Replace }

func (k Kind) isOrder() bool { return k >= Command }

// Clause is one thing that a request says.
type Clause struct {
	Text string
	Kind Kind
}

// Request is a request's clauses, in order.
type Request []Clause

var (
	sentenceEnd = regexp.MustCompile(`[.!?;]+(\s+|$)|:\s+|\n+`)
	joint       = regexp.MustCompile(`(?i),?\s+(and\s+then|then|and\s+also|and)\s+|,\s+`)
	asksHow     = regexp.MustCompile(`(?i)\b(how|whether|why)\b`)
	asksWh      = regexp.MustCompile(`(?i)\b(what|which|where|when|who)\b`)
	takesObject = regexp.MustCompile(`(?i)^\w+ (it|them|the|that|this|those|an?|every|all)\b`)
	assignment  = regexp.MustCompile(`(?i)^(\S+ ){1,4}to \S`)
	politeOrder = regexp.MustCompile(`(?i)^\W*(please|(can|could|would|will) you)\b`)
	// noChanges captures an exception, as in "anything else", which leaves the request's own change standing.
	noChanges = regexp.MustCompile(`(?i)\b(?:(?:do not|don'?t|never|without) (?:chang|edit|modify|touch|writ|fix)\w* ` +
		`(?:it\b|anything|any (?:files?|code))|mak(?:e|ing) no (?:changes|edits))(\s+(?:else|other|but|except|outside|beyond))?`)
)

// Parse splits a request into clauses. A clause is an order only if it opens with a verb that gives one.
func Parse(text string) Request {
	text = Gist(text)
	masked := MaskQuotes(text)
	ban := noChanges.FindStringSubmatch(masked)
	var request Request
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(masked, -1), []int{len(text), len(text)}) {
		stop := text[end[0]:end[1]]
		clauses := parseSentence(text[start:end[0]], strings.Contains(stop, "?"))
		start = end[1]
		if len(clauses) == 0 {
			continue
		}
		request = append(request, clauses...)
		// What a colon or a question introduces is material, whatever it says.
		last := &request[len(request)-1]
		if strings.Contains(stop, ":") && last.Kind != Unclear || last.Kind == Question && strings.Contains(stop, "\n\n") {
			last.Text += text[end[0]:]
			break
		}
	}
	for i, clause := range request {
		if clause.Kind.Changes() && ban != nil && ban[1] == "" {
			request[i].Kind = Question
		}
	}
	return request
}

func parseSentence(sentence string, isQuestion bool) []Clause {
	var clauses []Clause
	add := func(text string) {
		clause := Clause{Text: strings.TrimSpace(text), Kind: kindOf(text)}
		switch {
		case clause.Text == "":
			return
		case isQuestion && (!clause.Kind.isOrder() || !politeOrder.MatchString(sentence)):
			clause.Kind = Question
		case clause.Kind == Unclear && len(clauses) > 0 && clauses[len(clauses)-1].Kind == Replace:
			clause.Kind = Replace // the second half of "set A to 1 and B to 2"
		}
		clauses = append(clauses, clause)
	}
	start := 0
	joints := joint.FindAllStringIndex(MaskQuotes(sentence), maxJoints)
	for _, at := range joints {
		if startsClause(sentence[start:at[0]], sentence[at[0]:at[1]], sentence[at[1]:]) {
			add(sentence[start:at[0]])
			start = at[1]
		}
	}
	add(sentence[start:])
	return clauses
}

// maxJoints is more commas and conjunctions than a sentence has. Pasted data has many more.
const maxJoints = 20

func startsClause(before, joint, after string) bool {
	switch opening, kind := kindOf(before), kindOf(after); {
	case kind == Unclear:
		return opening == Replace && strings.Contains(before, " to ") && assignment.MatchString(after)
	case opening == Prohibition:
		return false
	case asksHow.MatchString(before) && !strings.Contains(joint, ","), isWordOf(questionWords, verbOf(before)):
		return false
	case kind == Question:
		return isWordOf(lookingVerbs, verbOf(after)) || opening == Unclear
	default:
		return !asksWh.MatchString(before) || takesObject.MatchString(after)
	}
}

// IsOneStep reports whether a request is a single clause that joins nothing, so that no second wish can hide in it.
func IsOneStep(text string) bool {
	return len(Parse(text)) == 1 && !joint.MatchString(MaskQuotes(Gist(text)))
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

// Spared lists the paths that the request says to leave alone.
func (r Request) Spared() []Path {
	var paths []Path
	for _, clause := range r {
		if clause.Kind == Prohibition {
			paths = append(paths, Paths(clause.Text)...)
		}
	}
	return paths
}
