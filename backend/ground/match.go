package ground

import (
	"bytes"
	"maps"
	"regexp"
	"slices"

	"drover/backend/intent"
)

// termSet has one bit for each term of a request.
type termSet uint32

// hit is a line that holds terms.
type hit struct {
	line int
	has  termSet
	// defines holds the terms that are the whole name of what the line declares or assigns.
	defines termSet
}

const maxLineBytes = 400

var (
	declaration = regexp.MustCompile(`(?:^|\s)(?:func(?: \([^)]*\))?|def|class|type|const|var|let|fn|function|interface|struct|enum|trait|#define)\s+\*?$`)
	signature   = regexp.MustCompile(`^\s*(?:(?:public|private|protected|static|final|async|export)\s+)+(?:[\w<>\[\],.*]+\s+)?$`)
	assigned    = regexp.MustCompile(`^["']?\s*(?::|=[^=]|[\w.\[\]]+\s+=[^=])`)
)

// hitsIn finds the terms in a text, in line order.
func hitsIn(text []byte, terms []intent.Term) []hit {
	lower := lowerASCII(text)
	byLine := map[int]hit{}
	for i, term := range terms {
		stem := []byte(term.Stem)
		line, counted := 0, 0
		for from := 0; ; {
			offset := bytes.Index(lower[from:], stem)
			if offset < 0 {
				break
			}
			start := from + offset
			from = start + len(stem)
			if !startsWord(text, start) || (term.Exact || len(stem) < 4) && !endsWord(text, from) {
				continue
			}
			before, after, isShort := lineAround(text, start)
			if !isShort {
				continue
			}
			line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
			found := byLine[line]
			found.line, found.has = line, found.has|1<<i
			if defines(before, after, term) {
				found.defines |= 1 << i
			}
			byLine[line] = found
		}
	}
	return slices.SortedFunc(maps.Values(byLine), func(a, b hit) int { return a.line - b.line })
}

// lineAround splits the line at an offset. A very long line is data or minified code, and is passed over.
func lineAround(text []byte, at int) (before, after []byte, isShort bool) {
	before, after = text[max(0, at-maxLineBytes):at], text[at:min(len(text), at+maxLineBytes)]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return before, after, len(before)+len(after) < maxLineBytes
}

func defines(before, after []byte, term intent.Term) bool {
	size := len(term.Text)
	if len(after) < size || !bytes.EqualFold(after[:size], []byte(term.Text)) || size < len(after) && isNameByte(after[size]) {
		return false
	}
	if len(bytes.Trim(before, " \t\"'-")) == 0 {
		return assigned.Match(after[size:])
	}
	return declaration.Match(before) || signature.Match(before)
}

// startsWord and endsWord also see the joints of snake_case and camelCase.
func startsWord(text []byte, at int) bool {
	return at == 0 || !isLetter(text[at-1]) || isUpper(text[at]) && (!isUpper(text[at-1]) || at+1 < len(text) && isLower(text[at+1]))
}

func endsWord(text []byte, at int) bool {
	if at < len(text) && text[at] == 's' {
		at++
	}
	return at == len(text) || !isLetter(text[at]) || isUpper(text[at]) && !isUpper(text[at-1])
}

func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool   { return isUpper(b) || isLower(b) }
func isNameByte(b byte) bool { return isLetter(b) || b == '_' || '0' <= b && b <= '9' }

// lowerASCII keeps every offset, which bytes.ToLower does not.
func lowerASCII(text []byte) []byte {
	lower := make([]byte, len(text))
	for i, b := range text {
		if isUpper(b) {
			b += 'a' - 'A'
		}
		lower[i] = b
	}
	return lower
}
