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

// encode spells a new text as the file is spelled. A line that is still there keeps its own ending, and a new one gets
// that of the first line.
func (s stored) encode(text string) ([]byte, error) {
	if s.damaged || !utf8.ValidString(text) {
		return nil, errors.New("The file is not UTF-8, so saving would damage it. Convert it to UTF-8 in a text editor, then save again.")
	}
	newline := "\n"
	if len(s.endings) > 0 {
		newline = s.endings[0]
	}
	var out strings.Builder
	offset, line := 0, 0
	advance := func(to int, keep bool) {
		for old := range strings.Lines(s.text[offset:to]) {
			content, isEnded := strings.CutSuffix(old, "\n")
			if isEnded {
				content += s.endings[line]
				line++
			}
			if keep {
				out.WriteString(content)
			}
		}
		offset = to
	}
	for _, edit := range udiff.Lines(s.text, lineEnding.ReplaceAllString(text, "\n")) {
		advance(edit.Start, true)
		advance(edit.End, false)
		out.WriteString(strings.ReplaceAll(edit.New, "\n", newline))
	}
	advance(len(s.text), true)
	return s.encoding.NewEncoder().Bytes([]byte(out.String()))
}
