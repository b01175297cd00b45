// Package route works out, without a model, which subagents a request is for. It is pure.
package route

import (
	"regexp"
	"slices"
	"strings"

	"drover/backend/agent"
	"drover/backend/intent"
)

// Part is a piece of a request, with the agent that the user named for it, if any.
type Part struct {
	Agent string
	Text  string
	// Follows is set when the part must wait for those before it, and be told their reports.
	Follows bool
}

const (
	nameShape = `@?([\p{L}\p{N}][\p{L}\p{N}_-]*)`
	agentWord = `(\s+(?:sub-?)?agent\b)`
)

var (
	addressed = regexp.MustCompile(`^\s*@([\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*)[,:]?(?:\s+|$)`)
	// Its groups are the joint, the verb, the name, the word "agent" and the word "to".
	naming = regexp.MustCompile(`(?i)(^|[.!?;]\s+|\n\s*|,?\s+(?:and\s+then|then|and)\s+|,\s+)` +
		`(?:(?:please|now|first|then|next|also|can you|could you),?\s+)*(?:(use|ask|have|let|get|tell|run|call)\s+)?(?:the\s+|my\s+|our\s+)?` +
		nameShape + agentWord + `?(\s+to\b)?[,:]?\s+`)
	trailing = regexp.MustCompile(`(?i),?\s+(?:using|with|via)\s+(?:the\s+|my\s+|our\s+)?` + nameShape + agentWord + `[.!]?\s*$`)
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

// Named splits a request among the agents that it tells Drover to use. One that names none is a single part with no
// agent. Naming an agent that is unknown or broken is an error.
func Named(text string, registry agent.Registry) ([]Part, error) {
	typed := text
	text = plainNames(text, registry)
	parts := []Part{{}}
	start, masked := 0, intent.MaskQuotes(text)
	for from := 0; from < len(text); {
		match := naming.FindStringSubmatchIndex(masked[from:])
		if match == nil {
			break
		}
		group := func(n int) string { return text[from+max(match[2*n], 0) : from+max(match[2*n+1], 0)] }
		joint, verb, name, calledAgent, hasTo := strings.ToLower(group(1)), strings.ToLower(group(2)), group(3), group(4) != "", group(5) != ""
		delegates := verb != "" && (calledAgent || hasTo || slices.Contains([]string{"ask", "have", "let"}, verb)) ||
			verb == "" && hasTo && len(parts) > 1
		if !delegates || joint == "" && from > 0 || !isName(name, calledAgent, registry) {
			from += match[7]
			continue
		}
		definition, err := registry.Find(name)
		if err != nil {
			return nil, err
		}
		parts[len(parts)-1].Text = strings.TrimSpace(text[start : from+match[0]])
		parts = append(parts, Part{Agent: definition.Name, Follows: strings.Contains(strings.ToLower(group(0)), "then")})
		from += match[1]
		start = from
	}
	parts[len(parts)-1].Text = strings.TrimSpace(text[start:])
	if len(parts) == 1 {
		return namedAtEnd(typed, text, registry)
	}
	return splitOffNextStep(foldPreamble(parts), registry), nil
}

// plainNames lets "the code reviewer subagent" and "the `code-reviewer` agent" name code-reviewer.
func plainNames(text string, registry agent.Registry) string {
	lower := strings.ToLower(text)
	for _, definition := range registry.Agents {
		if first, _, _ := strings.Cut(strings.ToLower(definition.Name), "-"); strings.Contains(lower, first) {
			spellings := strings.ReplaceAll(regexp.QuoteMeta(definition.Name), "-", "[- ]")
			text = regexp.MustCompile("(?i)[\"'`]?\\b"+spellings+"[\"'`]?"+agentWord).ReplaceAllLiteralString(text, definition.Name+" subagent")
		}
	}
	return text
}

// isName takes "the sql-tuner subagent" for a name even if it is unknown, but not "the right subagent".
func isName(word string, calledAgent bool, registry agent.Registry) bool {
	return slices.ContainsFunc(registry.Agents, func(d agent.Definition) bool { return strings.EqualFold(d.Name, word) }) ||
		slices.ContainsFunc(registry.Broken, func(b agent.Broken) bool { return strings.EqualFold(b.Name, word) }) ||
		calledAgent && strings.Contains(word, "-")
}

func namedAtEnd(typed, text string, registry agent.Registry) ([]Part, error) {
	match := trailing.FindStringSubmatch(text)
	if match == nil || !isName(match[1], true, registry) || strings.Contains(strings.ToLower(text), "how ") {
		return []Part{{Text: typed}}, nil
	}
	definition, err := registry.Find(match[1])
	return []Part{{Agent: definition.Name, Text: strings.TrimSuffix(text, match[0])}}, err
}

// foldPreamble gives the words before the first name to that agent, unless they are a step of their own.
func foldPreamble(parts []Part) []Part {
	preamble := parts[0].Text
	if request := intent.Parse(preamble); request.Changes() || request.Has(intent.Command) || parts[1].Follows && preamble != "" {
		parts[1].Follows = true
		return parts
	}
	if preamble != "" {
		parts[1].Text = preamble + ". " + parts[1].Text
	}
	for i := 2; i < len(parts); i++ {
		parts[i].Follows = parts[i].Follows || intent.RefersBack(parts[i].Text)
	}
	return parts[1:]
}

// splitOffNextStep keeps "then fix it" from going to an agent that cannot.
func splitOffNextStep(parts []Part, registry agent.Registry) []Part {
	last := &parts[len(parts)-1]
	definition, _ := registry.Find(last.Agent) // Named found it
	for _, joint := range nextStep.FindAllStringIndex(last.Text, -1) {
		if rest := last.Text[joint[1]:]; !canDo(definition, intent.Parse(rest)) {
			last.Text = last.Text[:joint[0]]
			return append(parts, Part{Text: rest, Follows: true})
		}
	}
	return parts
}
