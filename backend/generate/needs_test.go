package generate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/agent"
)

var looking = []string{"read", "glob", "grep"}

func TestToolsFollowFromThePartsOfAJob(t *testing.T) {
	editing := slices.Concat(looking, []string{"edit"})
	for name, c := range map[string]struct {
		words string
		parts []part
		want  []string
	}{
		"a reply needs none":         {"", []part{{"tell jokes", "talk"}}, []string{}},
		"a command needs no files":   {"", []part{{"run make", "run"}, {"change nothing", "no edit"}}, []string{"bash"}},
		"the web":                    {"", []part{{"search", "web"}}, webTools},
		"an edit needs a look":       {"", []part{{"fix it", "edit"}}, editing},
		"a new file":                 {"", []part{{"save notes", "create"}}, slices.Concat(looking, writeTools)},
		"a ban implies files":        {"", []part{{"judge it", "talk"}, {"hands off", "no edit"}}, looking},
		"a ban wins in either order": {"", []part{{"no shell", "no run"}, {"build", "run"}, {"fix", "create"}, {"look only", "no edit"}}, looking},
		"a mislabelled ban":          {"Prüfe nur", []part{{"check it without changing anything", "edit"}}, looking},
		"a ban that the model lost":  {"Find bugs. Don’t modify any files.", []part{{"fix bugs", "edit"}}, looking},
		"a ban on some changes":      {"Fix it without changing behaviour, never edit files.go, do not touch anything else.", []part{{"fix it", "edit"}}, editing},
	} {
		assert.Equal(t, c.want, Draft{}.equip(c.words, c.parts, nil).ToolNames(), name)
	}
}

func TestASmallModelsLabelsAreHeldAgainstItsEnglish(t *testing.T) {
	for p, want := range map[part]string{
		{"describe how the editor renames documents", "edit"}: "read glob grep -edit",
		{"write poems for children", "create"}:                "-edit -write",
		{"recommend the best one", "edit"}:                    "read glob grep -edit",
		{"improves the wording", "edit"}:                      "read glob grep edit",
		{"go on until it passes", "no run"}:                   "",
		{"use no shell", "no run"}:                            "-bash",
		{"quiz me on verbs", "run"}:                           "-bash",
		{"run the linter and fix the errors", "edit"}:         "read glob grep edit bash",
		{"generate a Dockerfile", "create"}:                   "read glob grep edit write",
		{"find typos and fix them", "edit"}:                   "read glob grep edit",
		{"keep the README current", "edit"}:                   "read glob grep edit",
		{"check pom.xml for newer releases", "web"}:           "read glob grep web_search fetch_url",
		{"correct the text that I send", "edit"}:              "-edit",
		{"correct the file that I send", "edit"}:              "read glob grep edit",
		{"rewrite my sentence", "talk"}:                       "",
	} {
		checked, doubted := doubt([]part{p})
		draft := Draft{}.equip("", checked, doubted)
		got := draft.ToolNames()
		for _, withheld := range draft.Withheld {
			got = append(got, "-"+withheld.Tool)
		}
		assert.Equal(t, want, strings.Join(got, " "), p.Part)
	}
}

func TestAnyWishesLeaveEachToolWithAReasonAndNoBannedOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var draft Draft
	for range 500 {
		var parts []part
		var granted, banned []string
		for range 1 + random.IntN(3) {
			n := needs[random.IntN(len(needs))]
			parts, granted, banned = append(parts, part{"this", n.label}), append(granted, n.grants...), append(banned, n.bans...)
		}
		before := draft.ToolNames()
		draft = draft.equip("", parts, []part{{"that", "create"}})
		for _, tool := range agent.Catalogue {
			if wanted := slices.Contains(granted, tool.Name) || slices.Contains(before, tool.Name); !slices.Contains(looking, tool.Name) {
				assert.Equal(t, wanted && !slices.Contains(banned, tool.Name), slices.Contains(draft.ToolNames(), tool.Name), "%s after %v", tool.Name, parts)
			}
		}
		assert.Subset(t, draft.ToolNames(), slices.DeleteFunc(granted, func(tool string) bool { return slices.Contains(banned, tool) }))
		for _, withheld := range draft.Withheld {
			assert.NotContains(t, draft.ToolNames(), withheld.Tool)
		}
		for _, listed := range slices.Concat(draft.Tools, draft.Withheld) {
			assert.NotEmpty(t, listed.Reason)
		}
	}
}
