package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
	"drover/backend/prompt"
)

func (r *rig) skill(name, description, body string) {
	r.write(".skills/"+name+"/SKILL.md", "---\ndescription: "+description+"\n---\n"+body)
}

func (r *rig) noticesOf(run int) (text string) {
	for _, item := range r.snapshot().Runs[run].Items {
		if item.Notice != nil {
			text += item.Notice.Text
		}
	}
	return text
}

func TestWithHundredsOfAgentsAndSkillsThePromptStaysSmallAndStable(t *testing.T) {
	r := newRig(t)
	wordy := strings.Repeat("Designs, builds and maintains services of many kinds. ", 6)
	for i := range 300 {
		r.write(fmt.Sprintf(".drover/agents/expert-%d.md", i), "---\ndescription: "+wordy+"\n---\nHelp.")
		r.skill(fmt.Sprint("method-", i), wordy, "Do it.")
	}
	r.write(".drover/agents/zymurgist.md", "---\ndescription: Adjusts beer recipes and fermentation schedules.\n---\nBrew.")
	r.skill("yeast", "Choose yeast for a beer recipe.", "Prefer dry yeast.")
	r.ollama.Queue(saying("Hello."), delegating("zymurgist", "Adjust it."), saying("Adjusted."), saying("Done."))

	r.ask("hello")
	r.agent("aardvark", "")
	r.ask("How should the fermentation of this beer recipe go, and with which yeast?")

	first, second := r.request(0), r.request(1)
	assert.Less(t, prompt.Tokens(string(first.Body)), 1300)
	assert.Equal(t, first.System(), second.System())
	assert.NotContains(t, first.System(), "zymurgist")
	assert.Contains(t, second.Last().Content, "- zymurgist: Adjusts beer")
	assert.Contains(t, second.Last().Content, "- yeast: Choose")
	assert.NotContains(t, second.Last().Content, "expert")
	assert.Equal(t, []string{"zymurgist"}, r.agents())
}

func TestASkillIsListedBrieflyAndLoadedOnDemand(t *testing.T) {
	r := newRig(t)
	r.skill("notes", "Write release notes.", "Group by kind.")
	r.ollama.Queue(calling("skill", `{"name":"notes"}`), saying("Grouped."))

	r.ask("@general-purpose say what is new")

	assert.Contains(t, r.request(0).System(), "- notes: Write release notes.")
	assert.False(t, r.request(0).Mentions("Group by kind."))
	assert.True(t, r.request(1).Mentions("Group by kind."))
}

func TestAutoloadedSkillsComeFirstAndGrantNoOther(t *testing.T) {
	r := newRig(t)
	r.skill("notes", "Write release notes.", "Group by kind.")
	r.skill("other", "Something else.", "Not for you.")
	r.agent("writer", "tools: read\nautoload-skills: notes, missing")
	r.ollama.Queue(calling("skill", `{"name":"other"}`), saying("Done."))

	r.ask("@writer describe shop/tax.py")

	assert.Equal(t, []string{"skill notes: ok", "read shop/tax.py: ok", "skill other: failed"}, r.calls(1))
	assert.True(t, r.request(0).Mentions("Group by kind."))
	assert.Contains(t, r.noticesOf(1), "missing is not installed")
}

func TestAGuidedModelGetsTheSkillThatMatches(t *testing.T) {
	r := newRig(t, small)
	r.skill("release-notes", "Word the notes of a release.", "Group by kind.")
	r.skill("code-style", "Format new Go code.", "Use tabs.")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })

	r.ask("@summarizer what would the notes for this release say about the code in shop/tax.py?")

	assert.Equal(t, []string{"skill release-notes: ok", "read shop/tax.py: ok"}, r.calls(1))
	require.Len(t, r.ollama.Requests(), 1)
	assert.True(t, r.request(0).Mentions("Group by kind."))
}

func TestAFallbackIsVisibleAndNeverLeavesTheMachineUnasked(t *testing.T) {
	lead, spare := ollamatest.Model{Name: "lead:1", Tools: true}, ollamatest.Model{Name: "spare:1", Tools: true}
	for keys, want := range map[string][2]string{
		"model: sonnet":                         {"lead:1", "sonnet is not one of Ollama's, and no host is set up for it. So helper runs on lead:1."},
		"model: '@review'":                      {"spare:1", "gone:1 is not installed. So helper runs on spare:1."},
		"model: [gone:1, 'far:cloud', spare:1]": {"spare:1", "gone:1 is not installed."},
		"model: [gone:1, inherit]":              {"lead:1", "gone:1 is not installed."},
	} {
		r := newRig(t, lead, spare, ollamatest.Model{Name: "far:cloud", Tools: true, Cloud: true})
		r.settings("model: {name: 'lead:1'}\nmodel_roles: {review: 'gone:1, spare:1'}")
		r.agent("helper", keys)
		r.ollama.Queue(saying("Done."))

		r.ask("@helper say hello")

		assert.Equal(t, want[0], r.lastRequest().Model, keys)
		assert.Contains(t, r.noticesOf(1), want[1], keys)
	}
}

func TestATasksModelCannotSendWorkOffTheMachine(t *testing.T) {
	for asked, used := range map[string]string{"spare:1": "spare:1", "far:cloud": "lead:1", "invented": "lead:1"} {
		r := newRig(t, ollamatest.Model{Name: "lead:1", Tools: true}, ollamatest.Model{Name: "spare:1", Tools: true}, ollamatest.Model{Name: "far:cloud", Cloud: true})
		r.settings("model: {name: 'lead:1'}")
		r.ollama.Queue(calling("task", `{"subagent_type":"general-purpose","prompt":"Say hello.","model":"`+asked+`"}`), saying("Hello."), saying("Done."))

		r.ask("hello")

		assert.Equal(t, used, r.request(1).Model)
		assert.Equal(t, asked != used, strings.Contains(r.noticesOf(1), asked))
	}
}

func TestNestingStopsAtDepthTwoAndNeverReachesTheAgentItself(t *testing.T) {
	r := newRig(t)
	r.agent("outer", "tools: []\nspawns: '*'")
	r.agent("inner", "tools: []\nspawns: '*'")
	r.ollama.Queue(delegating("outer", "Again."), delegating("inner", "Go on."), delegating("explorer", "Deeper."), saying("Inner."), saying("Outer."))

	r.ask("@outer say hello")

	assert.Equal(t, []string{"outer", "inner"}, r.agents())
	assert.Contains(t, r.request(0).System(), "- inner: Helps.")
	assert.Empty(t, r.request(2).ToolNames())
}

func TestProxyAIsTitlesAndLimitsAreHonoured(t *testing.T) {
	r := newRig(t)
	r.write(".proxyai/settings.json", `{"ignore": ["tax.py"], "permissions": {"deny": ["Bash(rm *)", "Write"]},
		"subagents": [{"id": 9, "title": "Tax Auditor (EU)", "objective": "Audit.", "tools": ["read", "bash", "write"]}]}`)
	r.ollama.Queue(together(calling("read", `{"path":"shop/tax.py"}`), calling("bash", `{"command":"ls && rm shop/cart.py"}`)), saying("Refused."))

	r.ask("@Tax Auditor (EU) have a look")

	assert.Equal(t, []string{"tax-auditor-eu"}, r.agents())
	assert.Equal(t, []string{"read", "bash"}, r.request(0).ToolNames())
	assert.False(t, r.lastRequest().Mentions("VAT_RATE"))
	assert.True(t, r.lastRequest().Mentions("rm *"))
	assert.NotEmpty(t, r.read("shop/cart.py"))
}
