package route

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/intent"
)

const (
	listJoint = `(?:,\s*(?:and\s+)?|\s+and\s+)`
	pathShape = "[`\"']?" + `@?[\pL\pN_./-]*(?:[./][\pL\pN_-]+|/)` + "[`\"']?"
	subagent  = `(?:sub-?)?agent`
	// maxSpread is the most files that get a subagent each.
	maxSpread = 50
)

var (
	joints   = regexp.MustCompile(listJoint)
	pathList = regexp.MustCompile(pathShape + `(?:` + listJoint + pathShape + `)+`)
	oneEach  = regexp.MustCompile(`(?i)[,;.]?\s+\(?(?:(?:with|using|use|in)\s+)?(?:(?:one|a|a separate) ` + subagent +
		` (?:each|apiece|(?:per|for each) (?:file|folder|one)|for each)|separate ` + subagent + `s|each (?:in|with|by) (?:its own|a separate) ` + subagent + `)\)?[.!]?$`)
	// apart may also be the subject of a request, so it counts only in one that is a verb, a list and this.
	apart = regexp.MustCompile(`(?i)^((?:please )?\pL+ ` + pathList.String() + `),?\s+(?:in parallel|separately|independently)[.!]?$`)
	// exclusion may turn a list, or the wish for subagents, into its opposite.
	exclusion = regexp.MustCompile(`(?i)\s(except|excluding|but|not|no|without|other than|apart from|besides|instead of|like|between)\s|n['’]t\s`)

	anyName = `(?:the\s+)?@?[\pL\pN][\pL\pN_-]*`
	team    = regexp.MustCompile(`(?i)^\s*(?:` + intent.Courtesy + `,?\s+)*(use|ask|have|let|get|tell)\s+(?:both\s+)?(` +
		anyName + `(?:,\s*` + anyName + `)*,?\s+and\s+` + anyName + `)(?:\s+` + subagent + `s?)?\s+(to\s+)?(?:(?:each|both)\s+)?`)
)

// Spread gives each file of a list a part of its own, where the request asks for that.
func Spread(parts []Part) []Part {
	var spread []Part
	for _, part := range parts {
		for i, text := range perFile(part.Text) {
			spread = append(spread, Part{Agent: part.Agent, Text: text, Follows: part.Follows, Along: part.Along || i > 0})
		}
	}
	return spread
}

// perFile is the request once for each file of its list, or else the request as it is.
func perFile(text string) []string {
	task := text
	if cue := oneEach.FindStringIndex(text); cue != nil {
		task = text[:cue[0]]
	} else if match := apart.FindStringSubmatch(text); match != nil && !intent.Parse(text).Has(intent.Command) {
		task = match[1]
	}
	lists := pathList.FindAllStringIndex(task, 2)
	if task == text || len(lists) != 1 || exclusion.MatchString(text) {
		return []string{text}
	}
	before, files, after := task[:lists[0][0]], joints.Split(task[lists[0][0]:lists[0][1]], -1), task[lists[0][1]:]
	// A joint beside the list means that it has other members than files.
	if len(files) > maxSpread || joints.MatchString(before+" "+after) || slices.ContainsFunc(files, func(file string) bool { return len(intent.Paths(file)) != 1 }) {
		return []string{text}
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(before, "each of ") + file + after
	}
	return files
}

// shareOut reads "Have A and B do this" as a request to A, and returns the others that are to do the same.
func shareOut(text string, registry agent.Registry) (forFirst string, others []string) {
	match := team.FindStringSubmatch(text)
	if match == nil || match[3] == "" && !slices.Contains([]string{"have", "let", "ask"}, strings.ToLower(match[1])) {
		return text, nil
	}
	var members []string
	for _, words := range joints.Split(match[2], -1) {
		fields := strings.Fields(words)
		if len(fields) == 0 {
			return text, nil
		}
		members = append(members, strings.TrimPrefix(fields[len(fields)-1], "@"))
	}
	if len(match[0]) == len(text) || slices.ContainsFunc(members, func(name string) bool { return !isKnown(name, registry) }) {
		return text, nil
	}
	return "Use " + members[0] + " to " + text[len(match[0]):], members[1:]
}
