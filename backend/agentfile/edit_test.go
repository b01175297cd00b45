package agentfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"drover/backend/agent"
	"drover/backend/agentfile"
)

func file(header string) string { return "---\nname: a\n" + header + "---\n\nWork.\n" }

func tools(names ...string) agent.Keys { return agent.Keys{Tools: new(append([]string{}, names...))} }

func TestAnEditChangesOnlyItsKey(t *testing.T) {
	for name, c := range map[string]struct {
		key           string
		values        agent.Keys
		before, after string
	}{
		"the key's spelling and the comments stay": {"max_turns", agent.Keys{MaxTurns: 9},
			"# why\nmaxTurns: 5 # enough\n\n# next\nowner:   me\n", "# why\nmaxTurns: 9 # enough\n\n# next\nowner:   me\n"},
		"so does a synonym":             {"thinking_level", agent.Keys{ThinkingLevel: "low"}, "effort: high\n", "effort: low\n"},
		"a new key goes last":           {"color", agent.Keys{Color: "red"}, "x: 1\n", "x: 1\ncolor: red\n"},
		"no value removes the key":      {"model", agent.Keys{}, "model:\n  - a\n  - b\n\n# c\nx: 1\n", "\n# c\nx: 1\n"},
		"so it does with a wrong value": {"max_turns", agent.Keys{}, "max_turns: many\n", ""},
		"what means the same is not written again": {"description", agent.Keys{Description: "One two."},
			"description: >\n  One\n  two.\n", "description: >\n  One\n  two.\n"},
		"a block of text goes whole": {"description", agent.Keys{Description: "New: #1"},
			"description: |\n  Old\n\n  # not a comment\n# a comment\nx: 1\n", "description: 'New: #1'\n# a comment\nx: 1\n"},
		"an emoji stays legible": {"description", agent.Keys{Description: "Go 🚀"}, "description: Go\n", "description: \"Go 🚀\"\n"},
		"invalid YAML elsewhere stays": {"color", agent.Keys{Color: "red"},
			"description: Use when: asked\ncolor: blue\n", "description: Use when: asked\ncolor: red\n"},
		"tools keep other programs' names and their commas": {"tools", tools("read", "edit"),
			"tools: Read, Grep, TodoWrite, Bash(git diff:*)\n", "tools: Read, TodoWrite, Bash(git diff:*), edit\n"},
		"a name for several tools goes when one of them does": {"tools", tools("ls", "grep"), "tools: [search]\n", "tools: [ls, grep]\n"},
		"a list keeps its form and its entries' comments": {"tools", tools("read", "ls"),
			"tools: # few\n  - read # always\n  - bash\n", "tools: # few\n  - read # always\n  - ls\n"},
		"no tools is an empty list, not the default": {"tools", tools(), "tools:\n  - read\n", "tools: []\n"},
		"a limit inside the old value outlives it": {"tools", tools("read"),
			"tools:\n  bash: false\n", "tools: [read]\ndisallowed_tools: [bash]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			edited, err := agentfile.Edit(file(c.before), c.values, []string{c.key})
			require.NoError(t, err)
			assert.Equal(t, file(c.after), edited)
		})
	}
}

func TestInstructionsReplaceTheBodyOrTheSystemPrompt(t *testing.T) {
	for before, after := range map[string]string{
		"---\nname: a\n---\n\nOld.\n\n":         "---\nname: a\n---\n\nNew.\n---\nMore.\n\n",
		"---\nname: a\n---":                     "---\nname: a\n---\nNew.\n---\nMore.\n",
		"---\nsystem_prompt: Old.\nx: 1\n---\n": "---\nx: 1\n---\nNew.\n---\nMore.\n",
	} {
		edited, err := agentfile.Edit(before, agent.Keys{Instructions: "New.\n---\nMore.\n"}, []string{"instructions"})
		require.NoError(t, err)
		assert.Equal(t, after, edited)
	}
}

func TestAnEditThatWouldDisturbTheRestIsRefused(t *testing.T) {
	for _, text := range []string{
		"No frontmatter.",
		file("description: &d Old.\nsummary: *d\n"),
		"---\n{name: a, description: Old.}\n---\nWork.",
	} {
		_, err := agentfile.Edit(text, agent.Keys{Description: "New."}, []string{"description"})
		assert.ErrorContains(t, err, "in Source", text)
	}
}

func TestAValueTooLongToReadBackNeverRemovesItsKey(t *testing.T) {
	values := tools("read")
	values.Description = strings.Repeat("long ", 20_000)
	_, err := agentfile.Edit(file("description: Short.\ntools: [read, ls]\n"), values, []string{"tools", "description"})
	assert.ErrorContains(t, err, "Shorten")
}

