package worktree

import (
	"regexp"
	"strings"
)

const (
	tree      = `(?:git(?: |-))?work(?: |-)?tree\b`
	apart     = `(?:(?:isolated|separate|new|fresh|temporary|scratch|throwaway|dedicated),? )+`
	placement = `\b(?:in|inside|on|use|using|with) `
)

var (
	// A bare "in a worktree" counts only where it must be about the work. Elsewhere it may be about the project.
	request = regexp.MustCompile(strings.ReplaceAll(`(?i)(`+placement+`(?:(?:an? )?`+apart+`|(?:its|your|their) own (?:`+apart+`)?)`+tree+`)`+
		`|(?:^|[.,;:(]\s*|\b(?:it|this|that|work|working) )(`+placement+`a `+tree+`)`, ` `, `\s+`))
	// notAsking matches the start of a sentence that forbids a worktree or asks about one.
	notAsking = regexp.MustCompile(`(?i)(?:^|[.!?\n]\s+)(?:how|what|why|when|where|does|is|are|explain)\b[^.!?\n]*$` +
		`|(?:\b(?:not|never|no need|without|rather than|instead of)|n['’]t)(?:\s+\w+){0,3}\s+$`)
	looseStart = regexp.MustCompile(`(?i)^(?:(?:please\s+)?work(?:ing)?\s*$)`)
	looseEnd   = regexp.MustCompile(`(?i)^[\s,:;.)]*(?:(?:and|to)\s+)?`)
)

// Requested reports whether a request asks for its work to be done in a worktree, and returns it without those words.
func Requested(text string) (rest string, asked bool) {
	for _, match := range request.FindAllStringSubmatchIndex(text, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		before, after := text[:start], text[end:]
		if isQuoted := strings.Count(before, "`")%2 == 1 || strings.Count(before, `"`)%2 == 1; isQuoted || notAsking.MatchString(before) {
			continue
		}
		if strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") {
			before, after = before[:len(before)-1], after[1:]
		}
		before = strings.TrimRight(before, " \t,")
		if before == "" || looseStart.MatchString(before) {
			before, after = "", looseEnd.ReplaceAllString(after, "")
		} else if strings.HasSuffix(before, ".") {
			after = " " + looseEnd.ReplaceAllString(after, "")
		}
		if rest = strings.TrimSpace(before + after); rest == "" {
			rest = text
		}
		return rest, true
	}
	return text, false
}
