package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"drover/backend/llm"
	"drover/backend/prompt"
)

const formTokens = 40

// Each pair of questions has different right answers, so a model that always picks the same choice fails.

func guidedLookups() []question {
	paths := []string{"docs/prices.md", kilnPath, "staff/holidays.csv"}
	opening := func(request, right string) question {
		text := fmt.Sprintf("Files:\n%s\n\nRequest: %s\n\nWhich file should be read?", strings.Join(paths, "\n"), request)
		return form("pick the file to read", text, "path", paths, right)
	}
	return []question{opening("When are the staff on holiday?", paths[2]), opening("What is the price of a mug?", paths[0])}
}

func guidedDelegations() []question {
	var names []string
	for _, definition := range agents {
		names = append(names, definition.Name)
	}
	handing := func(request, right string) question {
		text := fmt.Sprintf("Agents:\n%s\n\nRequest: %s\n\nWhich agent fits the request?", prompt.Roster(agents), request)
		return form("pick a subagent", text, "agent", names, right)
	}
	return []question{handing("Write unit tests for a leap year function.", "test-writer"), handing("Translate the menu into Welsh.", "translator")}
}

func guidedEdits() []question {
	const from, to = "SOAK_MINUTES = 15", "SOAK_MINUTES = 25"
	file := "File " + kilnPath + ":\n" + prompt.Fenced(kilnSource) + "\n\nRequest: Set SOAK_MINUTES to 25.\n\n"
	lines := slices.DeleteFunc(strings.Split(kilnSource, "\n"), func(line string) bool { return line == "" })
	return []question{
		form("pick the line to change", file+"Which line has to change?", "line", lines, from),
		form("rewrite a line", file+"Rewrite the whole line `"+from+"` as the request says.", "new_line", nil, to),
	}
}

// form asks for one text under a schema, as a guided step does. With choices it must be one of them.
func form(asked, text, key string, choices []string, right string) question {
	property := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		property.Enum = append(property.Enum, choice)
	}
	schema := jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{key: property}, Required: []string{key}}
	format, _ := json.Marshal(&schema) // it holds only strings
	request := llm.Request{Format: format, MaxTokens: formTokens, Messages: []llm.Message{
		{Role: llm.System, Content: "You help a software developer."},
		user(fmt.Sprintf("%s Reply in JSON with %q.", text, key)),
	}}
	return question{asked, request, func(reply llm.Reply) string {
		var filled map[string]string
		switch err := json.Unmarshal([]byte(reply.Content), &filled); {
		case err != nil:
			return "did not fill in the form and " + said(reply.Content)
		case strings.TrimSpace(filled[key]) != right:
			return said(filled[key])
		default:
			return ""
		}
	}}
}
