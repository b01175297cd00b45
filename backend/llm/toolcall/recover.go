// Package toolcall recovers tool calls that a model wrote as text.
package toolcall

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/kaptinlin/jsonrepair"

	"drover/backend/llm"
)

// jsonString is skipped whole wherever a tag is looked for, since a file that is being written may hold any.
const jsonString = `"(?:\\.|[^"\\\n])*"`

var (
	tagged       = regexp.MustCompile(`(?s)(?:<tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>)((?:` + jsonString + `|.)*?)(?:</tool_call>|\z)`)
	fenced       = regexp.MustCompile("(?s)\\A(.*?)```(?:json|tool_call)?\\s*\\n(.*?)```\\z")
	announcement = regexp.MustCompile(`(?i)\A((ok(ay)?|sure|now|first|next)\W+)*(let me|let's|i('ll| will| need to|'m going to| am going to))\b[^\n]{0,200}\z`)
	quotation    = regexp.MustCompile("(?s)```(?:" + jsonString + "|.)*?```|`[^`\n]*`|" + jsonString)
	xmlFunction  = regexp.MustCompile(`<function=([\w.-]+)>`)
	xmlParameter = regexp.MustCompile(`<parameter=([\w.-]+)>`)
	xmlClosers   = regexp.MustCompile(`(?s)\n?(</parameter>|</function>|</tool_call>).*\z`)
)

// Recover finds calls to the offered tools in a reply, and returns them with the prose before them. A call that is only
// quoted in an explanation is not one. Never pass it a reply that was cut off: its last call may be incomplete.
func Recover(reply string, isOffered func(name string) bool) (prose string, calls []llm.Call) {
	reply = strings.TrimSpace(reply)
	prose, calls = parse(reply)
	if len(calls) == 0 || slices.ContainsFunc(calls, func(call llm.Call) bool { return !isOffered(call.Name) }) {
		return reply, nil
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(prose), "<tool_call>")), calls
}

// Attempted reports whether a reply holds the opening of a call, outside any quotation.
func Attempted(reply string) bool {
	return unquoted(tagged, reply) >= 0 || unquoted(xmlFunction, reply) >= 0
}

func parse(reply string) (prose string, calls []llm.Call) {
	if at := unquoted(xmlFunction, reply); at >= 0 {
		return reply[:at], fromXML(reply[at:])
	}
	if at := unquoted(tagged, reply); at >= 0 {
		for _, match := range tagged.FindAllStringSubmatch(reply[at:], -1) {
			calls = append(calls, fromJSON(match[1])...)
		}
		return reply[:at], calls
	}
	prose, body := "", reply
	if match := fenced.FindStringSubmatch(reply); match != nil {
		prose, body = match[1], match[2]
	} else if at := strings.Index(reply, "\n{"); at > 0 && !strings.ContainsAny(reply[:1], "{[") {
		prose, body = reply[:at], reply[at:]
	}
	if prose = strings.TrimSpace(prose); prose != "" && !announcement.MatchString(prose) {
		return reply, nil
	}
	return prose, fromJSON(body)
}

// unquoted is where the pattern first matches outside Markdown code and quotes, or -1.
func unquoted(pattern *regexp.Regexp, text string) int {
	blanked := quotation.ReplaceAllStringFunc(text, func(code string) string { return strings.Repeat(" ", len(code)) })
	if match := pattern.FindStringIndex(blanked); match != nil {
		return match[0]
	}
	return -1
}

type written struct {
	Name       string          `json:"name"`
	Arguments  json.RawMessage `json:"arguments"`
	Parameters json.RawMessage `json:"parameters"`
	Function   *written        `json:"function"`
}

func fromJSON(text string) []llm.Call {
	text = strings.TrimSpace(text)
	// Repair closes whatever is open, so it must never see a call that stops short.
	if !strings.HasSuffix(text, "}") && !strings.HasSuffix(text, "]") || !balanced(text) {
		return nil
	}
	repaired := text
	if !json.Valid([]byte(text)) { // Repair also changes some text that needs none.
		var err error
		if repaired, err = jsonrepair.Repair(text); err != nil {
			return nil
		}
	}
	if strings.HasPrefix(repaired, "{") {
		repaired = "[" + repaired + "]"
	}
	var all []written
	if json.Unmarshal([]byte(repaired), &all) != nil {
		return nil
	}
	var calls []llm.Call
	for _, call := range all {
		if call.Function != nil {
			call = *call.Function
		}
		args := call.Arguments
		if args == nil {
			args = call.Parameters
		}
		var encoded string
		if json.Unmarshal(args, &encoded) == nil {
			args = json.RawMessage(encoded)
		}
		if !json.Valid(args) || !strings.HasPrefix(strings.TrimSpace(string(args)), "{") {
			return nil
		}
		calls = append(calls, llm.Call{Name: call.Name, Args: args})
	}
	return calls
}

var quotedText = regexp.MustCompile(`(?s)"(\\.|[^"\\])*"`)

func balanced(text string) bool {
	bare := quotedText.ReplaceAllString(text, "")
	return !strings.Contains(bare, `"`) &&
		strings.Count(bare, "{") == strings.Count(bare, "}") && strings.Count(bare, "[") == strings.Count(bare, "]")
}

// fromXML reads <function=NAME><parameter=KEY>VALUE, whose closing tags models often leave out.
func fromXML(text string) []llm.Call {
	var calls []llm.Call
	for _, function := range sections(xmlFunction, text) {
		args := map[string]string{}
		for _, parameter := range sections(xmlParameter, function.body) {
			args[parameter.name] = strings.TrimSuffix(strings.TrimPrefix(xmlClosers.ReplaceAllString(parameter.body, ""), "\n"), "\n")
		}
		encoded, _ := json.Marshal(args) // a map of strings always encodes
		calls = append(calls, llm.Call{Name: function.name, Args: encoded})
	}
	return calls
}

type section struct{ name, body string }

func sections(opener *regexp.Regexp, text string) []section {
	bodies := opener.Split(text, -1)
	var found []section
	for i, match := range opener.FindAllStringSubmatch(text, -1) {
		found = append(found, section{match[1], bodies[i+1]})
	}
	return found
}
