package intent

import (
	"regexp"
	"strings"
)

const (
	politely = `(?is)^\s*(?:(?:please|(?:can|could|will) you)[, ]+)*`
	source   = "(@?\"[^\"]+\"|`[^`]+`|\\S+?)"
)

var (
	rememberOrder = regexp.MustCompile(politely + `(?:remember|memori[sz]e|(?:save|add) (?:this )?to (?:your |the )?memory)` +
		`(?:(?: this| for later)?\s*[:,]\s*(?:that )?| that | ((?:our|my|we|i|the) ))(.+)$`)
	indexOrder = regexp.MustCompile(politely + `(?:(?:index|ingest|memori[sz]e) (?:the )?(?:(?:file|folder|directory|page) )?` + source +
		`(?: (?:file|folder|directory))?(?: (?:in|into|to) (?:your |the )?memory)?|(?:add|save) ` + source + ` to (?:your |the )?memory)\.?\s*$`)
	listOrder = regexp.MustCompile(politely + `(?:what do you remember(?: about (?:this|the) project)?|(?:list|show)(?: me)?(?: all)?(?: your| the| my)? memories)[.?]?\s*$`)
	// recallQuestion asks outright for what is remembered.
	recallQuestion = regexp.MustCompile(politely + `(?:recall\b|(?:what )?do you (?:remember|recall)\b|search (?:your |the )?memory\b)`)
)

// FactToRemember returns the fact in a message that asks for nothing but to have it remembered, or "".
func FactToRemember(text string) string {
	const shortest = 3
	match := rememberOrder.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	fact := strings.TrimSpace(match[1] + match[2])
	if len(strings.Fields(fact)) < shortest {
		return "" // As in "Remember that for later."
	}
	if clauses := Parse(fact); strings.HasSuffix(fact, "?") || len(clauses) > 1 && (clauses[1:].Changes() || clauses[1:].Has(Command)) {
		return "" // As in "Remember that we use tabs. Fix main.py."
	}
	return fact
}

// SourceToIndex returns the path or address in a message that asks for nothing but to have it indexed, or "".
func SourceToIndex(text string) string {
	match := indexOrder.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return strings.Trim(strings.TrimPrefix(match[1]+match[2], "@"), "`\"'<>")
}

// AsksForMemories reports whether a message asks for a list of what is remembered.
func AsksForMemories(text string) bool { return listOrder.MatchString(Gist(text)) }

// AsksToRecall reports whether a message asks outright what is remembered about something.
func AsksToRecall(text string) bool { return recallQuestion.MatchString(Gist(text)) }
