package web

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ledongthuc/pdf"
)

// convertPDF returns the text in the order in which it is drawn. The library panics on a damaged file.
func convertPDF(body []byte, _ string) (document, error) {
	file, err := pdf.NewReader(bytes.NewReader(body), int64(len(body)))
	switch {
	case errors.Is(err, pdf.ErrInvalidPassword):
		return document{}, errors.New("the PDF needs a password")
	case err != nil:
		return document{}, fmt.Errorf("the PDF is damaged or of a kind that Drover cannot open (%w)", err)
	}
	var text pdfText
	for number := range file.NumPage() {
		page := file.Page(number + 1)
		text.draw(page.V.Key("Contents"), page.Resources())
		text.pending = "\n\n"
	}
	return document{Title: file.Trailer().Key("Info").Key("Title").Text(), Text: ligatures.Replace(text.String())}, nil
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// pdfText gathers the strings of a PDF. Many files hold no spaces or line breaks, only moves, which the library's own
// plain text drops.
type pdfText struct {
	strings.Builder
	// pending is the break that the moves since the last string stand for.
	pending string
	// y is the height of the current line and shownY that of the last string. scale is that of the text matrix.
	y, shownY, scale float64
	// Some programs move between words and some between glyphs. Those that write real spaces move only to kern, or to
	// start a new block. sinceMove and sinceBlock count the glyphs that were shown.
	sinceMove, sinceBlock int
	writesSpaces          bool
}

func (t *pdfText) draw(content, resources pdf.Value) {
	const wordGap = -180 // thousandths of the font's size
	if content.IsNull() {
		return
	}
	fonts := map[string]pdf.TextEncoding{}
	var font pdf.TextEncoding
	pdf.Interpret(content, func(stack *pdf.Stack, operator string) {
		last := stack.Pop()
		first := last
		var scale float64
		for place := 1; stack.Len() > 0; place++ {
			if first = stack.Pop(); place == 2 {
				scale = first.Float64()
			}
		}
		switch operator {
		case "Tf":
			if fonts[first.Name()] == nil {
				fonts[first.Name()] = (&pdf.Font{V: resources.Key("Font").Key(first.Name())}).Encoder()
			}
			font = fonts[first.Name()]
		case "BT":
			t.y, t.scale = 0, 1
		case "Tm":
			t.move(last.Float64(), t.sinceBlock > 1)
			t.scale, t.sinceBlock = scale, 0
		case "Td", "TD":
			t.move(t.y+t.scale*last.Float64(), t.sinceMove > 1 && !t.writesSpaces)
		case "T*":
			t.need("\n")
		case "'", `"`:
			t.need("\n")
			t.show(font, last)
		case "Tj":
			t.show(font, last)
		case "TJ":
			for i := range last.Len() {
				if last.Index(i).Float64() < wordGap {
					t.need(" ")
				}
				t.show(font, last.Index(i))
			}
		case "Do":
			if form := resources.Key("XObject").Key(last.Name()); form.Key("Subtype").Name() == "Form" {
				t.draw(form, form.Key("Resources"))
			}
		}
	})
}

func (t *pdfText) move(y float64, isSpace bool) {
	if t.y, t.sinceMove = y, 0; isSpace {
		t.need(" ")
	}
}

func (t *pdfText) need(gap string) {
	if !strings.HasPrefix(t.pending, "\n") {
		t.pending = gap
	}
}

func (t *pdfText) show(font pdf.TextEncoding, shown pdf.Value) {
	if font == nil || shown.RawString() == "" {
		return
	}
	text := font.Decode(shown.RawString())
	if math.Abs(t.y-t.shownY) > 1 {
		t.need("\n")
	}
	before, _ := utf8.DecodeLastRuneInString(t.String())
	if t.pending != " " || !unicode.IsSpace(before) && !strings.HasPrefix(text, " ") {
		t.WriteString(t.pending)
	}
	t.WriteString(text)
	t.pending, t.shownY, t.writesSpaces = "", t.y, t.writesSpaces || strings.Contains(text, " ")
	t.sinceMove += utf8.RuneCountInString(text)
	t.sinceBlock += utf8.RuneCountInString(text)
}
