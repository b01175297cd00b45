package intent

import (
	"regexp"
	"strings"
)

// CodeQuestion is a question that a language server can answer.
type CodeQuestion struct {
	// Action is one of the lsp tool's, or empty if the request asks no such question.
	Action string
	// Symbol is empty for a question about a file.
	Symbol string
	// IsName is set if the symbol is written as code is, and so is no ordinary word.
	IsName bool
}

const symbolName = "(?:the )?(?:(?:function|method|type|class|struct|variable|constant|field) )?`?([\\pL_][\\pL\\pN_]*(?:\\.[\\pL_][\\pL\\pN_]*)?)"

var codeQuestions = []struct {
	action  string
	wording *regexp.Regexp
}{
	{"references", regexp.MustCompile(`(?i)\b(?:(?:who|what|which \w+) (?:calls?|references?)|(?:callers|usages|uses|references) (?:of|to|for)) ` + symbolName)},
	{"references", regexp.MustCompile(`(?i)\bwhere is ` + symbolName + `\S* (?:called|used|referenced)\b`)},
	{"definition", regexp.MustCompile(`(?i)\b(?:definition|declaration) of ` + symbolName)},
	{"definition", regexp.MustCompile(`(?i)\bwhere is ` + symbolName + `\S* (?:defined|declared)\b`)},
	{"diagnostics", regexp.MustCompile(`(?i)\b(?:diagnostics|(?:compile|compiler|compilation|type) errors|does \S+ (?:compile|type.?check))\b()`)},
	{"symbols", regexp.MustCompile(`(?i)\b(?:symbols (?:in|of|does|are)|outline of)\b()`)},
}

// CodeQuestionIn finds such a question in the first line of a request that orders nothing.
func CodeQuestionIn(text string) CodeQuestion {
	if request := Parse(text); request.Changes() || request.Has(Command) {
		return CodeQuestion{}
	}
	opening, _, _ := strings.Cut(strings.TrimSpace(Gist(text)), "\n")
	for _, question := range codeQuestions {
		if match := question.wording.FindStringSubmatch(opening); match != nil && !pronoun.MatchString(match[1]) {
			symbol := match[1]
			isName := symbol != strings.ToLower(symbol) || strings.ContainsAny(symbol, "_.") ||
				strings.Contains(opening, symbol+"(") || strings.Contains(opening, "`"+symbol)
			return CodeQuestion{question.action, symbol, isName}
		}
	}
	return CodeQuestion{}
}
