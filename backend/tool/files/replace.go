package files

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// replacement is one place where an edit could apply: text[start:end] would become with.
type replacement struct {
	start, end          int
	firstLine, lastLine int
	with                string
}

// lineNumber is what grep, cat -n and editors put before a line.
var lineNumber = regexp.MustCompile(`(?m)^[ \t]*(?:[\w./-]+:\d+:|[\w./-]+-\d+-|\d+(?::| ?\|)) ?|(?m)^ *\d+[\t→]`)

// replacements yields the matches of each reading of an edit, from the strictest reading to the most forgiving.
func replacements(text, old, updated string) iter.Seq[[]replacement] {
	return func(yield func([]replacement) bool) {
		if !yield(exactly(text, old, updated)) || !yield(ignoringIndentation(text, old, updated)) {
			return
		}
		if !isNumbered(old) {
			return
		}
		old = lineNumber.ReplaceAllString(old, "")
		if isNumbered(strings.SplitN(updated, "\n", 2)[0]) {
			updated = lineNumber.ReplaceAllString(updated, "")
		}
		if !isBlank(old) && yield(ignoringIndentation(text, old, updated)) {
			yield(exactly(text, old, updated))
		}
	}
}

func isNumbered(text string) bool {
	return !slices.ContainsFunc(splitLines(text), func(line string) bool { return !isBlank(line) && !lineNumber.MatchString(line) })
}

func exactly(text, old, updated string) (found []replacement) {
	line, counted, height := 1, 0, strings.Count(strings.TrimSuffix(old, "\n"), "\n")
	for from := 0; ; from = counted + 1 {
		at := strings.Index(text[from:], old)
		if at < 0 {
			return found
		}
		at += from
		line, counted = line+strings.Count(text[counted:at], "\n"), at
		found = append(found, replacement{at, at + len(old), line, line + height, updated})
	}
}

// ignoringIndentation matches whole lines by what is between their outer spaces.
func ignoringIndentation(text, old, updated string) (found []replacement) {
	lines, oldLines, newLines := splitLines(text), splitLines(old), splitLines(updated)
	for len(oldLines) > 0 && isBlank(oldLines[0]) {
		if oldLines = oldLines[1:]; len(newLines) > 0 && isBlank(newLines[0]) {
			newLines = newLines[1:]
		}
	}
	for len(oldLines) > 0 && isBlank(oldLines[len(oldLines)-1]) {
		if oldLines = oldLines[:len(oldLines)-1]; len(newLines) > 0 && isBlank(newLines[len(newLines)-1]) {
			newLines = newLines[:len(newLines)-1]
		}
	}
	sameText := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for i, start := 0, 0; len(oldLines) > 0 && i+len(oldLines) <= len(lines); i, start = i+1, start+len(lines[i])+1 {
		actual := lines[i : i+len(oldLines)]
		if !slices.EqualFunc(actual, oldLines, sameText) {
			continue
		}
		end := start + len(strings.Join(actual, "\n"))
		if len(newLines) == 0 {
			end = min(end+1, len(text))
		}
		found = append(found, replacement{start, end, i + 1, i + len(actual), strings.Join(reindent(actual, oldLines, newLines), "\n")})
	}
	return found
}

// reindent moves the new lines from the indentation that the model wrote in old to the one that the file has.
// A line that the model only repeated keeps the file's own bytes.
func reindent(actual, oldLines, newLines []string) []string {
	out := make([]string, len(newLines))
	next := 0
	// A model that got old's indentation wrong may still have written new with the file's.
	alreadyRight := len(newLines) > 0 && indentOf(newLines[0]) == indentOf(actual[0]) && indentOf(newLines[0]) != indentOf(oldLines[0])
	if alreadyRight {
		oldLines = actual
	}
	for i, line := range newLines {
		if ahead := slices.Index(oldLines[next:], line); ahead >= 0 && (ahead == 0 || !isBlank(line)) {
			out[i], next = actual[next+ahead], next+ahead+1
		} else if !isBlank(line) {
			out[i] = translateIndent(indentOf(line), actual, oldLines, next) + strings.TrimLeft(line, " \t")
		}
	}
	return out
}

// translateIndent measures an indentation from the old line that has it, nearest to position, or else from the first
// that is most like it.
func translateIndent(indent string, actual, oldLines []string, position int) string {
	distance := func(a, b int) int { return max(a-b, b-a) }
	guide, guideCost := 0, -1
	for i, line := range oldLines {
		cost := distance(width(indentOf(line)), width(indent)) * (len(oldLines) + 1)
		if cost == 0 {
			cost = distance(i, position)
		}
		if !isBlank(line) && (guideCost < 0 || cost < guideCost) {
			guide, guideCost = i, cost
		}
	}
	base, deeper := indentOf(actual[guide]), width(indent)-width(indentOf(oldLines[guide]))
	usesTabs := slices.ContainsFunc(actual, func(line string) bool { return strings.HasPrefix(line, "\t") })
	switch {
	case deeper == 0:
		return base
	case usesTabs && deeper > 0:
		return base + strings.Repeat("\t", (deeper+tabWidth-1)/tabWidth)
	case usesTabs:
		return base[:max(len(base)-(tabWidth-1-deeper)/tabWidth, 0)]
	case base == "" && strings.HasPrefix(indent, "\t"):
		return strings.Repeat("\t", max(deeper, 0)/tabWidth)
	default:
		return strings.Repeat(" ", max(len(base)+deeper, 0))
	}
}

const tabWidth = 4

func width(indent string) int { return len(indent) + (tabWidth-1)*strings.Count(indent, "\t") }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
