package shell

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyGitCommandsThatWriteAskForDotGit(t *testing.T) {
	for command, writes := range map[string]bool{
		"git commit -m x": true, "git -c a=b add .": true, "git stash": true, "git branch new": true, "git tag v1": true,
		"git status": false, "git stash list": false, "git branch": false, "git branch -a": false, "git tag -l 'v*'": false,
		"git log --grep commit": false, "echo git commit": false,
	} {
		assert.Equal(t, writes, examine(command).writesGit, command)
	}
}

func TestTheTimeLimitIsCappedAndAcceptsMilliseconds(t *testing.T) {
	for asked, want := range map[int]time.Duration{0: 0, 30: 30 * time.Second, 3600: maxTimeout, 60000: time.Minute} {
		assert.Equal(t, want, timeLimit(asked), asked)
	}
}

func TestLiveOutputNeverSplitsACharacter(t *testing.T) {
	var live []string
	output := capture{live: func(text string) { live = append(live, text) }}
	for _, b := range []byte("é日") {
		_, _ = output.Write([]byte{b})
	}
	assert.Equal(t, []string{"é", "日"}, live)
}
