package openai

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"drover/backend/llm"
)

// chunk is one event of a reply, with what servers add to OpenAI's.
type chunk struct {
	Error   *sdk.APIError `json:"error"`
	Choices []struct {
		Finish string `json:"finish_reason"`
		Delta  struct {
			Content          content        `json:"content"`
			Refusal          string         `json:"refusal"`
			Reasoning        string         `json:"reasoning"`
			ReasoningContent string         `json:"reasoning_content"`
			Calls            []sdk.ToolCall `json:"tool_calls"`
		} `json:"delta"`
	} `json:"choices"`
	Usage   *sdk.Usage `json:"usage"`
	Timings *timings   `json:"timings"`
}

type timings struct {
	Reading float64 `json:"prompt_ms"`
	Writing float64 `json:"predicted_ms"`
}

func (c *chunk) decode(raw []byte) error {
	if json.Unmarshal(raw, c) != nil {
		return io.ErrUnexpectedEOF
	}
	if c.Error != nil {
		return c.Error
	}
	return nil
}

// content is a string, or Mistral's list of text and thinking.
type content llm.Delta

func (c *content) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &c.Content) == nil {
		return nil
	}
	var parts []struct {
		Text     string
		Thinking content
	}
	err := json.Unmarshal(raw, &parts)
	for _, part := range parts {
		c.Content, c.Thinking = c.Content+part.Text, c.Thinking+part.Thinking.Content
	}
	return err
}

// gathering is a reply so far.
type gathering struct {
	sent, began       time.Time
	content, thinking strings.Builder
	calls             []sdk.ToolCall
	finish            string
	usage             sdk.Usage
	timings           *timings
	// shown is how many bytes of thinking and of content have been passed on.
	shown struct{ thinking, content int }
}

// add takes in a chunk, and returns what is new if the model wrote anything. A piece of a call is an empty delta.
func (g *gathering) add(c chunk) (delta llm.Delta, arrived bool) {
	g.usage, g.timings = *cmp.Or(c.Usage, &g.usage), cmp.Or(c.Timings, g.timings)
	if len(c.Choices) == 0 {
		return delta, false
	}
	piece := c.Choices[0].Delta
	g.finish = cmp.Or(c.Choices[0].Finish, g.finish)
	g.content.WriteString(piece.Content.Content + piece.Refusal)
	g.thinking.WriteString(cmp.Or(piece.ReasoningContent, piece.Reasoning, piece.Content.Thinking))
	for _, part := range piece.Calls {
		g.addToCall(part)
	}
	thinking, text := g.texts(false)
	delta = llm.Delta{Thinking: thinking[min(g.shown.thinking, len(thinking)):], Content: text[min(g.shown.content, len(text)):]}
	g.shown.thinking, g.shown.content = g.shown.thinking+len(delta.Thinking), g.shown.content+len(delta.Content)
	if arrived = delta != (llm.Delta{}) || len(piece.Calls) > 0; arrived && g.began.IsZero() {
		g.began = time.Now()
	}
	return delta, arrived
}

// addToCall finds a piece's call by its index. Some servers send whole calls, all with one index or none.
func (g *gathering) addToCall(part sdk.ToolCall) {
	index := func(c sdk.ToolCall) int { return *cmp.Or(c.Index, new(0)) }
	for at, open := range slices.Backward(g.calls) {
		if index(open) != index(part) {
			continue
		}
		if part.Function.Name != "" && (part.ID != "" && part.ID != open.ID || part.ID == "" && json.Valid([]byte(open.Function.Arguments))) {
			break
		}
		g.calls[at].Function = sdk.FunctionCall{Name: cmp.Or(open.Function.Name, part.Function.Name), Arguments: open.Function.Arguments + part.Function.Arguments}
		return
	}
	g.calls = append(g.calls, part)
}

// texts also separates the thinking that a server with no parser for it leaves at the start of the content. Until the
// reply is whole, what may be the start of a tag is held back.
func (g *gathering) texts(whole bool) (thinking, text string) {
	const opening, closing = "<think>", "</think>"
	start := strings.TrimLeft(g.content.String(), " \n")
	inside, tagged := strings.CutPrefix(start, opening)
	switch {
	case !whole && strings.HasPrefix(opening, start):
		return g.thinking.String(), ""
	case !tagged:
		return g.thinking.String(), g.content.String()
	}
	inside, after, closed := strings.Cut(inside, closing)
	if at := strings.LastIndex(inside, "<"); !closed && at >= 0 && strings.HasPrefix(closing, inside[at:]) {
		inside = inside[:at]
	}
	return g.thinking.String() + inside, strings.TrimLeft(after, " \n")
}

// cost takes llama.cpp's own times, and else counts the wait for the first token as reading.
func (g *gathering) cost() llm.Usage {
	usage := llm.Usage{PromptTokens: g.usage.PromptTokens, OutputTokens: g.usage.CompletionTokens}
	if g.timings != nil {
		const millisecond = float64(time.Millisecond)
		usage.Reading, usage.Writing = time.Duration(g.timings.Reading*millisecond), time.Duration(g.timings.Writing*millisecond)
	} else if !g.began.IsZero() {
		usage.Reading, usage.Writing = g.began.Sub(g.sent), time.Since(g.began)
	}
	return usage
}
