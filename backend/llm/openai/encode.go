package openai

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"

	sdk "github.com/sashabaranov/go-openai"

	"drover/backend/config"
	"drover/backend/llm"
)

// thinkingRoom is added to the reply limit of a cloud model that always thinks, and counts that against the limit.
const thinkingRoom = 8192

// body is a request. The library's own type cannot hold a temperature of 0, an empty result or top_k.
type body struct {
	Model               string                            `json:"model"`
	Messages            []message                         `json:"messages"`
	Tools               []sdk.Tool                        `json:"tools,omitempty"`
	Format              *sdk.ChatCompletionResponseFormat `json:"response_format,omitempty"`
	Stream              bool                              `json:"stream"`
	StreamOptions       *sdk.StreamOptions                `json:"stream_options,omitempty"`
	MaxTokens           int                               `json:"max_tokens,omitempty"`
	MaxCompletionTokens int                               `json:"max_completion_tokens,omitempty"`
	Effort              llm.Effort                        `json:"reasoning_effort,omitempty"`
	Template            map[string]any                    `json:"chat_template_kwargs,omitempty"`
	RepetitionPenalty   *float64                          `json:"repetition_penalty,omitempty"`
	llm.Sampling
}

type message struct {
	Role llm.Role `json:"role"`
	// Content is a string, a list of parts, or nil beside calls.
	Content  any    `json:"content"`
	Thinking string `json:"reasoning_content,omitempty"`
	Calls    []call `json:"tool_calls,omitempty"`
	CallID   string `json:"tool_call_id,omitempty"`
}

type call struct {
	sdk.ToolCall
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// unsigned is what Gemini accepts in place of the signature of a call, which the log does not keep.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

// Encode implements llm.Host. It asks the server nothing once the model has been described.
func (h *Host) Encode(request llm.Request) ([]byte, error) {
	return h.encode(context.Background(), request)
}

func (h *Host) encode(ctx context.Context, request llm.Request) ([]byte, error) {
	m, err := h.recall(ctx, request.Model)
	if err != nil {
		return nil, err
	}
	b := body{Model: m.Name, Stream: true, StreamOptions: &sdk.StreamOptions{IncludeUsage: true}, MaxTokens: request.MaxTokens}
	for _, each := range request.Messages {
		b.Messages = append(b.Messages, m.message(each))
	}
	for _, spec := range request.Tools {
		if len(spec.Parameters) == 0 {
			spec.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		function := &sdk.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Parameters}
		b.Tools = append(b.Tools, sdk.Tool{Type: sdk.ToolTypeFunction, Function: function})
	}
	if h.place.Provider.Cloud {
		b.suitCloud(m, request)
	} else {
		b.suitServer(m, request)
	}
	return json.Marshal(b)
}

// suitServer is for a server of the user's own. Those ignore the fields that they do not know.
func (b *body) suitServer(m model, request llm.Request) {
	b.Sampling = request.Sampling
	if m.dialect == config.VLLM {
		b.RepetitionPenalty, b.RepeatPenalty = b.RepeatPenalty, nil
	}
	if thinks(request) {
		b.Effort = request.Effort
	}
	if m.rendersTemplate() {
		b.Template = map[string]any{"enable_thinking": thinks(request), "reasoning_effort": cmp.Or(b.Effort, llm.EffortLow)}
	}
	if request.Format != nil {
		schema := &sdk.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: request.Format}
		b.Format = &sdk.ChatCompletionResponseFormat{Type: sdk.ChatCompletionResponseFormatTypeJSONSchema, JSONSchema: schema}
	}
}

// suitCloud sends as little as will do, since clouds refuse what they do not know. Each enforces a different part of
// JSON Schema or none, so a schema is put in words.
func (b *body) suitCloud(m model, request llm.Request) {
	switch {
	case request.Format != nil:
		b.Messages = append(b.Messages, message{Role: llm.User, Content: "Reply with one JSON value that fits this schema, and nothing else:\n" + string(request.Format)})
	case m.Thinking && m.dialect == config.OpenAI: // these take no sampling options
	case request.Sampling.Temperature != nil:
		b.Temperature = request.Sampling.Temperature
	default:
		b.TopP = request.Sampling.TopP
	}
	if m.Thinking {
		b.MaxTokens += thinkingRoom
		if thinks(request) {
			b.Effort = request.Effort
		}
	}
	switch m.dialect {
	case config.OpenAI:
		b.MaxCompletionTokens, b.MaxTokens = b.MaxTokens, 0
	case config.Mistral:
		b.StreamOptions = nil // it reports usage unasked
	}
}

func thinks(request llm.Request) bool { return cmp.Or(request.Effort, llm.EffortOff) != llm.EffortOff }

func (m model) rendersTemplate() bool {
	return m.dialect == config.LlamaCpp || m.dialect == config.VLLM
}

func (m model) message(from llm.Message) message {
	to := message{Role: from.Role, Content: from.Content}
	if from.Role == llm.Tool {
		to.CallID = callID(from.CallID)
	}
	if m.rendersTemplate() {
		to.Thinking = from.Thinking
	}
	if len(from.Images) > 0 {
		parts := []sdk.ChatMessagePart{{Type: sdk.ChatMessagePartTypeText, Text: cmp.Or(from.Content, " ")}}
		for _, image := range from.Images {
			address := "data:" + http.DetectContentType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
			parts = append(parts, sdk.ChatMessagePart{Type: sdk.ChatMessagePartTypeImageURL, ImageURL: &sdk.ChatMessageImageURL{URL: address}})
		}
		to.Content = parts
	}
	for _, made := range from.Calls {
		function := sdk.FunctionCall{Name: made.Name, Arguments: cmp.Or(string(made.Args), "{}")}
		to.Calls = append(to.Calls, call{ToolCall: sdk.ToolCall{ID: callID(made.ID), Type: sdk.ToolTypeFunction, Function: function}})
	}
	if len(to.Calls) > 0 && from.Content == "" {
		to.Content = nil
	}
	if len(to.Calls) > 0 && m.dialect == config.Google {
		to.Calls[0].Extra = unsigned
	}
	return to
}

// callID is nine letters and digits, the only form that Mistral's models take, wherever they are served.
func callID(id string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))[:9] }
