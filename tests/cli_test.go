//go:build unix

package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryListingTakesJSONWithOrWithoutTheWordList(t *testing.T) {
	u := newUser(t)
	for _, listing := range []string{"agents", "agents plugins", "agents skills", "chats", "hosts", "jobs", "memory", "models", "workflows"} {
		bare, named := u.run(strings.Fields(listing+" --json")...), u.run(strings.Fields(listing+" list --json")...)
		require.Zero(t, bare.code, bare.stderr)
		assert.NotNil(t, decode[[]any](t, bare.stdout), listing)
		assert.Equal(t, named.stdout, bare.stdout, listing)
	}
}

func TestAnEmptyListingSaysSoAndPrintsNoTable(t *testing.T) {
	u := newUser(t)
	for _, listing := range []string{"agents plugins", "agents skills", "chats", "chats search tax", "jobs", "memory", "memory search tax"} {
		listed := u.run(strings.Fields(listing)...)
		assert.Equal(t, outcome{stderr: listed.stderr}, listed, listing)
		assert.Regexp(t, `\b[Nn]o\b`, listed.stderr, listing)
	}
}

func TestAMistakeIsNamedAndExitsAsBadUsage(t *testing.T) {
	u := newUser(t)
	for typed, said := range map[string]string{
		"chats show":                          "CHAT is missing. Use: drover chats show CHAT",
		"memory delete":                       "MEMORY is missing.",
		"chats export a b":                    `"b" is one argument too many.`,
		"usage a all":                         `"all" is one argument too many. Use: drover usage [CHAT]`,
		"jobs cancle":                         "Did you mean: drover jobs cancel",
		"workflows frobnicate":                "Its commands are list, run.",
		"workflows run code-review --input x": "Write it as name=value.",
		"workflows run code-review a --input target=b": "is given twice",
		"memory add --dir nowhere Fact":                "There is no folder at nowhere.",
		"agents show nobody":                           "There is no agent named",
		"agents plugins enable none":                   "There is no plugin",
		"audit none":                                   "There is no chat",
		"chats undo none":                              "There is no chat",
		"jobs wait none":                               "There is no job",
		"memory show none":                             "no such memory",
	} {
		refused := u.run(strings.Fields(typed)...)
		assert.Equal(t, outcome{code: 2, stderr: refused.stderr}, refused, typed)
		assert.Contains(t, refused.stderr, said)
	}
}

func TestCheckFindsABrokenWorkflowOrServerEntry(t *testing.T) {
	for path, text := range map[string]string{"workflows/w.yaml": "name: w\nstep: []\n", "mcp.json": `{"mcpServers": {"git": {"args": []}}}`} {
		u := newUser(t)
		u.write("project/.drover/"+path, text)
		checked := u.run("agents", "check")
		assert.Equal(t, 1, checked.code)
		assert.Contains(t, checked.stderr, path+", line ")
	}
}

func TestAnEmptyArgumentDoesNotStandForTheDefault(t *testing.T) {
	u := newUser(t)
	for _, typed := range []string{"chats show", "chats undo some-chat", "memory delete", "usage"} {
		refused := u.run(append(strings.Fields(typed), "")...)
		assert.Equal(t, 2, refused.code, typed)
		assert.Contains(t, refused.stderr, " is empty. Use: drover ")
	}
}
