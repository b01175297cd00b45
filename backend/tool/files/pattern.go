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
	// needle is text that every match holds. Looking for it first spares most files the much slower regexp.
	needle   string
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
			needle, foldCase := requiredText(source)
			matchers = append(matchers, matcher{compiled, needle, foldCase})
		}
	}
	return matchers
}

// requiredText returns the longest literal that the expression cannot match without.
func requiredText(source string) (needle string, foldCase bool) {
	tree, _ := syntax.Parse(source, syntax.Perl) // It has compiled.
	parts := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	for _, part := range parts {
		if text := string(part.Rune); part.Op == syntax.OpLiteral && len(text) > len(needle) {
			needle, foldCase = text, part.Flags&syntax.FoldCase != 0
		}
	}
	if foldCase {
		needle = strings.ToUpper(needle)
	}
	return needle, foldCase
}

func (m matcher) mayMatch(text string) bool {
	if m.foldCase {
		text = strings.ToUpper(text)
	}
	return strings.Contains(text, m.needle)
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
