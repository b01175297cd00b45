package files

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// matcher is a compiled search.
type matcher struct {
	regexp *regexp.Regexp
	// Every match holds one of the needles. Looking for them first spares most files the much slower regexp.
	needles  []string
	foldCase bool
}

var (
	escapes     = regexp.MustCompile(`\\.`)
	basicSyntax = strings.NewReplacer(`\|`, "|")
)

// readings returns the ways to understand a pattern, likeliest first: as RE2, as plain text, and with the \| of
// command-line grep. A pattern with no capital letter matches any case.
func readings(pattern string) []matcher {
	foldCase := !strings.ContainsFunc(escapes.ReplaceAllString(pattern, ""), unicode.IsUpper)
	var matchers []matcher
	for _, source := range []string{pattern, regexp.QuoteMeta(pattern), basicSyntax.Replace(pattern)} {
		if foldCase {
			source = "(?i)" + source
		}
		repeated := slices.ContainsFunc(matchers, func(m matcher) bool { return m.regexp.String() == source })
		if compiled, err := regexp.Compile(source); err == nil && !repeated {
			matchers = append(matchers, newMatcher(compiled))
		}
	}
	return matchers
}

func newMatcher(compiled *regexp.Regexp) matcher {
	tree, _ := syntax.Parse(compiled.String(), syntax.Perl) // It has compiled.
	m := matcher{regexp: compiled, needles: requiredText(tree), foldCase: strings.Contains(tree.String(), "(?i")}
	for i, needle := range m.needles {
		m.needles[i] = m.fold(needle)
	}
	return m
}

// requiredText returns literals of which every match holds at least one. Where it knows none, that is "".
func requiredText(tree *syntax.Regexp) []string {
	shortest := func(needles []string) int {
		return len(slices.MinFunc(needles, func(a, b string) int { return len(a) - len(b) }))
	}
	best := []string{""}
	switch tree.Op {
	case syntax.OpLiteral:
		return []string{string(tree.Rune)}
	case syntax.OpAlternate:
		best = nil
		for _, choice := range tree.Sub {
			best = append(best, requiredText(choice)...)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if needles := requiredText(part); shortest(needles) > shortest(best) {
				best = needles
			}
		}
	default:
	}
	return best
}

func (m matcher) fold(text string) string {
	if m.foldCase {
		return strings.ToLower(text)
	}
	return text
}

func (m matcher) mayMatch(text string) bool {
	text = m.fold(text)
	return slices.ContainsFunc(m.needles, func(needle string) bool { return strings.Contains(text, needle) })
}

// find returns where the first match in a line starts, or -1.
func (m matcher) find(line string) int {
	if m.mayMatch(line) {
		if at := m.regexp.FindStringIndex(line); at != nil {
			return at[0]
		}
	}
	return -1
}
