package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"

	"drover/backend/llm"
)

// bfclCase is a case of the Berkeley Function Calling Leaderboard, with its authors' answer joined in.
type bfclCase struct {
	ID       string
	Question [][]struct{ Content string }
	Function []llm.ToolSpec
	// GroundTruth lists the right calls, with the values that each argument may have. "" lets it be left out.
	GroundTruth []map[string]map[string][]any `json:"ground_truth"`
}

var pythonTypes = strings.NewReplacer(`"type": "dict"`, `"type": "object"`, `"type": "float"`, `"type": "number"`,
	`"type": "tuple"`, `"type": "array"`, `"type": "any"`, `"type": "string"`)

// bfclTrials puts each case of a JSON Lines file to Drover, or to a plain client that sends the tools and takes the calls.
func bfclTrials(ctx context.Context, path, contender, scratch string) ([]trial, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	cases, err := readLines[bfclCase](strings.NewReader(pythonTypes.Replace(string(data))))
	if err != nil {
		return nil, err
	}
	ask := func(ctx context.Context, c bfclCase) ([]llm.Call, error) { return askEngine(ctx, c, scratch) }
	if contender != "drover" {
		tag, err := withTools(ctx, *model)
		if err != nil {
			return nil, err
		}
		ask = func(ctx context.Context, c bfclCase) ([]llm.Call, error) { return askPlainly(ctx, c, tag) }
	}
	var trials []trial
	for _, c := range cases {
		trials = append(trials, trial{c.ID, func(ctx context.Context) (result, error) {
			calls, err := ask(ctx, c)
			shown, _ := json.Marshal(calls) // they were JSON a moment ago
			return result{Wrongs: c.wrongs(calls), outcome: outcome{Answer: string(shown)}}, err
		}})
	}
	return trials, nil
}

func (c bfclCase) question() string { return c.Question[0][len(c.Question[0])-1].Content }

func askPlainly(ctx context.Context, c bfclCase, tag string) (calls []llm.Call, err error) {
	request := api.ChatRequest{Model: tag, Messages: []api.Message{{Role: "user", Content: c.question()}}, Options: map[string]any{"num_predict": 300}}
	for _, spec := range c.Function {
		tool := api.Tool{Type: "function", Function: api.ToolFunction{Name: spec.Name, Description: spec.Description}}
		err = errors.Join(err, json.Unmarshal(spec.Parameters, &tool.Function.Parameters))
		request.Tools = append(request.Tools, tool)
	}
	target, urlErr := ollamaURL()
	if err = cmp.Or(err, urlErr); err != nil {
		return nil, err
	}
	err = api.NewClient(target, http.DefaultClient).Chat(ctx, &request, func(chunk api.ChatResponse) error {
		for _, call := range chunk.Message.ToolCalls {
			calls = append(calls, llm.Call{Name: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())})
		}
		return nil
	})
	return calls, err
}

func (c bfclCase) wrongs(calls []llm.Call) []string {
	if len(c.GroundTruth) == 0 && len(calls) > 0 {
		return []string{needlessCall}
	}
	left := slices.Clone(calls)
	for _, right := range c.GroundTruth {
		at := slices.IndexFunc(left, func(call llm.Call) bool {
			var args map[string]any
			allowed, isNamed := right[call.Name]
			return isNamed && json.Unmarshal(call.Args, &args) == nil && fits(args, allowed)
		})
		if at < 0 {
			return []string{"a right call is missing"}
		}
		left = slices.Delete(left, at, at+1)
	}
	if len(left) > 0 {
		return []string{"it made a call too many"}
	}
	return nil
}

const needlessCall = "it made a call where none is right"

func fits(args map[string]any, allowed map[string][]any) bool {
	for name, values := range allowed {
		value, given := args[name]
		if !given {
			value = ""
		}
		if !slices.ContainsFunc(values, func(right any) bool { return same(value, right) }) {
			return false
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Keys(args)), func(name string) bool { return allowed[name] == nil })
}

// immaterial is what the leaderboard's checker ignores in a string, with letter case.
var immaterial = regexp.MustCompile(`[ ,./_*^-]`)

func same(value, right any) bool {
	switch right := right.(type) {
	case string:
		text, isText := value.(string)
		return isText && strings.EqualFold(immaterial.ReplaceAllString(text, ""), immaterial.ReplaceAllString(right, ""))
	case []any:
		list, isList := value.([]any)
		return isList && slices.EqualFunc(list, right, same)
	case map[string]any:
		allowed := map[string][]any{}
		for name, values := range right {
			allowed[name], _ = values.([]any)
		}
		object, isObject := value.(map[string]any)
		return isObject && fits(object, allowed)
	default:
		return value == right
	}
}