// blocks holds ways to write each key by hand.
var blocks = map[string][]string{
	"description": {"description: Helps.\n", "Description: >-\n  Helps\n  a lot.\n", "description:   'It''s here'  # note\n", "description: |\n  Ünï 🚀\n  # text\n"},
	"tools":       {"", "tools: Read, Grep\n", "allowed-tools:\n- read\n# why\n- grep\n", "tools: [read,\n  grep]\n"},
	"max_turns":   {"", "maxTurns: 4\n", "max-turns:\n  7\n"},
	"model":       {"", "model: \"@review\"\n", "model:\n    - a:1b\n    - b:2b # spare\n"},
	"examples":    {"", "examples:\n  - One\n  - 'Two: b'\n"},
	"unknown":     {"", "owner:   {team: api}\n", "notes: |\n  keep  \n\n  this 🚀\n"},
}

func TestEditsRoundTripAndLeaveTheRestAlone(t *testing.T) {
	prose := rapid.StringMatching(`[a-zé🚀#:'"\[{&*!|>%@~-][a-z é🚀#:,'"\\\]}-]{0,30}[a-z:.]`)
	rapid.Check(t, func(t *rapid.T) {
		keys := []string{"description", "examples", "max_turns", "model", "tools", "unknown"}
		changed := rapid.SliceOfDistinct(rapid.SampledFrom(append(slices.Clone(keys[:5]), "instructions")), rapid.ID).Draw(t, "changed")
		text, untouched := "---\nname: a\n", []string{"---\nname: a\n"}
		for _, key := range rapid.Permutation(keys).Draw(t, "order") {
			gap := rapid.SampledFrom([]string{"", "\n", "# about " + key + "\n"}).Draw(t, "gap")
			block := rapid.SampledFrom(blocks[key]).Draw(t, key)
			text, untouched = text+gap+block, append(untouched, gap)
			if !slices.Contains(changed, key) {
				untouched = append(untouched, block)
			}
		}
		text += "---\nWork.\n"
		values := tools(rapid.SliceOfDistinct(rapid.SampledFrom([]string{"read", "grep", "bash"}), rapid.ID).Draw(t, "tools")...)
		values.Description, values.Instructions = strings.Join(strings.Fields(prose.Draw(t, "description")), " "), prose.Draw(t, "instructions")
		values.MaxTurns, values.Examples = rapid.IntRange(0, 50).Draw(t, "turns"), rapid.SliceOfN(prose, 0, 3).Draw(t, "examples")
		values.Model = rapid.SliceOfDistinct(rapid.SampledFrom([]string{"@review", "b:2b", "c"}), rapid.ID).Draw(t, "models")

		edited, err := agentfile.Edit(text, values, changed)
		require.NoError(t, err)

		rest := edited
		for _, part := range untouched {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			require.True(t, found, "%q is lost or moved in:\n%s", part, edited)
		}
		before, _ := agent.Registry{}.Parse("", text)
		after, flaws := agent.Registry{}.Parse("", edited)
		require.Empty(t, flaws, edited)
		for key, of := range map[string]func(agent.Keys) any{
			"description":  func(k agent.Keys) any { return strings.Join(strings.Fields(k.Description), " ") },
			"instructions": func(k agent.Keys) any { return k.Instructions },
			"max_turns":    func(k agent.Keys) any { return k.MaxTurns },
			"model":        func(k agent.Keys) any { return strings.Join(k.Model, "|") },
			"examples":     func(k agent.Keys) any { return strings.Fields(strings.Join(k.Examples, "|")) },
			"tools": func(k agent.Keys) any {
				if k.Tools == nil {
					return nil
				}
				return slices.Sorted(slices.Values(*k.Tools))
			},
		} {
			want := before.Written
			if slices.Contains(changed, key) {
				want = values
			}
			require.Equal(t, of(want), of(after.Written), "%s in:\n%s", key, edited)
		}
	})
}

func TestAnEditNeverChangesByAccidentWhomAnAgentMayDelegateTo(t *testing.T) {
	spawnsAfter := func(frontmatter string, values agent.Keys, key string) []string {
		edited, err := agentfile.Edit("---\nname: a\ndescription: Helps.\n"+frontmatter+"\n---\nHelp.\n", values, []string{key})
		require.NoError(t, err)
		definition, flaws := agent.Registry{}.Parse("", edited)
		require.Empty(t, flaws)
		return definition.Spawns
	}
	assert.Empty(t, spawnsAfter("tools: [read, task]\nspawns: [explorer]", agent.Keys{}, "spawns"))
	assert.Equal(t, []string{"*"}, spawnsAfter("tools: Read, Task", agent.Keys{Tools: &[]string{"read", "grep"}}, "tools"))
}
