package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/policy"
	"drover/backend/tool"
	"drover/backend/tool/builtin"
)

// firstToken is a real Ollama that ends a turn at its first token.
type firstToken struct {
	*ollama.Host
	arrived chan error
	pieces  []time.Duration
}

func (h *firstToken) Chat(ctx context.Context, request llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	isWarmUp, began := request.MaxTokens == 1, time.Now()
	request.MaxTokens = 1
	reply, err := h.Host.Chat(ctx, request, nil)
	if isWarmUp {
		h.pieces = append(h.pieces, time.Since(began)-reply.Usage.Loading)
		return reply, err
	}
	h.arrived <- err
	return reply, errors.New("that is all that is timed")
}

// BenchmarkFirstToken times a greeting to the model that DROVER_BENCH_MODEL names, on the Ollama at OLLAMA_HOST. It
// unloads that model first. Fifty rules make a prompt of about 650 tokens. The longest piece is the most that a
// message with another prompt would have waited.
func BenchmarkFirstToken(b *testing.B) {
	model := os.Getenv("DROVER_BENCH_MODEL")
	if model == "" || os.Getenv("OLLAMA_HOST") == "" {
		b.Skip("Set DROVER_BENCH_MODEL and OLLAMA_HOST.")
	}
	for _, rules := range []int{0, 50} {
		for _, isWarmed := range []bool{false, true} {
			b.Run(fmt.Sprintf("rules=%d,warmed=%t", rules, isWarmed), func(b *testing.B) {
				b.Setenv("HOME", b.TempDir())
				home, host := b.TempDir(), &firstToken{Host: ollama.New(os.Getenv("OLLAMA_HOST")), arrived: make(chan error, 1)}
				require.NoError(b, os.WriteFile(filepath.Join(home, "settings.yaml"), fmt.Appendf(nil, "model: {name: %q}", model), 0o600))
				soul := "Help a developer.\n" + strings.Repeat("Keep every function short, and name it for what it does.\n", rules)
				require.NoError(b, os.WriteFile(filepath.Join(home, "SOUL.md"), []byte(soul), 0o600))
				core, err := engine.Open(engine.Options{
					Home: home, Feed: feed.New(), Tools: func(mode policy.Mode) []tool.Tool { return builtin.Tools(home, mode) },
					Host: func(config.Settings, []string) llm.Host { return host },
				})
				require.NoError(b, err)
				defer core.Close()
				for b.Loop() {
					timeFirstToken(b, core, host, model, isWarmed)
				}
			})
		}
	}
}

func timeFirstToken(b *testing.B, core *engine.Engine, host *firstToken, model string, isWarmed bool) {
	const text = "Good morning, how are you?"
	require.NoError(b, host.Unload(b.Context(), model))
	require.Eventually(b, func() bool {
		window, err := host.LoadedWindow(b.Context(), model)
		return err == nil && window == 0
	}, time.Minute, 50*time.Millisecond)
	chat, err := core.CreateChat(engine.NewChat{Workspace: b.TempDir()})
	require.NoError(b, err)
	if began := time.Now(); isWarmed {
		<-core.Warm(engine.Typing{Chat: chat.ID, Text: text})
		require.NotEmpty(b, host.pieces, "nothing is warmed while another model is loaded")
		b.ReportMetric(time.Since(began).Seconds(), "s-warming")
		b.ReportMetric(float64(len(host.pieces)), "pieces")
		b.ReportMetric(slices.Max(host.pieces).Seconds(), "s-longest-piece")
	}
	began := time.Now()
	_, err = core.Send(chat.ID, engine.UserMessage{Text: text})
	require.NoError(b, errors.Join(err, <-host.arrived))
	b.ReportMetric(time.Since(began).Seconds(), "s-first-token")
	b.ReportMetric(0, "ns/op")
}
