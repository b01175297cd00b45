package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

var (
	// cloudModel matches the names that other products give to hosted models. Anything with an Ollama tag is local.
	cloudModel = regexp.MustCompile(`(?i)\s|^(?:(?:anthropic|openai|google|github-copilot|openrouter|opencode)/[^:]*|` +
		`(?:sonnet|opus|haiku|fable)(?:plan|\[\w+]|-[\d.-]+)?|(?:claude|gemini|grok|gpt-\d)[^:]*|o\d(?:-\w+)?|auto|fast)$`)
	thinkingSuffix = regexp.MustCompile(`:(off|low|medium|high)$`)
	inheriting     = []string{"inherit", "default", "@default", "*"}
)

// readModel takes the first of the listed models that Ollama could have. With none, the agent inherits the lead's.
func (d *draft) readModel(f document.Field) error {
	var passed []string
	for _, item := range f.Items() {
		text, err := item.Text()
		if err != nil {
			return err
		}
		for name := range strings.SplitSeq(text, ",") {
			name = strings.TrimPrefix(strings.TrimSpace(name), "ollama/")
			if slices.Contains(inheriting, strings.ToLower(name)) {
				d.notef("The model is set to %s, so this agent uses the lead's.", name)
				return nil
			}
			// In "qwen3:8b:high" the last part is a thinking level, while in "mine:high" it is the tag.
			var effort llm.Effort
			if match := thinkingSuffix.FindStringSubmatch(name); match != nil && strings.Count(name, ":") > 1 {
				name, effort = strings.TrimSuffix(name, match[0]), llm.Effort(match[1])
			}
			if name == "" || strings.HasPrefix(name, "@") || cloudModel.MatchString(name) {
				passed = append(passed, name)
				continue
			}
			node := *item.Node
			node.Value, item.Node = name, &node
			d.Effort = cmp.Or(d.Effort, effort)
			d.Model, err = config.ParseModelName(item)
			return err
		}
	}
	if len(passed) > 0 {
		d.notef("The model %.200s is not one of Ollama's, so this agent uses the lead's.", strings.Join(passed, " or "))
	}
	return nil
}
