package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/ollama/ollama/api"

	"drover/backend/llm"
)

// Encode implements llm.Host. It asks the server nothing once the model has been described.
func (h *Host) Encode(request llm.Request) ([]byte, error) {
	model, err := h.recall(context.Background(), request.Model)
	if err != nil {
		return nil, err
	}
	body, err := model.chatRequest(request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(body)
}

// Chat implements llm.Host. The stream function may be nil.
func (h *Host) Chat(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	model, err := h.recall(ctx, request.Model)
	if err != nil {
		return llm.Reply{}, err
	}
	body, err := model.chatRequest(request)
	if err != nil {
		return llm.Reply{}, err
	}
	callsAreText := model.quirks.garblesTools && len(request.Tools) > 0
	var (
		content, thinking strings.Builder
		calls             []llm.Call
		last              api.ChatResponse
		shown             int // bytes of content
	)
	err = h.client.Chat(ctx, body, func(chunk api.ChatResponse) error {
		last = chunk
		delta := llm.Delta{Content: chunk.Message.Content, Thinking: chunk.Message.Thinking}
		content.WriteString(delta.Content)
		thinking.WriteString(delta.Thinking)
		if callsAreText {
			prose := beforeCalls(content.String())
			delta.Content, shown = prose[min(shown, len(prose)):], max(shown, len(prose))
		}
		if stream != nil && delta != (llm.Delta{}) {
			stream(delta)
		}
		for _, call := range chunk.Message.ToolCalls {
			calls = append(calls, llm.Call{ID: call.ID, Name: call.Function.Name, Args: json.RawMessage(call.Function.Arguments.String())})
		}
		return nil
	})
	// A done chunk with no reason means that the model's runner closed the connection.
	if !last.Done || last.DoneReason == "" {
		switch {
		case ctx.Err() != nil:
			return llm.Reply{}, ctx.Err()
		case err != nil:
			if err = h.explainChat(ctx, request.Model, err); errors.Is(err, llm.ErrMalformedCall) {
				h.unstick(ctx, request.Model)
			}
			return llm.Reply{}, err
		default:
			return llm.Reply{}, cutStream()
		}
	}
	return llm.Reply{
		Content:  content.String(),
		Thinking: thinking.String(),
		Calls:    calls,
		CutOff:   last.DoneReason == "length",
		Usage: llm.Usage{
			PromptTokens: last.PromptEvalCount,
			OutputTokens: last.EvalCount,
			Loading:      last.LoadDuration,
			Reading:      last.PromptEvalDuration,
			Writing:      last.EvalDuration,
		},
	}, nil
}

// chatRequest sets num_ctx and no other load option, because any change to one reloads the model.
func (m Model) chatRequest(request llm.Request) (*api.ChatRequest, error) {
	if request.Window <= 0 || request.MaxTokens <= 0 {
		return nil, errors.New("a request needs a positive window and reply limit, or Ollama would choose its own")
	}
	body := &api.ChatRequest{
		Model:    request.Model,
		Format:   request.Format,
		Options:  map[string]any{"num_ctx": request.Window, "num_predict": request.MaxTokens},
		Think:    &api.ThinkValue{Value: m.think(request)},
		Truncate: new(false),
		Shift:    new(false),
	}
	sampling, err := json.Marshal(request.Sampling)
	if err == nil {
		err = json.Unmarshal(sampling, &body.Options)
	}
	if err != nil {
		return nil, fmt.Errorf("the sampling options cannot be sent: %w", err)
	}
	if body.Messages, err = encodeMessages(request.Messages); err != nil {
		return nil, err
	}
	if body.Tools, err = encodeTools(request.Tools); err != nil {
		return nil, err
	}
	if m.quirks.garblesTools {
		spellOutTools(body, m.quirks.dropsResults)
	}
	return body, nil
}

func encodeMessages(messages []llm.Message) ([]api.Message, error) {
	encoded := make([]api.Message, len(messages))
	for i, message := range messages {
		encoded[i] = api.Message{
			Role:       string(message.Role),
			Content:    message.Content,
			Thinking:   message.Thinking,
			ToolName:   message.ToolName,
			ToolCallID: message.CallID,
		}
		for _, image := range message.Images {
			encoded[i].Images = append(encoded[i].Images, image)
		}
		for index, call := range message.Calls {
			function := api.ToolCallFunction{Index: index, Name: call.Name}
			if len(call.Args) > 0 {
				if err := json.Unmarshal(call.Args, &function.Arguments); err != nil {
					return nil, fmt.Errorf("the arguments of a call to %s are not a JSON object: %w", call.Name, err)
				}
			}
			encoded[i].ToolCalls = append(encoded[i].ToolCalls, api.ToolCall{ID: call.ID, Function: function})
		}
	}
	return encoded, nil
}

func encodeTools(specs []llm.ToolSpec) (api.Tools, error) {
	var tools api.Tools
	for _, spec := range specs {
		parameters := api.ToolFunctionParameters{Type: "object", Properties: api.NewToolPropertiesMap()}
		if len(spec.Parameters) > 0 {
			if err := json.Unmarshal(spec.Parameters, &parameters); err != nil {
				return nil, fmt.Errorf("the schema of the tool %s is not one that Ollama accepts: %w", spec.Name, err)
			}
		}
		tools = append(tools, api.Tool{
			Type:     "function",
			Function: api.ToolFunction{Name: spec.Name, Description: spec.Description, Parameters: parameters},
		})
	}
	return tools, nil
}
