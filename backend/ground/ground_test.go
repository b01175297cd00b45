package ground

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/workspace"
)

func filler(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "var padding%d = compute(%d)\n", i, i)
	}
	return text.String()
}

func project(t *testing.T) *workspace.Workspace {
	t.Helper()
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"README.md":            "# Ferry\nBooks crossings.\n",
		"fare/fare.go":         filler(200) + "\n// surcharge is added at night.\nfunc surcharge(hour int) int {\n\tif hour > 22 {\n\t\treturn 3\n\t}\n\treturn 0\n}\n\n" + filler(200),
		"fare/fare_test.go":    "func TestIt() { surcharge(23) } // the surcharge at night\n",
		"deck/deck.go":         "const MaxCars = 40\n",
		"deck/load.go":         filler(100) + "var free = MaxCars - parked\n" + filler(100),
		"deck/kinds.yaml":      "car: 1\n",
		".omp/agents/night.md": "Work out the night surcharge.\n",
		".env":                 "MaxCars=secret\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	folder, err := workspace.Open(dir)
	require.NoError(t, err)
	return folder
}

func lookups(t *testing.T, task Task) []string {
	t.Helper()
	task.FileTokens, task.SearchTokens = 500, 400
	if task.Tools == nil {
		task.Tools = []string{"read", "ls", "grep", "bash"}
	}
	calls, err := Lookups(t.Context(), project(t), task)
	require.NoError(t, err)
	var shown []string
	for _, call := range calls {
		shown = append(shown, call.Name+" "+string(call.Args))
	}
	return shown
}

func TestATaskGetsTheLookupsItNeeds(t *testing.T) {
	const function = `read {"limit":7,"offset":202,"path":"fare/fare.go"}`
	for text, want := range map[string][]string{
		"Explain deck.go":                         {`read {"path":"deck/deck.go"}`},
		"What is the surcharge in fare/fare.go?":  {function},
		"What is the night surcharge?":            {function},
		"Review fare/fare.go":                     {`read {"path":"fare/fare.go"}`},
		"Explain fare/fare.go:100":                {`read {"limit":31,"offset":85,"path":"fare/fare.go"}`},
		"What is MaxCars?":                        {`grep {"pattern":"MaxCars"}`, `read {"limit":1,"offset":1,"path":"deck/deck.go"}`},
		"What does deck/ramp.go do?":              {`read {"path":"deck/ramp.go"}`},
		"Create deck/ramp.go":                     nil,
		"Review my uncommitted changes":           {`bash {"command":"git status --short \u0026\u0026 git diff HEAD"}`},
		"Analyze git diff HEAD~2; rm x":           {`bash {"command":"git diff HEAD~2"}`},
		"Review the last commit":                  {`bash {"command":"git show HEAD"}`},
		"Does Node.js have os.path and/or async?": nil,
	} {
		assert.Equal(t, want, lookups(t, Task{Text: text}), text)
	}
}

func TestATaskThatRefersBackIsGroundedOnWhatCameBefore(t *testing.T) {
	assert.Equal(t, []string{`read {"path":"deck/deck.go"}`}, lookups(t, Task{Text: "Double it", Background: "The limit is in deck/deck.go:1."}))
}

func TestWithNothingFoundASubagentLooksAround(t *testing.T) {
	assert.Equal(t, []string{`ls {"path":"."}`, `read {"limit":28,"path":"README.md"}`}, lookups(t, Task{Text: "What does this project do?", Orient: true}))
}

func TestAnAgentThatMayNotSearchGetsNoSearchResults(t *testing.T) {
	assert.Empty(t, lookups(t, Task{Text: "What is MaxCars?", Tools: []string{"read"}}))
}

func TestAQuestionAboutTheWorldDoesNotConcernTheProject(t *testing.T) {
	folder := project(t)
	for text, want := range map[string]bool{
		"What is MaxCars?":                  true,
		"Is there a surcharge at night?":    true,
		"What does this project do?":        true,
		"What is a carpet?":                 false,
		"Why is the sky dark at night?":     false,
		"How do I reverse a list in Python": false,
	} {
		concerns, err := Concerns(t.Context(), folder, text)
		require.NoError(t, err)
		assert.Equal(t, want, concerns, text)
	}
}

func TestAChangeIsFocusedOnWhatItNames(t *testing.T) {
	lines := strings.Split("LIMIT = 3\n\ndef half_of(n):\n    return n * 2\n\nprint(half_of(LIMIT))  # fnial", "\n")
	assert.Equal(t, []int{0}, Focus(lines, "Set LIMIT to 4 in a.py"))
	assert.Equal(t, []int{2, 3}, Focus(lines, "Fix half_of"))
	assert.Equal(t, []int{5}, Focus(lines, "Correct 'fnial'"))
	assert.Empty(t, Focus(lines, "Fix the zebra"))
}

func TestTheLanguageServerGetsWhatASearchAnswersBadly(t *testing.T) {
	all := []string{"read", "grep", "lsp"}
	assert.Equal(t, []string{`lsp {"action":"references","symbol":"surcharge"}`}, lookups(t, Task{Text: "Who calls surcharge()?", Tools: all}))
	assert.Contains(t, lookups(t, Task{Text: "Any type errors in deck.go?", Tools: all}), `lsp {"action":"diagnostics","path":"deck/deck.go"}`)
	assert.Equal(t, lookups(t, Task{Text: "Where is MaxCars defined?"}), lookups(t, Task{Text: "Where is MaxCars defined?", Tools: all}))
	assert.Equal(t, []string{`lsp {"action":"definition","symbol":"MaxCars"}`}, lookups(t, Task{Text: "Where is MaxCars defined?", Tools: []string{"lsp"}}))
}
