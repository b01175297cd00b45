package route

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func spreadOf(t *testing.T, text string) (tasks []string) {
	t.Helper()
	parts, err := Named(text, registry)
	require.NoError(t, err)
	for _, part := range Spread(parts) {
		tasks = append(tasks, part.Agent+">"+part.Text)
	}
	return tasks
}

func TestEachFileOfAListGetsASubagentWhenThatIsAsked(t *testing.T) {
	for text, want := range map[string][]string{
		"Summarize a.go, b.go, and docs/c.md with a subagent per file.":           {">Summarize a.go", ">Summarize b.go", ">Summarize docs/c.md"},
		"Check `a.go` and @b.go against spec.md (one agent each)":                 {">Check `a.go` against spec.md", ">Check @b.go against spec.md"},
		"Add a header to each of a.go and b.go, each in its own sub-agent":        {">Add a header to a.go", ">Add a header to b.go"},
		"Explain api/ and web/ in parallel":                                       {">Explain api/", ">Explain web/"},
		"Use db-analyst to vet 1.sql and 2.sql separately":                        {"db-analyst>vet 1.sql", "db-analyst>vet 2.sql"},
		"Ask explorer and the db-analyst to read a.sql":                           {"explorer>read a.sql", "db-analyst>read a.sql"},
		"Have explorer, db-analyst and code-reviewer each look at a.sql":          {"explorer>look at a.sql", "db-analyst>look at a.sql", "code-reviewer>look at a.sql"},
		"Use both explorer and db-analyst agents to vet a.go and b.go separately": {"explorer>vet a.go", "explorer>vet b.go", "db-analyst>vet a.go", "db-analyst>vet b.go"},
	} {
		assert.Equal(t, want, spreadOf(t, text), text)
	}
}

func TestAListIsOneTaskOtherwise(t *testing.T) {
	for _, text := range []string{
		"Review a.go, b.go and c.go",
		"Explain how to run a.sh and b.sh in parallel",
		"Make a.go and b.go load in parallel",
		"Run a.sh and b.sh in parallel",
		"Compare a.go and b.go with c.go and d.go, one subagent each",
		"Review a.go and b.go, one subagent each, then fix the worst",
		"Review a.go, b.go and the login page, one subagent each",
		"Review the login page, a.go and b.go, one subagent each",
		"Review versions 1.2 and 1.3, one subagent each",
		"Fix every file in src except a.go and b.go, one subagent per file",
		"Review a.go and b.go without separate agents",
		"Use grep and sed to list the files",
	} {
		assert.Equal(t, []string{">" + text}, spreadOf(t, text))
	}
}
