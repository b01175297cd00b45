package engine

import (
	"context"
	"strings"

	"drover/backend/llm"
	"drover/backend/run"
)

const (
	// loopBytes is how much of a reply must be one passage, over and over, before the model counts as stuck.
	loopBytes      = 4000
	longestPassage = loopBytes / 5
	fewestWords    = 4
)

// chatUnlessStuck ends a reply that goes round in circles, which would otherwise hold the model until its length limit.
// What was written counts as cut off.
func (r *runner) chatUnlessStuck(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	watched, stop := context.WithCancel(ctx)
	defer stop()
	var content, thinking strings.Builder
	stuck, chunks := false, 0
	reply, err := r.host.Chat(watched, request, func(delta llm.Delta) {
		if stuck {
			return
		}
		stream(delta)
		content.WriteString(delta.Content)
		thinking.WriteString(delta.Thinking)
		if chunks++; chunks%64 == 0 && request.Format == nil && (endsInLoop(content.String()) || endsInLoop(thinking.String())) {
			stuck = true
			stop()
		}
	})
	if !stuck || ctx.Err() != nil {
		return reply, err
	}
	return llm.Reply{Content: content.String(), Thinking: thinking.String(), CutOff: true, Usage: llm.Usage{OutputTokens: chunks}},
		r.append(run.Noted{Kind: run.Notice, ForUser: "The model kept repeating itself, so Drover cut its reply short."})
}

// endsInLoop leaves code alone, where the same line many times over can be meant.
func endsInLoop(text string) bool {
	if len(text) < loopBytes {
		return false
	}
	tail := text[len(text)-loopBytes:]
	period := 1 + strings.Index(tail[1:], tail[:loopBytes-longestPassage])
	return period > 0 && tail[period:] == tail[:loopBytes-period] &&
		len(strings.Fields(tail[:period])) >= fewestWords && strings.Count(text, "```")%2 == 0
}
