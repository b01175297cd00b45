package agent

import (
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	gonja "github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"

	"drover/backend/config"
	"drover/backend/config/document"
)

var (
	templateVariable = regexp.MustCompile(`\{[{%][^}]*\b(subagent|model_settings)\.`)
	templateTag      = regexp.MustCompile(`\{[{%#]`)
	indentedBlock    = regexp.MustCompile(`(?m)^[ \t]+(\{[%#][^+])`)
	errorLine        = regexp.MustCompile(`(?i)\bline:? ([1-9]\d*)`)
)

// scope holds the objects that a template can name.
type scope map[string]map[string]any

// variables are as written, as in ollama-agent: an agent that inherits its model sees an empty one.
func variables(d Definition, lead config.Model) scope {
	servers := make([]map[string]any, len(d.MCP.Own))
	for i, name := range d.ServerNames() {
		servers[i] = map[string]any{"name": name}
	}
	return scope{
		"subagent": {
			"name": d.Name, "description": d.Description, "model": strings.Join(d.Written.Model, ", "),
			"context_window": d.ContextWindow.Value(), "mcp_servers": servers, "tools": d.Tools, "max_turns": d.MaxTurns,
		},
		"model_settings": modelSettings(lead),
	}
}

func modelSettings(lead config.Model) map[string]any {
	sampling := lead.Sampling
	return map[string]any{
		"name": lead.Name, "base_url": lead.BaseURL, "context_window": lead.ContextWindow.Value(),
		"reasoning_effort": lead.EffortWord, "temperature": orNone(sampling.Temperature), "top_p": orNone(sampling.TopP),
		"min_p": orNone(sampling.MinP), "top_k": orNone(sampling.TopK),
		"presence_penalty": orNone(sampling.PresencePenalty), "repeat_penalty": orNone(sampling.RepeatPenalty),
	}
}

func orNone[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

// render fills in a Jinja2 template. An error is a document.Flaw whose line counts from the template's first.
func render(source string, objects scope) (text string, err error) {
	if !templateTag.MatchString(source) {
		return source, nil
	}
	defer func() {
		if recover() != nil { // gonja panics on such things as an empty raw block
			err = document.Flawf(0, "The template cannot be worked out. Check its tags, and remove any that are empty.")
		}
	}()
	options := gonja.New()
	options.StrictUndefined, options.TrimBlocks = true, true
	// This is Jinja's lstrip_blocks. Gonja's own also eats the space between two tags on one line.
	source = indentedBlock.ReplaceAllString(source, "$1")
	if err := checkTemplate(source, options, objects); err != nil {
		return "", err
	}

	const name = "/instructions"
	template, err := exec.NewTemplate(name, options, loaders.MustNewMemoryLoader(map[string]string{name: source}), environment)
	if err != nil {
		return "", templateFlaw(err, source, "is not valid Jinja2. Check the tag's syntax, and that every if and for is ended")
	}
	context := exec.EmptyContext()
	for name, object := range objects {
		context.Set(name, object)
	}
	var output cappedText
	if err := template.Execute(&output, context); output.full {
		return "", document.Flawf(0, "The template makes more than 1 MB of text. Shorten it.")
	} else if err != nil {
		return "", templateFlaw(err, source, "cannot be worked out. Check that each value suits what is done with it")
	}
	return output.text.String(), nil
}

// templateFlaw keeps only the line of gonja's error, whose text quotes the whole template and its own internals.
func templateFlaw(err error, source, predicate string) error {
	line := 0
	if matches := errorLine.FindAllStringSubmatch(strings.Replace(err.Error(), source, "", 1), -1); matches != nil {
		line, _ = strconv.Atoi(matches[len(matches)-1][1]) // the pattern admits only digits
	}
	return document.Flawf(min(line, strings.Count(source, "\n")+1), "The template %s.", predicate)
}

var environment = &exec.Environment{
	Context:           exec.EmptyContext(),
	Filters:           allowedFilterSet(),
	Tests:             builtins.Tests,
	ControlStructures: builtins.ControlStructures,
	Methods:           builtins.Methods,
}

// allowedFilterSet matters beside the check of names because map calls a filter that a string names.
func allowedFilterSet() *exec.FilterSet {
	filters := map[string]exec.FilterFunction{}
	for _, name := range allowedFilters {
		filters[name], _ = builtins.Filters.Get(name)
	}
	join := filters["join"]
	filters["join"] = func(e *exec.Evaluator, in *exec.Value, params *exec.VarArgs) *exec.Value {
		// Joining the letters of a text, or joining with a long one, multiplies its length.
		if !in.IsList() || len(params.KwArgs) > 0 || (len(params.Args) > 0 && len(params.First().String()) > maxSeparatorBytes) {
			return exec.AsValue(document.Flawf(0, "join takes a list and a short separator."))
		}
		return join(e, in, params)
	}
	return exec.NewFilterSet(filters)
}

type cappedText struct {
	text strings.Builder
	full bool
}

func (c *cappedText) Write(p []byte) (int, error) {
	if c.full = c.full || c.text.Len()+len(p) > document.MaxBytes; c.full {
		return 0, io.ErrShortWrite
	}
	return c.text.Write(p)
}
