package shell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"mvdan.cc/sh/v3/syntax"

	"drover/backend/policy"
)

func FuzzNothingBeforeADestructiveCommandHidesIt(f *testing.F) {
	for _, seed := range []string{"ls | xargs -I{} sh -c 'cat {}'", "cat <<E\n$(x)\nE", "f() { env; }", "git -C", "sudo", "bash -c", "> x", "find -exec", "npm install"} {
		f.Add(seed)
	}
	const last = "git reset --hard"
	f.Fuzz(func(t *testing.T, command string) {
		alone := examine(command)
		assert.False(t, alone.onlyReads && alone.writes)
		whole := command + "\n" + last
		file, err := syntax.NewParser().Parse(strings.NewReader(whole), "")
		if err == nil && len(file.Stmts) > 0 && int(file.Stmts[len(file.Stmts)-1].Pos().Offset()) != len(command)+1 {
			t.Skip() // It became part of the command before it.
		}
		if both := examine(whole); assert.False(t, both.onlyReads) {
			assert.True(t, both.destroys != "" || len(both.targets) > len(alone.targets))
		}
		assert.False(t, !strings.Contains(command, "reset") && covers(policy.NetworkCommand, command, whole))
	})
}
