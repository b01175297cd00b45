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

	continuation = regexp.MustCompile(`(?i)^\W*((and|but|so|what about|how about)\b[^.]{0,40}|(why( not)?|yes|ok(ay)?|go ahead|continue)\W*)$|` +
		`^\W*(\w+ ){1,2}(it|them|that)\b[^.]{0,30}$|\b(you (found|said|mentioned|suggested)|(the|your) (above|last answer|previous answer))\b`)
	pronoun           = regexp.MustCompile(`(?i)\b(it|its|them|they|that|those|these|the same)\b|\b(this|there)\W*$`)
	detailReference   = regexp.MustCompile(`(?i)\b(detail\w*|thorough\w*|in depth|in full|step by step|line by line|all|every|each)\b`)
	everyPlace        = regexp.MustCompile(`(?i)\b((any|every)?where|any|every|all|which files)\b`)
	inputReference    = regexp.MustCompile(`(?i)\b(attach\w*|input|piped|pasted|provided|given|logs?|diff|output|images?|screenshots?|pictures?|photos?)\b`)
	projectReference  = regexp.MustCompile(`(?i)\b(this|the|our|my) (project|repo|repository|code ?base|code|folder|package|module|library|app|service|docs|config|tests?)\b|\b(we|our|here|which (function|method|class|file|test)s?)\b`)
	teamworkReference = regexp.MustCompile(`(?i)\b((sub-?)?agents?|delegat\w+|parallel|batch|yourself|remember|memory|memories)\b`)
	clockReference    = regexp.MustCompile(`(?i)\b(what time|(is|me|s) the current (time|date|year)\W*$|today'?s date|(day|date|time|year) is it|(day|date) (is )?today)`)
	spelledCommand    = regexp.MustCompile(`\b(?i:run|rerun|execute)(?: the command| this| the following)?:?\s+(?:` + "`([^`\n]+)`|" +
		`((?:git|go|npm|npx|pnpm|yarn|make|cargo|pytest|python3?|node|mvn|gradle|ls|wc|cat|\./\S+)\b[^,;\n]*?)(?:\s+(?:and|then|to|for|on|in)\s|[,;]|$))`)
)

// Paths lists what looks like a path, once each.
func Paths(text string) []Path {
	var paths []Path
	text = attached.ReplaceAllStringFunc(Gist(text), func(mention string) string {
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
func RefersBack(text string) bool {
	text = MaskQuotes(Gist(text))
	if len(Paths(text)) > 0 {
		return false
	}
	terms := Terms(text)
	hasOwnSubject := len(terms) > 1 || len(terms) == 1 && terms[0].Exact
	return continuation.MatchString(text) && !that.MatchString(text) || pronoun.MatchString(text) && !hasOwnSubject
}

// that matches the word where it joins a clause to a noun, as in "find code that computes", and points at nothing.
var that = regexp.MustCompile(`(?i)^\W*\w+ \w+ that \w+|^\W*\w+ (whether|if) `)

// WantsDetail reports whether a request asks for a long answer.
func WantsDetail(text string) bool { return detailReference.MatchString(Gist(text)) }

// WantsEveryPlace reports whether a request can be answered only from all the places that hold something.
func WantsEveryPlace(text string) bool { return everyPlace.MatchString(Gist(text)) }

// MentionsInput reports whether a task speaks of something that was attached to the user's message.
func MentionsInput(text string) bool { return inputReference.MatchString(Gist(text)) }

// MentionsProject reports whether a request speaks of the project in general terms.
func MentionsProject(text string) bool { return projectReference.MatchString(Gist(text)) }

// MentionsTeamwork reports whether a request speaks of who is to do it or how, or of what is to be remembered.
func MentionsTeamwork(text string) bool { return teamworkReference.MatchString(Gist(text)) }

// MentionsClock reports whether a request asks for the date or time.
func MentionsClock(text string) bool { return clockReference.MatchString(Gist(text)) }

// SpelledCommand is the command that a clause gives word for word, or empty.
func SpelledCommand(clause string) string {
	if command := fileCommand(clause); command != "" {
		return command
	}
	match := spelledCommand.FindStringSubmatch(clause)
	if match == nil {
		return ""
	}
	return strings.TrimSpace(match[1] + match[2])
}
