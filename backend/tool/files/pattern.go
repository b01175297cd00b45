package files

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// matcher is a compiled search.
type matcher struct {
	regexp *regexp.Regexp
	// Every match holds one of the clues, if there are any. They spare most lines the much slower regexp.
	clues []clue
	// isLiteral is set if every line that holds a clue matches.
	isLiteral bool
}

type clue interface {
	appendLines(starts []int, text []byte) []int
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
	m, foldCase := matcher{regexp: compiled}, strings.Contains(tree.String(), "(?i")
	for _, literal := range requiredText(tree) {
		n := newNeedle(literal, foldCase)
		if len(n.text) == 0 || strings.Contains(literal, "\n") || strings.ContainsRune(literal, utf8.RuneError) {
			m.clues = nil
			break
		}
		m.clues, m.isLiteral = append(m.clues, n), tree.Op == syntax.OpLiteral && len(n.text) == len(literal)
	}
	if s := requiredStretch(tree); m.clues == nil && s != nil {
		m.clues = []clue{s}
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

// lines returns the offset of each line of the text that matches, in order.
func (m matcher) lines(text []byte) (starts []int) {
	for _, c := range m.clues {
		starts = c.appendLines(starts, text)
	}
	for start := 0; len(m.clues) == 0 && start < len(text); start += len(firstLine(text[start:])) + 1 {
		starts = append(starts, start)
	}
	slices.Sort(starts)
	return slices.DeleteFunc(slices.Compact(starts), func(start int) bool { return !m.isLiteral && !m.regexp.Match(firstLine(text[start:])) })
}
