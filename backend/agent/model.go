package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"drover/backend/config"
	"drover/backend/config/document"
	"drover/backend/llm"
)

// Model is a model on a host. With no name it is the parent's.
type Model struct {
	// Host is a provider that the settings know, or empty for the default Ollama.
	Host, Name string
	Effort     llm.Effort // empty inherits
}

func (m Model) String() string { return strings.TrimPrefix(m.Host+"/"+m.Name, "/") }

// Choice is the models to try, in order. With none, the parent's is used.
type Choice struct {
	Models []Model
	// Passed has a sentence for each model or role that was written ahead of those and cannot be used.
	Passed []string
	// ByProject is set if a role in the project's own files picked one of them.
	ByProject bool
	// UnknownHost is set if one that was passed over is on a host that may have been meant to be local.
	UnknownHost bool
}

// First is the model that is tried first.
func (c Choice) First() Model {
	if len(c.Models) == 0 {
		return Model{}
	}
	return c.Models[0]
}

const (
	switchedOn  = "on"
	switchedOff = "off"
	maxSelector = 400
)

var (
	// cloudModel matches the names that other products give to hosted models. Anything with an Ollama tag is local.
	cloudModel = regexp.MustCompile(`(?i)\s|^(?:(?:anthropic|openai[\w-]*|google[\w-]*|github-copilot|openrouter|opencode|xai|groq)/[^:]*|` +
		`(?:sonnet|opus|haiku|fable)(?:plan|\[\w+]|-[\d.-]+)?|(?:claude|gemini|grok|gpt-\d)[^:]*|o\d(?:-\w+)?|auto|fast)$`)
	thinkingSuffix = regexp.MustCompile(`:(inherit|off|minimal|low|medium|high|xhigh|max|auto)$`)
	inheriting     = []string{"inherit", "default", "@default", "*"}
)

// selectors reads models and roles, as a list or with commas between them.
func selectors(f document.Field) ([]string, error) {
	names, err := commaList(f)
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return len(name) > maxSelector }) {
		return nil, f.Expected(`a model such as qwen3:8b, a role such as "@review", or a list of them`)
	}
	return names, nil
}

// switchedModel reads on, off, or models and roles.
func switchedModel(f document.Field) (string, error) {
	switch on, err := f.Bool(); {
	case err == nil && on:
		return switchedOn, nil
	case err == nil:
		return switchedOff, nil
	}
	names, err := selectors(f)
	return strings.Join(names, ", "), err
}

func optionalModel(f document.Field) (string, error) {
	written, err := switchedModel(f)
	if written == switchedOff {
		written = ""
	}
	return written, err
}

func effortOf(f document.Field) (llm.Effort, error) {
	if word := document.Fold(f.Node.Value); word == "inherit" || word == "auto" {
		return "", nil
	}
	return config.ParseEffort(f)
}

func splitSelectors(text string) []string {
	names, _ := commaList(document.Text("", 0, text)) // too long a list selects nothing
	return names
}

// Choose resolves models and roles, with commas between them, to what this machine is set up for.
func (r Registry) Choose(written string) Choice { return r.choose(splitSelectors(written), "") }

func (r Registry) choose(written []string, provider string) Choice {
	c := chooser{Registry: &r}
	for _, selector := range written {
		c.add(selector, provider, "")
	}
	return c.choice
}

type chooser struct {
	*Registry
	choice Choice
	// expanded holds the roles that were followed, so that one which names itself comes to an end.
	expanded []string
}

func (c *chooser) pass(format string, args ...any) {
	if len(c.choice.Models) == 0 {
		c.choice.Passed = append(c.choice.Passed, fmt.Sprintf(format, args...))
	}
}

func (c *chooser) add(selector, provider string, effort llm.Effort) {
	selector = strings.TrimPrefix(selector, "ollama/")
	if role, isRole := strings.CutPrefix(selector, "pi/"); isRole { // omp's other spelling of @
		selector = "@" + role
	}
	// In "qwen3:8b:high" the last part is a thinking level, while in "mine:high" it is the tag.
	if match := thinkingSuffix.FindStringSubmatch(selector); match != nil {
		base := strings.TrimSuffix(selector, match[0])
		if host, _ := c.settings.SplitModel(base); strings.ContainsAny(base, ":@") || host != "" || cloudModel.MatchString(base) {
			level, _ := effortOf(document.Text("", 0, match[1])) // the pattern admits only levels
			selector, effort = base, cmp.Or(effort, level)
		}
	}
	switch {
	case slices.Contains(inheriting, strings.ToLower(selector)):
		c.choice.Models = append(c.choice.Models, Model{Effort: effort})
	case strings.HasPrefix(selector, "@"):
		c.addRole(selector, effort)
	default:
		c.addModel(selector, provider, effort)
	}
}

func (c *chooser) addRole(selector string, effort llm.Effort) {
	role, isMapped := c.role(selector[1:])
	if !isMapped || slices.Contains(c.expanded, role.Name) {
		c.pass("The role %s has no model.", selector)
		return
	}
	c.expanded, c.choice.ByProject = append(c.expanded, role.Name), c.choice.ByProject || role.inProject
	for _, mapped := range splitSelectors(role.Model) {
		c.add(mapped, "", effort)
	}
}

func (c *chooser) addModel(selector, provider string, effort llm.Effort) {
	model := Model{Host: provider, Name: selector, Effort: effort}
	if provider == "" {
		model.Host, model.Name = c.settings.SplitModel(selector)
	}
	host, isKnown := c.settings.HostFor(model.Host)
	if !isKnown || model.Host == "" && cloudModel.MatchString(model.Name) {
		place, _ := c.settings.FindHost(model.Host)
		c.choice.UnknownHost = c.choice.UnknownHost || !isKnown && !place.Provider.Cloud
		c.pass("The model %.200s is not one of Ollama's, and no host is set up for it.", model)
		return
	}
	model.Host = host
	c.choice.Models = append(c.choice.Models, model)
}

func (d Definition) prewalk() string {
	return switched(cmp.Or(d.Override.Prewalk, d.Written.Prewalk), "@smol")
}

func (d Definition) advisor() string {
	return switched(cmp.Or(d.Override.Advisor, d.Written.Advisor), "@advisor")
}

func switched(written, usual string) string {
	switch written {
	case switchedOff:
		return ""
	case switchedOn:
		return usual
	default:
		return written
	}
}

// helper resolves a prewalk or an advisor. It is nil if that is off or has no model.
func (r Registry) helper(d *Definition, key, written string) *Choice {
	if written == "" {
		return nil
	}
	choice := r.Choose(written)
	if len(choice.Models) == 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("%s So the %s is off.", strings.Join(choice.Passed, " "), key))
		return nil
	}
	d.InProject = d.InProject || choice.ByProject
	return &choice
}

// resolveModels applies roles and overrides.
func (r Registry) resolveModels(d *Definition, choose func(written []string, provider string) Choice) {
	if d.Override.Model != "" {
		d.Models = choose(splitSelectors(d.Override.Model), "")
	} else if len(d.Written.Model) > 0 {
		d.Models = choose(d.Written.Model, d.Written.Provider)
	}
	if len(d.Models.Passed) > 0 {
		d.Notes = append(d.Notes, strings.Join(d.Models.Passed, " ")+" So this agent uses "+cmp.Or(d.Models.First().String(), "the lead's model")+".")
	}
	d.InProject = d.InProject || d.Models.ByProject
	d.Prewalk = r.helper(d, "prewalk", d.prewalk())
	d.Advisor = r.helper(d, "advisor", d.advisor())
}
