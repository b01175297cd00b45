package shell

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// checkNotDenied refuses a command if it, or any program that it starts, matches one of the patterns. In those, * is any
// text, and a final " *" or ":*" also matches no arguments at all.
func checkNotDenied(command string, s script, patterns []string) error {
	for _, pattern := range patterns {
		start, rest := strings.Join(strings.Fields(pattern), " "), ""
		if strings.HasSuffix(start, " *") || strings.HasSuffix(start, ":*") {
			start, rest = start[:len(start)-2], `(?:[ :].*)?`
		}
		denied, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(start), `\*`, `.*`) + rest + `$`)
		matches := func(call []string) bool { return denied.MatchString(strings.Join(call, " ")) }
		if err != nil || denied.MatchString(strings.TrimSpace(command)) || slices.ContainsFunc(s.calls, matches) {
			return fmt.Errorf("The project's settings deny commands like `%s`. Do the task another way, or tell the user.", pattern)
		}
	}
	return nil
}
