package agentfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/agent"
	"drover/backend/agentfile"
	"drover/backend/config"
)

func TestInstructionsThatTheToolsCannotFollowAreNoted(t *testing.T) {
	mismatches := func(tools, instructions string) []string {
		d, flaws := agent.Registry{}.Parse("", "---\nname: a\ndescription: Helps.\ntools: "+tools+"\n---\n"+instructions)
		require.Empty(t, flaws)
		return agentfile.Mismatches(d)
	}
	for instructions, count := range map[string]int{
		"Look around, then write your findings to report.md.": 1, "1. Edit the files.\n2. Run the tests.": 2, "- Run `git diff`": 1,
		"Never edit files. Do not run commands.": 0, "Write a short report.": 0, "Say how to run the tests.": 0,
	} {
		assert.Len(t, mismatches("read", instructions), count, instructions)
		assert.Empty(t, mismatches("read, write, bash", instructions), instructions)
	}
	for _, builtIn := range agent.Load(newPlace(t).home, "", config.Defaults()).All() {
		assert.Empty(t, agentfile.Mismatches(builtIn), builtIn.Name)
	}
}
