package ollama

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/template"
	"golang.org/x/mod/semver"

	"drover/backend/llm"
)

// firstWithToolJSON is the first release known to print a whole tool, as in {{ range .Tools }}{{ . }}, as JSON.
const firstWithToolJSON = "v0.33.0"

// quirks are what a model's chat template gets wrong.
type quirks struct {
	// garblesTools is set if definitions come out as Go structs, or if they, calls or results go missing.
	garblesTools bool
	// dropsResults is set if a tool message is not printed once the request has no tools.
	dropsResults bool
	// ignoresThink is set if the prompt is the same with thinking on and off.
	ignoresThink bool
	// toolsFirst is set if definitions come before the system prompt.
	toolsFirst bool
}

var builtInFormat = regexp.MustCompile(`(?m)^(RENDERER|PARSER) `)

// goTemplate returns the template through which alone a model's prompts and replies pass, or nil. A Jinja template
// does not parse as one, and built-in renderers and parsers have formats of their own.
func goTemplate(shown *api.ShowResponse) *template.Template {
	if builtInFormat.MatchString(shown.Modelfile) || isHarmony(shown.Details) || shown.RemoteHost != "" {
		return nil
	}
	parsed, err := template.Parse(shown.Template)
	if err != nil || !uses(parsed, "messages") {
		return nil
	}
	return parsed
}

func isHarmony(details api.ModelDetails) bool {
	return strings.ReplaceAll(details.Family, "-", "") == "gptoss"
}

func uses(t *template.Template, variable string) bool {
	variables, _ := t.Vars() // parsing has checked them
	return slices.Contains(variables, variable)
}

// findQuirks renders a made-up conversation with Ollama's own template code, so no model has to be loaded for it.
func findQuirks(t *template.Template, serverVersion string) quirks {
	tools, _ := encodeTools([]llm.ToolSpec{{ // these and the messages are valid
		Name: "probe", Description: "PURPOSE",
		Parameters: json.RawMessage(`{"type":"object","properties":{"PARAMETER":{"type":"string"}}}`),
	}})
	tools = slices.Repeat(tools, 2) // one in brackets would look like the list, whoever printed them
	messages, _ := encodeMessages([]llm.Message{
		{Role: llm.System, Content: "Be brief."},
		{Role: llm.User, Content: "Look it up."},
		{Role: llm.Assistant, Calls: []llm.Call{{Name: "probe", Args: json.RawMessage(`{"key":"ARGUMENT"}`)}}},
		{Role: llm.Tool, Content: "RESULT", ToolName: "probe"},
	})
	// With its output changed, what the json function prints can be told from what a value prints by itself.
	t.Funcs(map[string]any{"json": func(value any) (string, error) {
		indented, err := json.MarshalIndent(value, "", " ")
		return string(indented), err
	}})
	render := func(values template.Values) string {
		var prompt strings.Builder
		if t.Execute(&prompt, values) != nil {
			return ""
		}
		return prompt.String()
	}

	afterResult := render(template.Values{Messages: messages, Tools: tools})
	missing := slices.ContainsFunc([]string{"PURPOSE", "PARAMETER", "ARGUMENT", "RESULT"}, func(part string) bool {
		return !strings.Contains(afterResult, part)
	})
	printsWholeTools := strings.Contains(afterResult, tools[0].String()) && !strings.Contains(afterResult, tools.String())
	dumped := strings.Contains(afterResult, "<nil>") || printsWholeTools && semver.Compare("v"+serverVersion, firstWithToolJSON) < 0
	opening := messages[:2]
	return quirks{
		garblesTools: uses(t, "tools") && (missing || dumped),
		toolsFirst:   strings.Index(afterResult, "PURPOSE") < strings.Index(afterResult, "Be brief."),
		dropsResults: !strings.Contains(render(template.Values{Messages: messages}), "RESULT"),
		ignoresThink: render(template.Values{Messages: opening, IsThinkSet: true}) == render(template.Values{Messages: opening, IsThinkSet: true, Think: true}),
	}
}
