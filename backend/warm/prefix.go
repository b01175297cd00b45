// Package warm works out how to put the start of a coming request into a server's prompt cache. A server cannot always
// be interrupted while it reads, so the start is sent as a row of requests, each a little longer than the last.
package warm

import (
	"fmt"
	"slices"
	"unicode"

	"drover/backend/llm"
	"drover/backend/prompt"
)

// A text is cut at the first space after shortPart bytes, or else after longPart.
const shortPart, longPart = 48, 96

// Prefix is a request, as the parts in which a server reads it.
type Prefix struct {
	request llm.Request
	// parts begins with an empty one.
	parts []part
}

// part is a tool, or a stretch of a message.
type part struct {
	text string
	// Up to its end, a request holds so many tokens, tools and messages, and so many bytes of the last one's content.
	tokens, tools, messages, bytes int
}

// Of cuts a request up. Most templates put the tools after the system prompt, and some first.
func Of(request llm.Request, toolsFirst bool) Prefix {
	p := Prefix{request: request, parts: []part{{}}}
	messages := request.Messages
	if !toolsFirst && len(messages) > 0 && messages[0].Role == llm.System {
		p.addMessage(messages[0])
		messages = messages[1:]
	}
	for _, spec := range request.Tools {
		next := p.last()
		next.tools++
		next.text = spec.Name + spec.Description + string(spec.Parameters)
		next.tokens += prompt.Tokens(next.text)
		p.parts = append(p.parts, next)
	}
	for _, message := range messages {
		p.addMessage(message)
	}
	return p
}

func (p *Prefix) addMessage(message llm.Message) {
	content, next := message.Content, p.last()
	message.Content = ""
	next.messages, next.bytes, next.tokens = next.messages+1, 0, next.tokens+prompt.Size([]llm.Message{message}, nil)
	opening := fmt.Sprintf("%s %d %q %s", message.Role, len(message.Images), message.Thinking, message.Calls)
	for opening != "" || next.bytes < len(content) {
		text := firstPart(content[next.bytes:])
		next.text, next.bytes, next.tokens = opening+text, next.bytes+len(text), next.tokens+prompt.Tokens(text)
		p.parts, opening = append(p.parts, next), ""
	}
}

func firstPart(text string) string {
	for at, r := range text {
		if at >= longPart || at >= shortPart && unicode.IsSpace(r) {
			return text[:at]
		}
	}
	return text
}

func (p Prefix) last() part { return p.parts[len(p.parts)-1] }

// Tokens estimates its length. Every place in it is given as the tokens before it.
func (p Prefix) Tokens() int { return p.last().tokens }

// Shared is how far it agrees with another.
func (p Prefix) Shared(other Prefix) int {
	same := 1
	for same < min(len(p.parts), len(other.parts)) && p.parts[same] == other.parts[same] {
		same++
	}
	return p.parts[same-1].tokens
}

// Piece is the prefix as far as the first part that ends at or after a place.
func (p Prefix) Piece(place int) llm.Request {
	end := p.last()
	if at := slices.IndexFunc(p.parts, func(candidate part) bool { return candidate.tokens >= place }); at >= 0 {
		end = p.parts[at]
	}
	piece := p.request
	piece.Tools, piece.Messages = piece.Tools[:end.tools], slices.Clone(piece.Messages[:end.messages])
	if end.messages > 0 {
		last := &piece.Messages[end.messages-1]
		last.Content = last.Content[:end.bytes]
	}
	return piece
}

// Sendable makes a piece one that every template takes, and that is answered with a single token.
func Sendable(piece llm.Request) llm.Request {
	piece.MaxTokens, piece.Format = 1, nil
	if n := len(piece.Messages); n == 0 || piece.Messages[n-1].Role == llm.System || piece.Messages[n-1].Role == llm.Assistant {
		piece.Messages = append(slices.Clip(piece.Messages), llm.Message{Role: llm.User, Content: "."})
	}
	return piece
}
