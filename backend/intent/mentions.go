package intent

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Path is something in a request that may name a file or a folder.
type Path struct {
	Name string
	Line int // from "name:line", or 0
	// Marked is set when the user said that it is a file, with a leading @ or "a file named".
	Marked bool
}

var (
	address = regexp.MustCompile(`\b[a-z]+://\S+|\S+@\S+\.\w+`)
	// attached matches the names that pathLike cannot: those with spaces or brackets.
	attached = regexp.MustCompile(`(?:^|\s)@(?:"[^"\n]+"|\S*[(\[$@]\S*\w)`)
	pathLike = regexp.MustCompile(`(?i)(\B@|\bfile (?:named|called) ["'` + "`" + `]?)?([\p{L}\p{N}_.~/\\+-]*[\p{L}\p{N}_/])(?::(\d+))?`)
	fileName = regexp.MustCompile(`[\p{L}\p{N}_/]\.[A-Za-z]\w{0,9}$|[/\\]|^\.[a-z]\w+|^(?:[A-Z][a-z]+file|README|LICENSE|CHANGELOG)$`)

	backReference = regexp.MustCompile(`(?i)^\W*(and|but|so|also|why|what about|how about|yes|no|ok(ay)?|go ahead|continue)\b[^.]{0,40}$|` +
		`^\W*([\w']+ ){0,4}(it|its|them|they|those|these|(this|that|there)\W*$)\b|^\W*([\w']+ ){0,2}that\b|` +
		`\b(above|previous|earlier|you (found|said|mentioned|suggested)|the same)\b`)
	projectReference = regexp.MustCompile(`(?i)\b(this|the|our|my) (project|repo|repository|code ?base|code|folder|package|module|library|app|service|docs|config|tests?)\b|\b(we|our|here)\b`)
	changesReference = regexp.MustCompile(`(?i)\b(uncommitted|unstaged|staged|(my|the|current|recent|latest|local|pending) (changes|diff))\b`)
	clockReference   = regexp.MustCompile(`(?i)\b(what time|current (time|date|year)|today'?s date|(day|date|time|year) is it|(day|date) (is )?today)\b`)
	spelledCommand   = regexp.MustCompile("`([^`\n]+)`|" +
		`\b(?i:run|execute):? ((?:git|go|npm|npx|pnpm|yarn|make|cargo|pytest|python3?|node|mvn|gradle|ls|wc|cat|\./\S+)\b[^,;]*?)(?:\s+(?:and|then|to|for|on|in)\s|[,;]|$)`)
)

// Paths lists what looks like a path, once each.
func Paths(text string) []Path {
	var paths []Path
	text = attached.ReplaceAllStringFunc(text, func(mention string) string {
		paths = append(paths, Path{Name: strings.Trim(strings.TrimPrefix(strings.TrimSpace(mention), "@"), `"`), Marked: true})
		return " "
	})
	for _, match := range pathLike.FindAllStringSubmatch(address.ReplaceAllString(text, " "), -1) {
		line, _ := strconv.Atoi(match[3])
		path := Path{Name: strings.TrimPrefix(match[2], "./"), Line: line, Marked: match[1] != ""}
		if path.Name != "" && (path.Marked || fileName.MatchString(path.Name)) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// RefersBack reports whether a request leans on the exchange before it, as "fix it" does.
func RefersBack(text string) bool { return backReference.MatchString(MaskQuotes(text)) }

// MentionsProject reports whether a request speaks of the project in general terms.
func MentionsProject(text string) bool { return projectReference.MatchString(text) }

// MentionsChanges reports whether a request is about uncommitted work.
func MentionsChanges(text string) bool { return changesReference.MatchString(text) }

// MentionsClock reports whether a request asks for the date or time.
func MentionsClock(text string) bool { return clockReference.MatchString(text) }

// SpelledCommand is the command that a clause gives word for word, or empty.
func SpelledCommand(clause string) string {
	match := spelledCommand.FindStringSubmatch(clause)
	if match == nil {
		return ""
	}
	return strings.TrimSpace(match[1] + match[2])
}
