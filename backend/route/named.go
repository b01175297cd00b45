// Package route works out, without a model, which subagents a request is for. It is pure.
package route

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/config/document"
	"drover/backend/intent"
)

// Part is a piece of a request, with the agent that the user named for it, if any.
type Part struct {
	Agent string
	Text  string
	// Follows is set when the part must wait for those before it, and be told their reports.
	Follows bool
	// Along is set when the part starts together with the one before it and, if it names no agent, goes to the same.
	Along bool
}

const (
	nameShape = `(?:the\s+|my\s+|our\s+)?@?(?P<name>[\p{L}\p{N}][\p{L}\p{N}_-]*)`
	agentWord = `(?P<called>\s+(?:sub-?)?agent\b)`
	// A request is searched for this many names, which keeps pasted text from taking long.
	maxNamings = 200
)

var (
	addressed = regexp.MustCompile(`^\s*@([\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*)[,:]?(?:\s+|$)`)
	naming    = regexp.MustCompile(`(?i)(?:^|(?P<stop>[.!?;])\s+|\n\s*|,?\s+(?:and\s+then|then|and)\s+|,\s+)(?:` + intent.Courtesy + `,?\s+)*` +
		`(?:(?P<verb>use|ask|have|let|get|tell|run|call)\s+)?` + nameShape + agentWord + `?(?P<to>\s+to\b)?(?:[,:]?\s+|[.!]+(?:\s+|$)|$)`)
	trailing = regexp.MustCompile(`(?i),?\s+(?:using|with|via)\s+` + nameShape + agentWord + `[.!]?\s*$`)
	nextStep = regexp.MustCompile(`(?i)(?:[,.]?\s+(?:and\s+)?then|\.\s+after that),?\s+`)
)

// Addressed splits a leading @name from a message.
func Addressed(text string) (name, rest string) {
	match := addressed.FindStringSubmatch(text)
	if match == nil {
		return "", text
	}
	return match[1], strings.TrimSpace(text[len(match[0]):])
}

// Resembles reports whether a word is an agent's name, or a slip of the finger away from one.
func Resembles(word string, registry agent.Registry) bool {
	return isKnown(word, registry) || document.Nearest(word, names(registry)) != ""
}

// mention is where a request tells Drover to use an agent.
type mention struct {
	start, end int
	name       string
	follows    bool
}

// Named splits a request among the agents that it tells Drover to use. One that names none is a single part with no
// agent. Naming an agent that is unknown or broken is an error.
func Named(typed string, registry agent.Registry) ([]Part, error) {
	text := plainNames(typed, registry)
	if name, rest := Addressed(text); name != "" && rest != "" && isKnown(name, registry) && text != typed { // a title, made plain
		definition, err := registry.Find(name)
		return []Part{{Agent: definition.Name, Text: rest}}, err
	}
	text, others := shareOut(text, registry)
	mentions := mentionsIn(text, registry)
	if len(mentions) == 0 {
		return []Part{{Text: typed}}, nil
	}
	parts := []Part{{Text: strings.TrimSpace(text[:mentions[0].start])}}
	for i, m := range mentions {
		definition, err := registry.Find(m.name)
		if err != nil {
			return nil, err
		}
		end := len(text)
		if i+1 < len(mentions) {
			end = mentions[i+1].start
		}
		words := strings.TrimSpace(text[m.end:end])
		parts = append(parts, Part{Agent: definition.Name, Text: words, Follows: m.follows || i > 0 && intent.RefersBack(words)})
	}
	parts = foldPreamble(parts)
	if slices.ContainsFunc(parts, func(p Part) bool { return p.Text == "" }) {
		return []Part{{Text: typed}}, nil
	}
	parts = splitOffNextStep(parts, registry)
	for i, name := range others {
		definition, err := registry.Find(name)
		if err != nil {
			return nil, err
		}
		parts = slices.Insert(parts, i+1, Part{Agent: definition.Name, Text: parts[0].Text, Along: true})
	}
	return parts, nil
}

