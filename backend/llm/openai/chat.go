package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"regexp"
	"strings"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"drover/backend/llm"
)

// Chat implements llm.Host. The stream function may be nil.
func (h *Host) Chat(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	encoded, err := h.encode(ctx, request)
	if err != nil {
		return llm.Reply{}, err
	}
	options := sdk.DefaultConfig("")
	options.BaseURL, options.HTTPClient = h.URL(), carrier{h, encoded}
	options.EmptyMessagesLimit = math.MaxInt32 // a server may send keep-alive lines for as long as it reads a prompt
	got := gathering{sent: time.Now()}
	events, err := sdk.NewClientWithConfig(options).CreateChatCompletionStream(ctx, sdk.ChatCompletionRequest{})
	if err != nil {
		return llm.Reply{}, h.explain(ctx, request.Model, err)
	}
	defer events.Close()
	for err == nil {
		var raw []byte
		var next chunk
		if raw, err = events.RecvRaw(); err == nil {
			err = next.decode(raw)
		}
		if delta, arrived := got.add(next); arrived && stream != nil {
			stream(delta)
		}
	}
	if !errors.Is(err, io.EOF) || ctx.Err() != nil {
		return llm.Reply{}, h.explain(ctx, request.Model, err)
	}
	return h.conclude(request, &got)
}

// carrier sends the encoded request in place of the one that the library would write.
type carrier struct {
	host *Host
	body []byte
}

func (c carrier) Do(original *http.Request) (*http.Response, error) {
	request, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(c.body))
	if err != nil {
		return nil, err
	}
	request.Header = original.Header
	return c.host.send(request)
}

var fenced = regexp.MustCompile("(?s)^\\s*```(?:json)?(.*)```\\s*$")

// conclude accepts a reply only if the server said why it ended.
func (h *Host) conclude(request llm.Request, got *gathering) (llm.Reply, error) {
	reply := llm.Reply{Usage: got.cost()}
	reply.Thinking, reply.Content = got.texts(true)
	switch got.finish {
	case "", "error", "abort":
		return llm.Reply{}, h.cutStream()
	case "content_filter":
		return llm.Reply{}, llm.Fail(errRefused, "The host %s withheld the reply. Reword the request, or choose another model.", h.Name())
	case "length", "model_length":
		reply.CutOff, got.calls = true, nil // the last is unfinished, and the others may depend on it
	}
	if !h.place.Provider.Cloud && wasCut(request, reply.Usage.PromptTokens) {
		return llm.Reply{}, llm.Fail(llm.ErrOverflow, "The host %s read only %d tokens of a longer request. Set its context window in Settings "+
			"to the one that it really has, or give it a larger one.", h.Name(), reply.Usage.PromptTokens)
	}
	if request.Format != nil {
		reply.Content = fenced.ReplaceAllString(reply.Content, "$1")
	}
	for _, made := range got.calls {
		args := json.RawMessage(strings.TrimSpace(made.Function.Arguments))
		if len(args) == 0 {
			args = json.RawMessage("{}")
		}
		if made.Function.Name == "" || args[0] != '{' || !json.Valid(args) {
			return llm.Reply{}, h.malformed(request.Model, string(args))
		}
		reply.Calls = append(reply.Calls, llm.Call{ID: made.ID, Name: made.Function.Name, Args: args})
	}
	return reply, nil
}

// wasCut catches a server that dropped much of a prompt, which the protocol has no way to forbid. Every word takes a
// token at least.
func wasCut(request llm.Request, counted int) bool {
	words := 0
	for _, message := range request.Messages {
		words += len(strings.Fields(message.Content))
	}
	return counted > 0 && counted < words*9/10
}
