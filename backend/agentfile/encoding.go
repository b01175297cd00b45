package agentfile

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var lineEnding = regexp.MustCompile(`\r\n|\n|\r`)

// stored is a file's text with what an editor does not show of it.
type stored struct {
	encoding encoding.Encoding
	// text has line feeds, and endings holds what the file has for each.
	text    string
	endings []string
	// damaged is set if the text does not stand for all of the file's bytes.
	damaged bool
}

func decode(raw []byte) stored {
	s := stored{encoding: unicode.UTF8}
	switch {
	case bytes.HasPrefix(raw, []byte("\uFEFF")):
		s.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		s.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		s.encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	text, _ := s.encoding.NewDecoder().Bytes(raw) // what cannot be decoded is replaced
	again, _ := s.encoding.NewEncoder().Bytes(text)
	s.damaged = !bytes.Equal(raw, again)
	s.endings = lineEnding.FindAllString(string(text), -1)
	s.text = lineEnding.ReplaceAllString(string(text), "\n")
	return s
}

// Respell returns the bytes for a new text of the file that holds raw, in its encoding and with its line endings.
func Respell(raw []byte, text string) ([]byte, error) { return decode(raw).encode(text) }

// encode spells a new text as the file is spelled. A line that is still there keeps its own ending, a changed one gets
// that of the line that it replaces, and a new one that of its neighbour.
func (s stored) encode(text string) ([]byte, error) {
	if s.damaged || !utf8.ValidString(text) {
		return nil, errors.New("The file is not UTF-8, so saving would damage it. Convert it to UTF-8 in a text editor, then save again.")
	}
	var out strings.Builder
	offset, line, last := 0, 0, ""
	// write gives lines the endings of the file's lines from the current one on, of which it uses up count.
	write := func(lines string, count int) {
		at := line
		for written := range strings.Lines(lines) {
			content, isEnded := strings.CutSuffix(written, "\n")
			out.WriteString(content)
			if isEnded {
				ending := "\n"
				if len(s.endings) > 0 {
					ending = s.endings[max(0, min(at, line+count-1, len(s.endings)-1))]
				}
				if content == "" && last == "\r" && ending == "\n" {
					ending = last // The two would read as one.
				}
				out.WriteString(ending)
				at, last = at+1, ending
			}
		}
		line += count
	}
	for _, edit := range udiff.Lines(s.text, lineEnding.ReplaceAllString(text, "\n")) {
		write(s.text[offset:edit.Start], strings.Count(s.text[offset:edit.Start], "\n"))
		write(edit.New, strings.Count(s.text[edit.Start:edit.End], "\n"))
		offset = edit.End
	}
	write(s.text[offset:], strings.Count(s.text[offset:], "\n"))
	return s.encoding.NewEncoder().Bytes([]byte(out.String()))
}
