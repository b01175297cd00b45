//go:build unix

package engine_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
)

func TestASecretFileInAWorktreeIsListedAndAppliedButNeverShownOrStored(t *testing.T) {
	r := newRig(t)
	r.write(".env", "TOKEN=hunter2\n")
	r.commitAll()
	r.ollama.Queue(raisingLimit, saying("Raised."))
	r.ask(isolatedRaise)
	r.writeTo(r.changes()[0].Runs[0].Worktree, ".env", "TOKEN=swordfish\n")

	assert.Equal(t, []string{"implementer waiting .env", "implementer waiting shop/cart.py"}, r.changed())
	assert.NotRegexp(t, "hunter2|swordfish", jsonOf(t, r.changes()))

	assert.Equal(t, "done", r.apply(engine.Choice{All: true})[".env"])
	assert.Equal(t, "TOKEN=swordfish\n", r.read(".env"))
	assert.NotRegexp(t, "hunter2|swordfish", jsonOf(t, r.changes()))
	stored, err := os.ReadFile(filepath.Join(r.home, "chats.db"))
	require.NoError(t, err)
	assert.NotRegexp(t, "hunter2|swordfish", string(stored))
}