func mentionsIn(text string, registry agent.Registry) []mention {
	var mentions []mention
	masked, from := intent.MaskQuotes(text), 0
	for range maxNamings {
		m := find(naming, masked, from)
		if m == nil {
			break
		}
		verb, called, hasTo := strings.ToLower(m.group("verb")), m.group("called"), m.group("to") != ""
		atWordBoundary := from == 0 || m.start() > from || !isWordByte(masked[from])
		delegates := verb != "" && (called != "" || hasTo || slices.Contains([]string{"ask", "have", "let"}, verb)) ||
			verb == "" && hasTo && len(mentions) > 0
		if !delegates || !atWordBoundary || !isName(m.group("name"), called, registry) {
			from = m.endOf("name")
			continue
		}
		follows := strings.Contains(strings.ToLower(masked[m.start():m.endOf("name")]), "then ")
		mentions = append(mentions, mention{m.start() + len(m.group("stop")), m.end(), m.group("name"), follows})
		from = m.end()
	}
	if m := find(trailing, masked, 0); len(mentions) == 0 && m != nil && isName(m.group("name"), m.group("called"), registry) &&
		!strings.HasPrefix(strings.ToLower(text), "how ") {
		return []mention{{start: m.start(), end: m.end(), name: m.group("name")}}
	}
	return mentions
}

func isWordByte(b byte) bool { return !strings.ContainsRune(" \t\n,.;!?", rune(b)) }

// plainNames lets "the code reviewer subagent", "the `code-reviewer` agent", "ask Code Reviewer to" and "@Code Reviewer"
// name code-reviewer.
func plainNames(text string, registry agent.Registry) string {
	lower := strings.ToLower(text)
	present := slices.DeleteFunc(names(registry), func(name string) bool {
		for word := range strings.SplitSeq(name, "-") {
			if !strings.Contains(lower, word) {
				return true
			}
		}
		return false
	})
	// The longest goes first, since one name may begin with another.
	slices.SortStableFunc(present, func(a, b string) int { return len(b) - len(a) })
	for _, name := range present[:min(len(present), maxNamings)] {
		title := strings.ReplaceAll(regexp.QuoteMeta(name), "-", `[^\pL\pN\n]{1,3}`)
		const quote = "[\"'`)]?"
		text = regexp.MustCompile("(?i)"+quote+`\b`+title+quote+agentWord).ReplaceAllString(text, name+"${called}")
		text = regexp.MustCompile(`(?i)^\s*@`+quote+title+quote+`([,:]?\s)`).ReplaceAllString(text, "@"+name+"${1}")
		if strings.Contains(name, "-") {
			text = regexp.MustCompile(`(?i)\b((?:use|ask|get|tell)\s+(?:the\s+)?)`+quote+title+quote+`(\s+to\b)`).ReplaceAllString(text, "${1}"+name+"${2}")
		}
	}
	return text
}

func names(registry agent.Registry) []string {
	var all []string
	for i := range registry.Agents {
		all = append(all, registry.Agents[i].Name)
	}
	for _, definition := range registry.Disabled {
		all = append(all, definition.Name)
	}
	for _, broken := range registry.Broken {
		all = append(all, broken.Name)
	}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" })
}

func isKnown(word string, registry agent.Registry) bool {
	return slices.Contains(names(registry), strings.ToLower(word))
}

// isName takes "the sql-tuner subagent" for a name even if it is unknown, but not "the right subagent" or "the
// node-exporter agent".
func isName(word, called string, registry agent.Registry) bool {
	saysSubagent := strings.Contains(strings.ToLower(called), "sub")
	return isKnown(word, registry) || called != "" && Resembles(word, registry) || saysSubagent && strings.Contains(word, "-")
}

// foldPreamble gives the words before the first name to that agent, unless they are a step of their own.
func foldPreamble(parts []Part) []Part {
	preamble, first := parts[0].Text, &parts[1]
	request := intent.Parse(preamble)
	if preamble != "" && first.Text != "" && (request.Changes() || request.Has(intent.Command) || first.Follows) {
		first.Follows = true
		return parts
	}
	first.Text = strings.TrimSpace(preamble + "\n" + first.Text)
	return parts[1:]
}

// splitOffNextStep keeps "then fix it" from going to an agent that cannot.
func splitOffNextStep(parts []Part, registry agent.Registry) []Part {
	const maxSteps = 10
	last := &parts[len(parts)-1]
	definition, _ := registry.Find(last.Agent) // Named found it
	whole := intent.Parse(last.Text)
	for _, joint := range nextStep.FindAllStringIndex(intent.MaskQuotes(last.Text), maxSteps) {
		if rest := last.Text[joint[1]:]; !CanDo(definition.Tools, whole) && !CanDo(definition.Tools, intent.Parse(rest)) {
			last.Text = last.Text[:joint[0]]
			return append(parts, Part{Text: rest, Follows: true})
		}
	}
	return parts
}
