package intent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAPlainOrderToRememberGivesAFact(t *testing.T) {
	for text, want := range map[string]string{
		"Remember that we deploy on Fridays.":        "we deploy on Fridays.",
		"please remember: staging is heron":          "staging is heron",
		"Remember our staging host is heron":         "our staging host is heron",
		"Remember this: use tabs.\nNever spaces.":    "use tabs.\nNever spaces.",
		"Remember that we use tabs. Fix main.py.":    "",
		"Remember to add a test":                     "",
		"Remember that bug in the cart?":             "",
		"Remember that for later":                    "",
		"Do you remember that we deploy on Fridays?": "",
	} {
		assert.Equal(t, want, FactToRemember(text), text)
	}
}

func TestOnlyAPlainOrderToIndexGivesASource(t *testing.T) {
	for text, want := range map[string]string{
		"Index docs/": "docs/", "Please index the docs folder.": "docs", "index @README.md": "README.md", "Index .": ".",
		"Add https://example.com/a to memory": "https://example.com/a", "Index `my notes.md`": "my notes.md",
		"Index the users table by email": "", "Add notes.md to git": "",
	} {
		assert.Equal(t, want, SourceToIndex(text), text)
	}
}
