//go:build unix

package tests

import (
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/llm/ollamatest"
)

const pngStart = "\x89PNG\r\n\x1a\n"

func TestAnImageReachesOnlyAModelThatSees(t *testing.T) {
	u := newUserOf(t, ollamatest.Options{Models: []ollamatest.Model{{Name: "blind", Tools: true}, {Name: "eye", Tools: true, Vision: true}}})
	u.write("project/a, b.png", pngStart+"pixels")
	blind := decode[struct {
		Chat    string
		Problem struct{ Message string }
	}](t, u.run("run", "--json", "--model", "blind", "--image", "a, b.png", "What is this?").stdout)
	assert.Contains(t, blind.Problem.Message, "cannot see images")
	require.Empty(t, u.ollama.Requests())

	u.ollama.Queue(ollamatest.Saying("A cat."))
	assert.Equal(t, "A cat.\n", u.run("run", "--chat", blind.Chat, "--retry", "--model", "eye").stdout)
	assert.Equal(t, []api.ImageData{api.ImageData(pngStart + "pixels")}, u.ollama.Requests()[0].Last().Images)
	assert.Contains(t, u.run("chats", "show", blind.Chat).stdout, "[1 image]")
}

func TestAFileThatIsNoImageIsBadUsage(t *testing.T) {
	u := newUser(t)
	u.write("project/huge.png", pngStart+strings.Repeat("x", 20<<20))
	for file, said := range map[string]string{"gone.png": "gone.png", "auth": "could not be read", "notes.txt": "not a PNG", "huge.png": "over 20 MiB"} {
		refused := u.run("run", "--image", file, "What is this?")
		assert.Equal(t, 2, refused.code, file)
		assert.Contains(t, refused.stderr, said)
	}
	assert.Equal(t, "[]\n", u.run("chats", "list", "--json").stdout)
}
