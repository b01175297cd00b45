package workflow

import (
	"strings"

	"drover/backend/config/document"
)

// check finds what is wrong between the parts of a workflow that are each sound.
func (w *Workflow) check(hasAgent func(string) error) {
	everyStep := map[string]bool{}
	for _, step := range w.Steps {
		everyStep[step.ID] = true
		line := func(key string) int { return w.lines[[2]string{step.ID, key}] }
		if err := hasAgent(step.Agent); err != nil {
			w.note(document.Flawf(line("subagent"), "%v", err))
		}
		for _, id := range step.DependsOn {
			if w.step(id) == nil {
				w.note(document.Flawf(line("dependson"), "%s depends on %s, which is not a step. Correct or remove it.", step.ID, id))
			}
		}
		before := w.before(step.ID, map[string]bool{})
		if before[step.ID] {
			w.note(document.Flawf(line("dependson"), "%s depends on itself through %s, so it could never start. Remove a dependency.",
				step.ID, strings.Join(step.DependsOn, ", ")))
		}
		w.checkReferences(step.Prompt, line("prompt"), before)
	}
	w.checkReferences(w.Output, w.lines[[2]string{"", "output"}], everyStep)
}

// before adds the steps that have ended when this one starts.
func (w *Workflow) before(id string, found map[string]bool) map[string]bool {
	if step := w.step(id); step != nil {
		for _, earlier := range step.DependsOn {
			if !found[earlier] {
				found[earlier] = true
				w.before(earlier, found)
			}
		}
	}
	return found
}

func (w *Workflow) checkReferences(template string, line int, ended map[string]bool) {
	for _, match := range reference.FindAllStringSubmatch(template, -1) {
		kind, name, rest := match[1], match[2], match[3]
		switch {
		case kind == "inputs" && rest == "" && w.input(name) != nil, kind == "steps" && rest == ".output" && ended[name]:
		case kind == "inputs" && rest == "":
			w.note(document.Flawf(line, "There is no input called %s. Add it under inputs.", name))
		case kind != "steps" || rest != ".output":
			w.note(document.Flawf(line, "%s cannot be filled in. Write {{inputs.NAME}} or {{steps.ID.output}}.", match[0]))
		case w.step(name) == nil:
			w.note(document.Flawf(line, "There is no step called %s. Correct %s.", name, match[0]))
		default:
			w.note(document.Flawf(line, "This uses the output of %s, which may not have run yet. Add %[1]s to depends_on.", name))
		}
	}
}
