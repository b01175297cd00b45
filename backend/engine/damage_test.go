package engine_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
)

func TestAnOpenChatThatARescueLostIsClosedAndOthersGoOn(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(saying("Hello."), saying("Still here."))
	r.ask("Hi")

	path := filepath.Join(r.home, "chats.db")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	headers := 2 * os.Getpagesize()
	_, err = file.WriteAt(make([]byte, len(content)-headers), int64(headers))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	require.NoError(t, r.CheckStore())

	_, err = r.Send(r.chat, engine.UserMessage{Text: "Anyone?"})
	require.ErrorContains(t, err, "was lost")
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		_, err := r.Send(r.chat, engine.UserMessage{Text: "Anyone?"})
		assert.ErrorContains(t, err, "There is no chat")
	}, time.Minute, time.Millisecond)
	r.newChat(engine.NewChat{})
	assert.Equal(t, "Still here.", r.ask("Hi").Answer)
}
