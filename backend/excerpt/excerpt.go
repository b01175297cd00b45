// Package excerpt cuts out the part of a text that shows why a search found it. It is pure.
package excerpt

import (
	"strings"
	"unicode/utf8"
)

// Around returns about width characters on one line, from a little before the byte at the offset.
func Around(text string, offset, width int) string {
	start := offset
	for range width / 5 {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if space := strings.IndexAny(text[start:offset], " \n"); start > 0 && space >= 0 {
		start += space + 1
	}
	end := start
	for range width {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	shown := strings.Join(strings.Fields(strings.ToValidUTF8(text[start:end], "")), " ")
	if start > 0 {
		shown = "…" + shown
	}
	if strings.TrimSpace(text[end:]) != "" {
		shown += "…"
	}
	return shown
}
