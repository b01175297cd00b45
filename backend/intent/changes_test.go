package intent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheChangesThatARequestMeansAreShownWholeOrNotAtAll(t *testing.T) {
	for text, want := range map[string]string{
		"Review git diff HEAD~3..HEAD~1":    "git diff HEAD~3..HEAD~1",
		"Check `git show 1a2b3c4` for bugs": "git show 1a2b3c4",
		"Analyze git diff main HEAD.":       "git diff main HEAD",
		"Review the changes":                "git status --short && git diff HEAD",
		"Review git diff main feature":      "",
		"Review git diff maintenance":       "",
		"Review git diff --output=x..y":     "",
		"How does sync apply the changes?":  "",
	} {
		assert.Equal(t, want, ChangesCommand(text), text)
	}
}
