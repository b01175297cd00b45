package route

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/agent"
	"drover/backend/config"
)

var (
	looks    = []string{"read", "grep"}
	registry = agent.Registry{Agents: []agent.Definition{
		{Name: "db-analyst", Description: "Checks SQL queries and migrations.", Tools: looks},
		{Name: "explorer", Description: "Find where something is.", Tools: looks, BuiltIn: true},
		{Name: "code-reviewer", Description: "Review code for bugs.", Tools: looks, BuiltIn: true},
		{Name: "implementer", Description: "Change the code to fix a bug.", Tools: []string{"read", "edit", "bash"}, BuiltIn: true},
	}}
)

func TestARequestIsSplitAmongTheAgentsItNames(t *testing.T) {
	for text, want := range map[string][]Part{
		"Use the explorer subagent to find the cache":        {{Agent: "explorer", Text: "find the cache"}},
		"please ask Explorer where the cache is":             {{Agent: "explorer", Text: "where the cache is"}},
		"Have the code reviewer agent look at a.go":          {{Agent: "code-reviewer", Text: "look at a.go"}},
		"@DB Analyst check a.sql":                            {{Agent: "db-analyst", Text: "check a.sql"}},
		"Ask the DB Analyst to check a.sql":                  {{Agent: "db-analyst", Text: "check a.sql"}},
		"Check a.sql using the db-analyst subagent.":         {{Agent: "db-analyst", Text: "Check a.sql"}},
		"Where is A? Use the explorer subagent.":             {{Agent: "explorer", Text: "Where is A?"}},
		"Use the explorer subagent. Where is A?":             {{Agent: "explorer", Text: "Where is A?"}},
		"Fix A. Use the implementer agent":                   {{Agent: "implementer", Text: "Fix A."}},
		"Login is slow. Use explorer to find out why.":       {{Agent: "explorer", Text: "Login is slow.\nfind out why."}},
		"Use explorer to find A, and db-analyst to vet B":    {{Agent: "explorer", Text: "find A"}, {Agent: "db-analyst", Text: "vet B"}},
		"Use explorer to find A and have implementer fix it": {{Agent: "explorer", Text: "find A"}, {Agent: "implementer", Text: "fix it", Follows: true}},
		"Use explorer to find A, then rename it":             {{Agent: "explorer", Text: "find A"}, {Text: "rename it", Follows: true}},
		"Use implementer to fix A, then run the tests":       {{Agent: "implementer", Text: "fix A, then run the tests"}},
		"Fix A, then have code-reviewer check the diff":      {{Text: "Fix A"}, {Agent: "code-reviewer", Text: "check the diff", Follows: true}},
	} {
		parts, err := Named(text, registry)
		require.NoError(t, err)
		assert.Equal(t, want, parts, text)
	}
}

func TestMentioningAnAgentIsNotDelegatingToIt(t *testing.T) {
	for _, text := range []string{
		"What does the explorer subagent do?",
		"Don't use the explorer subagent to find it",
		"How do I review with the code-reviewer subagent",
		"Why does it hang with the node-exporter agent",
		"Use explorer.py to list the files",
		"Use the right subagent to find it",
		"Use the explorer class in the new view",
		"Explain this:\n```\nUse explorer to find A\n```",
	} {
		parts, err := Named(text, registry)
		require.NoError(t, err)
		assert.Equal(t, []Part{{Text: text}}, parts)
	}
}

func TestOnlyALeadingNameAddressesAnAgent(t *testing.T) {
	for text, want := range map[string]string{"@explorer, find it": "explorer", "@src/a find": "", "mail @explorer": ""} {
		name, _ := Addressed(text)
		assert.Equal(t, want, name, text)
	}
}

func TestADescriptionSettlesTheChoiceOnlyWhenItClearlyMatches(t *testing.T) {
	for text, want := range map[string]string{
		"Is this SQL migration safe?":     "db-analyst",
		"Review main.go":                  "code-reviewer",
		"Review main.go and fix the bugs": "implementer",
		"What is the port?":               "",
	} {
		chosen, _ := Clear(Able(text, registry.Agents))
		assert.Equal(t, want, chosen.Name, text)
	}
}

func TestTheAgentsForResearchNeverDrawWorkOnCode(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	builtIn := agent.Load(t.TempDir(), "", config.Defaults()).Agents
	for _, text := range []string{"Research how the cache works", "Verify the claims in the report", "Synthesize the sources"} {
		for _, fit := range Able(text, builtIn) {
			assert.Contains(t, fit.Agent.Tools, "read", text)
		}
	}
	fits := Able("Search the web for the latest Go release", builtIn)
	require.Len(t, fits, 1)
	assert.Equal(t, "researcher", fits[0].Agent.Name)
}

func TestOneCommonWordIsNoMatch(t *testing.T) {
	entries := []Entry{{"code-style", "Format new Go code."}, {"release-notes", "Word the notes of a release."}, {"pdf", "Fill in forms."}}
	for text, want := range map[string][]string{
		"Explain the code":                       nil,
		"Draft notes for the release":            {"release-notes"},
		"Use the pdf skill on the release notes": {"release-notes", "pdf"},
	} {
		var names []string
		for _, match := range Best(text, entries, 3) {
			names = append(names, entries[match.Index].Name)
		}
		assert.Equal(t, want, names, text)
	}
}
