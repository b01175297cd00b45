package shell

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestCommandsThatDestroyWorkAreRecognisedHoweverTheyAreWritten(t *testing.T) {
	for _, command := range []string{
		"rm -rf src", "rm -fR src", "/bin/rm --recursive src", `\rm -r src`, `"rm" '-r' src`, "rm *.go", "rm $(ls)",
		"make && rm -r build", "echo $(rm -r src)", "if true; then rm -r src; fi", "sudo env A=1 nice rm -r src",
		"sh -c 'rm -r src'", `bash -lc "cd x && sh -c 'git clean -fd'"`, "eval 'rm -r src'", "echo 'rm -r src' | sh",
		"ls | xargs rm", "ls | xargs -n1 -I{} sh -c 'rm -r {}'", "find . -name '*.go' -delete", `find . -exec rm {} \;`,
		"git reset --hard", "git -C sub reset --hard HEAD~", "git clean -fdx", "git checkout -- .", "git restore a.go",
		"git stash drop", "git branch -D old", "git push --force", "$TOOL src", "rm -r 'unclosed", "truncate -s0 a.db",
		"rsync -a --delete a/ b/", `python3 -c "import shutil; shutil.rmtree('src')"`, strings.Repeat("eval ", 200) + "ls",
	} {
		assert.NotEmpty(t, examine(command).destroys, command)
	}
}

func TestEverydayCommandsAreNotTakenForDestructive(t *testing.T) {
	for _, command := range []string{
		"go test ./...", "rm a.tmp", "rm -f a.tmp", "echo 'rm -rf src'", "grep -r 'rm -rf' .", "git diff", "git clean -n",
		"git restore --staged a.go", "git checkout -b new", "find . -name '*.go' | xargs grep -r x", "bash build.sh",
		"git commit -m 'rm -r the old code'", "timeout 5 make", "for f in *.go; do gofmt -l $f; done", `sh -c "echo $X"`,
	} {
		assert.Empty(t, examine(command).destroys, command)
	}
}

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
	for asked, want := range map[int]time.Duration{0: defaultTimeout, 30: 30 * time.Second, 3600: maxTimeout, 60000: time.Minute} {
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
