package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/llm/ollamatest"
	"drover/backend/policy"
	"drover/backend/tool"
)

// BenchmarkADelegation shows, by the difference of its results, what a thousand definitions add to a whole turn with
// one delegation, on a model that takes no time.
func BenchmarkADelegation(b *testing.B) {
	for _, count := range []int{0, 1000} {
		b.Run(fmt.Sprint(count, " more agents"), func(b *testing.B) {
			b.Setenv("HOME", b.TempDir())
			home, dir, longAgo := b.TempDir(), b.TempDir(), time.Now().Add(-time.Hour)
			require.NoError(b, os.Mkdir(filepath.Join(home, "agents"), 0o700))
			for i := range count {
				path := filepath.Join(home, "agents", fmt.Sprintf("expert-%d.md", i))
				text := "---\ndescription: Designs, reviews and tunes services.\ntools: Read, Grep\n---\n" + strings.Repeat("Check each part.\n", 350)
				require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
				require.NoError(b, os.Chtimes(path, longAgo, longAgo))
			}
			server, changes := ollamatest.Start(b, ollamatest.Options{}), feed.New()
			server.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Hello.") })
			core, err := engine.Open(engine.Options{
				Home: home, Feed: changes, Tools: func(policy.Mode) []tool.Tool { return nil },
				Host: func(config.Settings, []string) llm.Host { return ollama.New(server.URL) },
			})
			require.NoError(b, err)
			b.Cleanup(func() { require.NoError(b, core.Close()) })
			delegate := func() {
				chat, err := core.CreateChat(engine.NewChat{Workspace: dir, Incognito: true})
				require.NoError(b, err)
				_, err = core.Send(chat.ID, engine.UserMessage{Text: "Use the summarizer subagent to say hello"})
				require.NoError(b, err)
				for core.Busy() {
					time.Sleep(50 * time.Microsecond)
				}
			}
			delegate()
			require.Len(b, server.Requests(), 1)
			for b.Loop() {
				delegate()
			}
		})
	}
}
