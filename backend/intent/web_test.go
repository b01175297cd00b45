package intent

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnAddressEndsWhereItsSentenceOrLinkGoesOn(t *testing.T) {
	assert.Equal(t,
		[]string{"https://a.test/x?y=1", "https://b.test/Go_(game)", "https://www.c.test", "http://[::1]:80/d"},
		Addresses("See https://a.test/x?y=1#top, [Go](https://b.test/Go_(game)). (Or www.c.test.) <http://[::1]:80/d> **https://a.test/x?y=1**"))
}

func TestOnlyAnAddressThatIsToBeReadIsAPage(t *testing.T) {
	for text, want := range map[string]string{
		"What does https://a.test/x say about fares?": "https://a.test/x",
		"https://a.test": "https://a.test",
		"Compare these:\r\n- https://a.test\r\n2. <https://b.test>\r\n": "https://a.test https://b.test",
		"Read https://a.test and add its fares to fares.md":             "https://a.test",
		"Change BASE_URL from https://a.test to https://b.test":         "",
		"Run curl https://a.test":                                       "",
		"Why does this fail?\n\nGET https://a.test/x: timeout":          "",
		"Explain this\n```\nhttps://a.test\n```":                        "",
	} {
		assert.Equal(t, want, strings.Join(Pages(text), " "), text)
	}
}

func TestASearchOfTheWebIsToldFromOneOfTheProject(t *testing.T) {
	for text, topic := range map[string]string{
		"Search the web for bbolt's size limits.":    "bbolt's size limits",
		"Please look up the Elbe ferry fares online": "the Elbe ferry fares",
		"Who won in 1998? Check the internet.":       "Who won in 1998",
		"Can you find ferry times on the web?":       "ferry times",
	} {
		assert.True(t, WantsSearch(text), text)
		assert.Equal(t, topic, Topic(text))
	}
	for _, text := range []string{
		"Search the web app for TODOs", "Search the web/ folder", "Where is the online flag set?", "Do not search the web.",
		`Rename "search the web" to Find`, "Where is web_search defined?", "Find where we mark a user as online",
	} {
		assert.False(t, WantsSearch(text), text)
	}
}

func TestQuestionsForALanguageServer(t *testing.T) {
	for text, want := range map[string]CodeQuestion{
		"Who calls Cart.Total?":                {"references", "Cart.Total", true},
		"Find all references to `total`":       {"references", "total", true},
		"Where is the function total() used?":  {"references", "total", true},
		"What calls are made at night?":        {"references", "are", false},
		"Where is MaxCars defined?":            {"definition", "MaxCars", true},
		"Are there compile errors in main.go?": {Action: "diagnostics"},
		"Remove the callers of Total":          {},
		"Who calls it?":                        {},
	} {
		assert.Equal(t, want, CodeQuestionIn(text), text)
	}
}
