package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config/document"
	"drover/backend/run"
)

// valueOf reads a default. A list or a map stands in a prompt as JSON.
func valueOf(f document.Field) (string, error) {
	if !f.IsList() && !f.IsMap() {
		return f.Text()
	}
	var value any
	err := f.Node.Decode(&value)
	encoded, jsonErr := json.Marshal(value)
	if err != nil || jsonErr != nil {
		return "", f.Expected("text, or a list or a map that JSON can hold")
	}
	return string(encoded), nil
}

// Plan binds the workflow to its inputs. The error says why it cannot run.
func (w Workflow) Plan(given map[string]string) (run.Planned, error) {
	if len(w.Flaws) > 0 {
		return run.Planned{}, fmt.Errorf("The workflow %s cannot run. %w", w.Name, w.Flaws[0])
	}
	inputs := map[string]string{}
	for _, input := range w.Inputs {
		inputs[strings.ToLower(input.Name)] = input.Default
	}
	for name, value := range given {
		if w.input(name) == nil {
			return run.Planned{}, fmt.Errorf("%s has no input called %.40q. Its inputs are: %s.", w.Name, name, cmp.Or(w.InputNames(), "none"))
		}
		inputs[strings.ToLower(name)] = cmp.Or(strings.TrimSpace(value), inputs[strings.ToLower(name)])
	}
	for _, input := range w.Inputs {
		if input.Required && inputs[strings.ToLower(input.Name)] == "" {
			return run.Planned{}, fmt.Errorf("%s needs its input %s. Give it after the name, as in: %[1]s %[2]s=\"…\"", w.Name, input.Name)
		}
	}
	output := cmp.Or(w.Output, "{{steps."+w.Steps[len(w.Steps)-1].ID+".output}}")
	return run.Planned{Steps: w.Steps, Inputs: inputs, Output: output, MaxConcurrency: w.MaxConcurrency}, nil
}

var pair = regexp.MustCompile(`(?:^|\s)([\p{L}\p{N}_-]+)=("(?:[^"\\]|\\.)*"|\S*)`)

// ReadInputs reads what follows a workflow's name in a message: name=value for any input, and other words for the
// first input that has none yet.
func (w Workflow) ReadInputs(words string) (map[string]string, error) {
	given := map[string]string{}
	rest := strings.TrimSpace(pair.ReplaceAllStringFunc(words, func(found string) string {
		match := pair.FindStringSubmatch(found)
		input, value := w.input(match[1]), match[2]
		if input == nil {
			return found
		}
		if strings.HasPrefix(value, `"`) && json.Unmarshal([]byte(value), &value) != nil {
			value = strings.Trim(value, `"`) // such as a Windows path, whose backslashes are no escapes
		}
		given[input.Name] = value
		return ""
	}))
	at := slices.IndexFunc(w.Inputs, func(input WorkflowInput) bool { _, isGiven := given[input.Name]; return !isGiven })
	switch {
	case rest != "" && at < 0:
		return nil, fmt.Errorf("%s has no input left for %.60q. Remove those words, or put them in quotes after an input's name.", w.Name, rest)
	case rest != "":
		given[w.Inputs[at].Name] = rest
	}
	return given, nil
}

// Message is the chat message that runs the workflow with these inputs. The error says why it would not run.
func (w Workflow) Message(given map[string]string) (string, error) {
	words := []string{"/" + w.Name}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		quoted, _ := json.Marshal(given[name]) // a string always encodes
		words = append(words, fmt.Sprintf("%s=%s", name, quoted))
	}
	_, err := w.Plan(given)
	return strings.Join(words, " "), err
}

// AsText spells the inputs that came as JSON as a prompt shows them.
func AsText(inputs map[string]any) map[string]string {
	given := map[string]string{}
	for name, value := range inputs {
		text, isText := value.(string)
		if !isText && value != nil {
			encoded, _ := json.Marshal(value) // it came from JSON
			text = string(encoded)
		}
		given[name] = text
	}
	return given
}

// InputNames lists the inputs, with commas between them.
func (w Workflow) InputNames() string {
	var names []string
	for _, input := range w.Inputs {
		names = append(names, input.Name)
	}
	return strings.Join(names, ", ")
}

// Synopsis tells a model of the workflow in one line.
func (w Workflow) Synopsis() string {
	return fmt.Sprintf("%s(%s): %.120s", w.Name, w.InputNames(), w.Description)
}
