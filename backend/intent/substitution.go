package intent

import (
	"regexp"
	"strings"
)

// Substitution is a change that a clause spells out. Either side may be unknown.
type Substitution struct {
	Old, New string
	// Everywhere is set when the clause says so, and for a rename.
	Everywhere bool
}

const (
	numeral = `-?\d+(?:\.\d+)*`
	literal = "(\"[^\"\n]+\"|`[^`\n]+`|“[^”\n]+”|'[^'\n]+'|" + numeral + `|\w*(?:\w_\w|[a-z][A-Z]|[A-Z]{3})\w*)`
	// tail is what may follow a value without changing its meaning, as a unit would.
	tail = `(?:\s+(?:in|everywhere|throughout|across)\b.*)?$`
)

var (
	renaming   = regexp.MustCompile(`(?i:rename)\s+(?:the\s+(?:\w+\s+)?)?["'` + "`" + `]?(\w+)["'` + "`" + `]?(?:\s+\w+)??(?:\s+in\s+\S+)?\s+to\s+["'` + "`" + `]?(\w+)["'` + "`" + `]?` + tail)
	replacing  = regexp.MustCompile(`(?i:replace)\s.*?` + literal + `(?:\s+in\s+\S+)?\s+(?:with|by)\s+` + literal + tail)
	fromTo     = regexp.MustCompile(`\bfrom\s+` + literal + `\s+to\s+` + literal + tail)
	insteadOf  = regexp.MustCompile(`(?:^|\s)(` + numeral + `)(?:\s+[a-z]+)?,?\s+(?:instead of|rather than|not)\s+(` + numeral + `)` + tail)
	toNumber   = regexp.MustCompile(`\bto\s+(` + numeral + `)` + tail)
	everywhere = regexp.MustCompile(`(?i)\b(everywhere|throughout|across|all|every)\b`)
)

// SubstitutionIn reads the literal values out of a request for a change.
func SubstitutionIn(clause string) Substitution {
	clause = strings.TrimRight(clause, ".!?")
	unquote := func(text string) string {
		if runes := []rune(text); strings.ContainsRune("\"`“'", runes[0]) {
			return string(runes[1 : len(runes)-1])
		}
		return text
	}
	if match := renaming.FindStringSubmatch(clause); match != nil {
		return Substitution{Old: match[1], New: match[2], Everywhere: true}
	}
	found := Substitution{Everywhere: everywhere.MatchString(MaskQuotes(clause))}
	for _, pattern := range []*regexp.Regexp{replacing, fromTo} {
		if match := pattern.FindStringSubmatch(clause); match != nil {
			found.Old, found.New = unquote(match[1]), unquote(match[2])
			return found
		}
	}
	if match := insteadOf.FindStringSubmatch(clause); match != nil {
		found.Old, found.New = match[2], match[1]
	} else if match := toNumber.FindStringSubmatch(clause); match != nil {
		found.New = match[1]
	}
	return found
}

// IsTooWide reports whether a clause would change an ordinary word throughout the project without saying so.
func (s Substitution) IsTooWide(clause string) bool {
	return renaming.MatchString(clause) && !identifier.MatchString(s.Old) && !everywhere.MatchString(clause) && len(Paths(clause)) == 0
}

// Pattern is a regular expression that matches Old, but not as a part of a longer name or number.
func (s Substitution) Pattern() string {
	pattern := regexp.QuoteMeta(s.Old)
	if word.MatchString(s.Old[:1]) {
		pattern = `\b` + pattern
	}
	if word.MatchString(s.Old[len(s.Old)-1:]) {
		pattern += `\b`
	}
	return pattern
}
