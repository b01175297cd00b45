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
		"Use the explorer subagent to find the cache":        {{"explorer", "find the cache", false}},
		"please ask Explorer where the cache is":             {{"explorer", "where the cache is", false}},
		"Have the code reviewer agent look at a.go":          {{"code-reviewer", "look at a.go", false}},
		"@DB Analyst check a.sql":                            {{"db-analyst", "check a.sql", false}},
		"Ask the DB Analyst to check a.sql":                  {{"db-analyst", "check a.sql", false}},
		"Check a.sql using the db-analyst subagent.":         {{"db-analyst", "Check a.sql", false}},
		"Where is A? Use the explorer subagent.":             {{"explorer", "Where is A?", false}},
		"Use the explorer subagent. Where is A?":             {{"explorer", "Where is A?", false}},
		"Fix A. Use the implementer agent":                   {{"implementer", "Fix A.", false}},
		"Login is slow. Use explorer to find out why.":       {{"explorer", "Login is slow.\nfind out why.", false}},
		"Use explorer to find A, and db-analyst to vet B":    {{"explorer", "find A", false}, {"db-analyst", "vet B", false}},
		"Use explorer to find A and have implementer fix it": {{"explorer", "find A", false}, {"implementer", "fix it", true}},
		"Use explorer to find A, then rename it":             {{"explorer", "find A", false}, {"", "rename it", true}},
		"Use implementer to fix A, then run the tests":       {{"implementer", "fix A, then run the tests", false}},
		"Fix A, then have code-reviewer check the diff":      {{"", "Fix A", false}, {"code-reviewer", "check the diff", true}},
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
