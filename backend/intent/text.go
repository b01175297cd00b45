package intent

import (
	"regexp"
	"strings"
)

var quoted = regexp.MustCompile("(?s)```.*?(```|\\z)|`[^`\n]+`|\"[^\"\n]+\"|“[^”\n]+”|\\B'[^'\n]+'\\B")

// MaskQuotes blanks out quoted text, keeping every offset.
func MaskQuotes(text string) string {
	return quoted.ReplaceAllStringFunc(text, func(span string) string { return strings.Repeat("_", len(span)) })
}

// Gist is the part of a text that is read for intent. A long one is mostly pasted material, with the user's own words
// at its start or in its last line.
func Gist(text string) string {
	const start, end = 4000, 500
	if len(text) <= start+end {
		return text
	}
	gist := strings.ToValidUTF8(text[:start], "")
	if strings.Count(gist, "```")%2 == 1 {
		gist += "\n```"
	}
	if lastLine := text[strings.LastIndexByte(text, '\n')+1:]; len(lastLine) < end-10 {
		gist += "\n" + lastLine
	}
	return gist
}
