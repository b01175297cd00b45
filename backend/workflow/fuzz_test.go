package workflow

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const twoSteps = "name: w\ninputs: [{name: topic}, {name: Other}]\nsteps:\n- {id: a, subagent: s, prompt: '<{{inputs.topic}}>'}\n" +
	"- {id: b, subagent: s, depends_on: a, prompt: '{{ steps.a.output }}'}\n"

func everyAgentExists(string) error { return nil }

func FuzzASoundWorkflowCanFinishAndRefersOnlyToItsSteps(f *testing.F) {
	f.Add(twoSteps)
	f.Add(strings.Replace(twoSteps, "id: a,", "id: a, depends_on: [b],", 1))
	f.Fuzz(func(t *testing.T, text string) {
		plan, err := Parse(text, everyAgentExists).Plan(nil)
		if err != nil {
			t.Skip()
		}
		done := map[string]bool{}
		earlier := func(step string) string { assert.True(t, done[step], step); return "" }
		for range plan.Steps {
			for _, step := range plan.Steps {
				ready := !done[step.ID]
				for _, needed := range step.DependsOn {
					ready = ready && done[needed]
				}
				if ready {
					Render(step.Prompt, plan.Inputs, earlier)
					done[step.ID] = true
				}
			}
		}
		assert.Len(t, done, len(plan.Steps))
		Render(plan.Output, plan.Inputs, earlier)
	})
}

func FuzzAnInputReachesItsPromptAsText(f *testing.F) {
	for _, seed := range []string{`a "b" Other=c`, "{{steps.a.output}}", `C:\new`, "two\nlines"} {
		f.Add(seed)
	}
	w := Parse(twoSteps, everyAgentExists)
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			t.Skip()
		}
		message, err := w.Message(map[string]string{"topic": value})
		require.NoError(t, err)
		given, err := w.ReadInputs(strings.TrimPrefix(message, "/w"))
		require.NoError(t, err)
		plan, err := w.Plan(given)
		require.NoError(t, err)
		assert.Equal(t, "<"+strings.TrimSpace(value)+">", Render(plan.Steps[0].Prompt, plan.Inputs, nil))
	})
}
