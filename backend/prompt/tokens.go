// Package prompt turns a run's log into a request that fits its window. Between compactions each request extends the
// one before it byte for byte, so that the server's cache holds.
package prompt

import (
	"fmt"
	"strings"
	"unicode"

	"drover/backend/llm"
)

// BytesPerToken is a cautious rate for sizing text that does not exist yet.
const BytesPerToken = 3

// Tokens estimates a text's length, erring high: Ollama has no tokenizer endpoint, and many tokenizers spend a token
// on each digit.
func Tokens(text string) int {
	tenths := 0
	for _, r := range text {
		if r > unicode.MaxLatin1 {
			tenths += 10
		} else {
			tenths += int(latinTenths[uint8(r)])
		}
	}
	return (tenths + 9) / 10
}

// latinTenths is what a character costs. It is a table because every step sizes its whole request.
var latinTenths = func() (tenths [unicode.MaxLatin1 + 1]uint8) {
	for r := range rune(len(tenths)) {
		switch {
		case r == '\n', unicode.IsDigit(r):
			tenths[r] = 10
		case r == ' ':
			tenths[r] = 1
		case unicode.IsLower(r):
			tenths[r] = 2
		case unicode.IsUpper(r):
			tenths[r] = 5
		default:
			tenths[r] = 7
		}
	}
	return tenths
}()

// Size estimates the tokens of a request, with what a chat template puts around its parts.
func Size(messages []llm.Message, tools []llm.ToolSpec) int {
	const perMessage, perCall, perTool, toolPreamble, perImage = 5, 15, 12, 80, 800
	size := 0
	for _, message := range messages {
		size += perMessage + Tokens(message.Content) + Tokens(message.Thinking) + perImage*len(message.Images)
		for _, call := range message.Calls {
			size += perCall + Tokens(call.Name) + Tokens(string(call.Args))
		}
	}
	for _, tool := range tools {
		size += perTool + Tokens(tool.Name) + Tokens(tool.Description) + Tokens(string(tool.Parameters))
	}
	if len(tools) > 0 {
		size += toolPreamble
	}
	return size
}

// Clip keeps the start and the end of a text within about limit tokens, and says what it left out.
func Clip(text string, limit int) string {
	tokens := Tokens(text)
	if tokens <= limit {
		return text
	}
	half := len(text) * limit / tokens / 2
	head, tail := strings.ToValidUTF8(text[:half], ""), strings.ToValidUTF8(text[len(text)-half:], "")
	return fmt.Sprintf("%s\n[… %d characters left out …]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// Headline shortens a text to one line of at most limit characters, at a word where it can.
func Headline(text string, limit int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	runes := []rune(strings.Join(strings.Fields(line), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	short := string(runes[:limit-1])
	if space := strings.LastIndexByte(short, ' '); space > len(short)/2 {
		short = short[:space]
	}
	return strings.TrimRight(short, ",;:.") + "…"
}
