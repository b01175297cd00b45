// Package check puts a model through a short trial, and keeps what it found: whether the model can call tools,
// delegate and edit, by itself or guided, and how fast it is.
package check

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"drover/backend/config"
)

// Outcome is how one way of using an ability went.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Untried Outcome = "untried"
)

// Attempt is one way of using an ability.
type Attempt struct {
	Outcome Outcome `json:"outcome" enum:"passed,failed,untried"`
	Miss    string  `json:"miss,omitempty" doc:"What was asked and what the model did, if it failed."`
}

// Ability is something that Drover needs of a model.
type Ability struct {
	Name   string  `json:"name" enum:"call tools,delegate,edit"`
	Native Attempt `json:"native" doc:"With the model's own tool calls. Untried if it has none."`
	Guided Attempt `json:"guided" doc:"Choosing under a schema. Untried if its own calls passed everything."`
}

// Result is what a trial found.
type Result struct {
	At        time.Time `json:"at"`
	Abilities []Ability `json:"abilities"`
	Reads     float64   `json:"reads" doc:"Prompt tokens a second, or 0 if the server did not say."`
	Writes    float64   `json:"writes" doc:"Generated tokens a second, or 0 if the server did not say."`
}

// Reliable reports whether the model passed everything with its own calls.
func (r Result) Reliable() bool {
	return !slices.ContainsFunc(r.Abilities, func(a Ability) bool { return a.Native.Outcome != Passed })
}

// Verdict says what follows from the result under a guidance setting.
func (r Result) Verdict(guidance config.Guidance) string {
	var lacking []string
	for _, ability := range r.Abilities {
		if ability.Guided.Outcome == Failed {
			lacking = append(lacking, ability.Name)
		}
	}
	reason := "Its own tool calls are unreliable"
	switch {
	case r.Reliable() && guidance == config.GuidanceOn:
		return "It calls tools, delegates and edits by itself. Drover guides this model only because the settings say so."
	case r.Reliable():
		return "It calls tools, delegates and edits by itself, so Drover does not guide this model."
	case r.Abilities[0].Native.Outcome == Untried:
		reason = "It has no tool calls of its own"
	case guidance == config.GuidanceOff:
		return reason + ", but guidance is off in the settings. Set it to auto, and Drover guides this model."
	}
	verdict := reason + ", so Drover guides this model. "
	switch len(lacking) {
	case 0:
		return verdict + "Guided, it passed everything."
	case len(r.Abilities):
		return verdict + "Even guided it passed nothing, so choose a larger model for work on a project."
	default:
		return verdict + "Even guided, do not count on it to " + strings.Join(lacking, " or ") + "."
	}
}

// Records keeps results by model digest, which changes with a model's weights, template or parameters.
type Records struct{ folder string }

// RecordsIn returns the records of a Drover home.
func RecordsIn(home string) Records { return Records{filepath.Join(home, "checks")} }

// Find returns a model's latest result. One that cannot be read counts as none, since checking again replaces it.
func (r Records) Find(digest string) (result Result, checked bool) {
	content, err := os.ReadFile(r.path(digest))
	if err != nil || json.Unmarshal(content, &result) != nil || len(result.Abilities) == 0 {
		return Result{}, false
	}
	return result, true
}

// CallsTools reports whether a model has been checked, and if so whether it can do without guidance.
func (r Records) CallsTools(digest string) (reliably, checked bool) {
	result, checked := r.Find(digest)
	return checked && result.Reliable(), checked
}

func (r Records) save(digest string, result Result) error {
	content, err := json.MarshalIndent(result, "", "  ")
	if err == nil {
		err = os.MkdirAll(r.folder, 0o700)
	}
	if err == nil {
		err = os.WriteFile(r.path(digest), content, 0o600)
	}
	if err != nil {
		return fmt.Errorf("The result could not be saved (%w). Make that folder writable, and check again.", err)
	}
	return nil
}

func (r Records) path(digest string) string {
	return filepath.Join(r.folder, url.QueryEscape(digest)+".json")
}
