package tool

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clip returns the longest start of text that is valid UTF-8 and has at most limit bytes.
func Clip(text string, limit int) string {
	text = strings.ToValidUTF8(text[:min(len(text), max(limit, 0)+utf8.UTFMax)], "\uFFFD")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit, 0)], "")
}

// Count writes a number with its noun: "1 line", "3 matches".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
