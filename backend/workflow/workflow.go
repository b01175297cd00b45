// Package workflow finds, reads and checks workflows: graphs of subagent steps, written in YAML.
package workflow

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/config/document"
	"drover/backend/run"
)

// Limits on one workflow.
const (
	maxSteps       = 50
	maxNameLength  = 64
	maxConcurrency = 16
	maxTimeout     = 7 * 24 * 60 * 60
)

// Workflow is a file as it was read. It can run only if it has no flaws.
type Workflow struct {
	Name           string            `json:"name"`
	Description    string            `json:"description"`
	Inputs         []WorkflowInput   `json:"inputs"`
	Steps          []run.PlannedStep `json:"steps"`
	Output         string            `json:"output"`
	MaxConcurrency int               `json:"max_concurrency" doc:"Zero leaves it to the settings."`
	Flaws          []document.Flaw   `json:"flaws"`

	Source Source `json:"source,omitempty" enum:"project,home,plugin,built-in"`
	Path   string `json:"path,omitempty"`
	Text   string `json:"text" doc:"The file's content."`

	// isUnread is set if Text is not the file's, so that saving it would destroy the file.
	isUnread bool
	// lines holds the line of each step's keys, by id and key, and that of the output under no id.
	lines map[[2]string]int
}

// WorkflowInput is a value that a run is started with.
type WorkflowInput struct { //nolint:revive // the API's types share one namespace
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
	Default     string `json:"default,omitempty"`
}

var nameShape = regexp.MustCompile(`^[\p{L}\p{N}_][\p{L}\p{N}_-]*$`)

func isName(text string) bool {
	return nameShape.MatchString(text) && utf8.RuneCountInString(text) <= maxNameLength
}

// Parse reads a workflow and finds all its flaws. hasAgent says why an agent cannot be used.
func Parse(text string, hasAgent func(name string) error) Workflow {
	w := Workflow{Text: text, Inputs: []WorkflowInput{}, Steps: []run.PlannedStep{}, Flaws: []document.Flaw{}, lines: map[[2]string]int{}}
	root, err := document.Parse(text)
	if w.note(err) {
		return w
	}
	w.readKeys(root, map[string]func(document.Field) error{
		"name": name(&w.Name), "description": plain(&w.Description), "version": ignore,
		"inputs": w.readInputs, "steps": w.readSteps,
		"output": func(f document.Field) error {
			w.lines[[2]string{"", "output"}] = f.Line
			return plain(&w.Output)(f)
		},
		"max_concurrency": func(f document.Field) (err error) {
			w.MaxConcurrency, err = f.Int(1, maxConcurrency)
			return err
		},
	}, "name", "steps")
	if len(w.Flaws) == 0 {
		w.check(hasAgent)
	}
	slices.SortStableFunc(w.Flaws, func(a, b document.Flaw) int { return a.Line - b.Line })
	return w
}

func (w *Workflow) note(err error) (failed bool) {
	if err != nil {
		w.Flaws = append(w.Flaws, document.In("", err))
	}
	return err != nil
}

// readKeys refuses an unknown key, since a misspelt gate or dependency would let a step run too early.
func (w *Workflow) readKeys(block document.Field, readers map[string]func(document.Field) error, required ...string) {
	fields, err := block.Fields()
	if w.note(err) {
		return
	}
	known := slices.Sorted(maps.Keys(readers))
	for _, field := range fields {
		switch at := slices.IndexFunc(known, field.Is); {
		case at < 0:
			w.note(document.Flawf(field.Line, "%s is not a key here. The keys are %s.", field.Key, strings.Join(known, ", ")))
		case !field.IsEmpty():
			w.note(readers[known[at]](field))
		}
	}
	for _, key := range required {
		if field, found := document.Find(fields, key); !found || field.IsEmpty() || field.IsList() && len(field.Items()) == 0 {
			w.note(document.Flawf(max(block.Line, 1), "%s is missing. Add it.", key))
		}
	}
}

func ignore(document.Field) error { return nil }

func plain(into *string) func(document.Field) error {
	return func(f document.Field) (err error) {
		*into, err = f.Text()
		return err
	}
}

func name(into *string) func(document.Field) error {
	return func(f document.Field) error {
		if err := plain(into)(f); err != nil || isName(*into) {
			return err
		}
		return f.Expected("one word of up to 64 letters, digits, - and _")
	}
}

// readInputs takes a list of inputs, or a map of them by name.
func (w *Workflow) readInputs(f document.Field) error {
	entries, err := f.Items(), error(nil)
	if f.IsMap() {
		entries, err = f.Fields()
	}
	for _, entry := range entries {
		var input WorkflowInput
		readers := map[string]func(document.Field) error{
			"name": name(&input.Name), "description": plain(&input.Description), "type": ignore,
			"default": func(f document.Field) (err error) {
				input.Default, err = valueOf(f)
				return err
			},
			"required": func(f document.Field) (err error) {
				input.Required, err = f.Bool()
				return err
			},
		}
		switch {
		case f.IsMap():
			input.Name = entry.Key
			w.readKeys(entry, readers)
		case entry.IsMap():
			w.readKeys(entry, readers, "name")
		default:
			w.note(name(&input.Name)(entry))
		}
		if w.input(input.Name) != nil {
			w.note(document.Flawf(entry.Line, "There is an input called %s already. Rename one.", input.Name))
		}
		w.Inputs = append(w.Inputs, input)
	}
	return err
}

func (w *Workflow) readSteps(f document.Field) error {
	if !f.IsList() || len(f.Items()) > maxSteps {
		return f.Expected("a list of at most 50 steps, each with an id, a subagent and a prompt")
	}
	for _, entry := range f.Items() {
		step := run.PlannedStep{DependsOn: []string{}}
		w.readKeys(entry, map[string]func(document.Field) error{
			"id": name(&step.ID), "subagent": plain(&step.Agent), "prompt": plain(&step.Prompt),
			"depends_on": func(f document.Field) error {
				for _, item := range f.Items() {
					id, err := item.Text()
					if err != nil {
						return err
					}
					step.DependsOn = append(step.DependsOn, strings.FieldsFunc(id, func(r rune) bool { return r == ',' || r == ' ' })...)
				}
				return nil
			},
			"timeout": func(f document.Field) (err error) {
				step.Timeout, err = f.Number(0.001, maxTimeout)
				return err
			},
			"gate": func(f document.Field) (err error) {
				step.Gate, err = document.Choice(f, map[string]bool{"human": true, "true": true, "none": false, "false": false}, "human")
				return err
			},
		}, "id", "subagent", "prompt")
		if step.ID != "" && w.step(step.ID) != nil {
			w.note(document.Flawf(entry.Line, "There is a step called %s already. Rename one.", step.ID))
		}
		fields, _ := entry.Fields() // readKeys has reported it
		for _, field := range fields {
			w.lines[[2]string{step.ID, document.Fold(field.Key)}] = field.Line
		}
		w.Steps = append(w.Steps, step)
	}
	return nil
}

func (w *Workflow) step(id string) *run.PlannedStep {
	if at := slices.IndexFunc(w.Steps, func(s run.PlannedStep) bool { return s.ID == id }); at >= 0 {
		return &w.Steps[at]
	}
	return nil
}

func (w *Workflow) input(name string) *WorkflowInput {
	if at := slices.IndexFunc(w.Inputs, func(i WorkflowInput) bool { return strings.EqualFold(i.Name, name) }); at >= 0 {
		return &w.Inputs[at]
	}
	return nil
}
