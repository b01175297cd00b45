package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

const namedChoices = 20

// offer is what a session can be set to. Older programs list modes and models apart from their other options, and the
// SDK has no type for those models.
type offer struct {
	SessionID     sdk.SessionId
	ConfigOptions []sdk.SessionConfigOption
	Modes         *sdk.SessionModeState
	Models        *struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID string }
	}
}

// setting is one thing in an offer. A request to method sets it, with the value in field.
type setting struct {
	id, category, current string
	choices               []string
	method, field         string
}

// categories gives the protocol's word for an option whose id differs between programs.
var categories = map[string]string{"reasoning_effort": string(sdk.SessionConfigOptionCategoryThoughtLevel)}

func (o offer) settings() (settings []setting) {
	for _, option := range o.ConfigOptions {
		if option.Select != nil {
			settings = append(settings, settingOf(option.Select))
		}
	}
	if o.Modes != nil {
		modes := setting{id: "mode", method: sdk.AgentMethodSessionSetMode, field: "modeId"}
		for _, mode := range o.Modes.AvailableModes {
			modes.choices = append(modes.choices, string(mode.Id))
		}
		settings = append(settings, modes)
	}
	if o.Models != nil {
		models := setting{id: "model", current: o.Models.CurrentModelID, method: "session/set_model", field: "modelId"}
		for _, model := range o.Models.AvailableModels {
			models.choices = append(models.choices, model.ModelID)
		}
		settings = append(settings, models)
	}
	return settings
}

func settingOf(option *sdk.SessionConfigOptionSelect) setting {
	s := setting{id: string(option.Id), current: string(option.CurrentValue), method: sdk.AgentMethodSessionSetConfigOption, field: "value"}
	if option.Category != nil {
		s.category = string(*option.Category)
	}
	var choices []sdk.SessionConfigSelectOption
	if option.Options.Ungrouped != nil {
		choices = *option.Options.Ungrouped
	} else if option.Options.Grouped != nil {
		for _, group := range *option.Options.Grouped {
			choices = append(choices, group.Options...)
		}
	}
	for _, choice := range choices {
		s.choices = append(s.choices, string(choice.Value))
	}
	return s
}

func (o offer) find(name string) (found setting, ids []string) {
	for _, s := range slices.Backward(o.settings()) {
		if ids = append(ids, s.id); strings.EqualFold(s.id, name) || s.category == cmp.Or(categories[name], name) {
			found = s
		}
	}
	slices.Sort(ids)
	return found, slices.Compact(ids)
}

// configure sets every option or fails, since a mode or a model that was passed over could do what the user ruled out.
// They go in the order of their names, which puts a model before the efforts that depend on it.
func (s *session) configure(ctx context.Context, offered offer) error {
	model, _ := offered.find("model")
	s.model = model.current
	for _, name := range slices.Sorted(maps.Keys(s.options)) {
		wanted := strings.TrimSpace(s.options[name])
		if wanted == "" {
			continue
		}
		target, ids := offered.find(name)
		if target.id == "" {
			return needsUser("%s has no option called %.60q. Remove it from the agent. Its options are: %s.", s.name, name, listed(ids))
		}
		at := slices.IndexFunc(target.choices, func(choice string) bool { return strings.EqualFold(choice, wanted) })
		if at < 0 {
			return needsUser("%s has no %s called %.100q. Set the agent's option to one of these: %s.", s.name, name, wanted, listed(target.choices))
		}
		params := map[string]string{"sessionId": string(s.id), target.field: target.choices[at]}
		if target.method == sdk.AgentMethodSessionSetConfigOption {
			params["configId"] = target.id
		}
		reply, err := request[json.RawMessage](ctx, s, target.method, params)
		if err != nil {
			return err
		}
		if now := (offer{}); json.Unmarshal(reply, &now) == nil && now.ConfigOptions != nil {
			offered.ConfigOptions = now.ConfigOptions
		}
		if target.id == model.id {
			s.model = target.choices[at]
		}
	}
	return nil
}

func listed(names []string) string {
	if len(names) > namedChoices {
		return strings.Join(names[:namedChoices], ", ") + " and more"
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
