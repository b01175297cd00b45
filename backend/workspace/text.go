package workspace

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// sniffLength is how far git, too, looks for a NUL before it calls a file text.
const sniffLength = 8000

// encodingOf goes by the BOM. Without one the bytes are left as they are, so that a file in a legacy encoding
// survives an edit.
func encodingOf(raw []byte) (e encoding.Encoding, bom []byte) {
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		return encoding.Nop, raw[:3]
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), raw[:2]
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), raw[:2]
	default:
		return encoding.Nop, nil
	}
}

// Decode returns a file's content as UTF-8 without a BOM. Line endings are kept.
func Decode(raw []byte) []byte {
	e, bom := encodingOf(raw)
	if e == encoding.Nop {
		return raw[len(bom):]
	}
	decoded, _ := e.NewDecoder().Bytes(raw[len(bom):]) // Bad input becomes U+FFFD, never an error.
	return decoded
}

// EncodeLike undoes Decode, with the BOM and encoding of original.
func EncodeLike(original []byte, content string) []byte {
	e, bom := encodingOf(original)
	encoded, _ := e.NewEncoder().Bytes([]byte(content))
	return append(bytes.Clone(bom), encoded...)
}

// Text returns a file's content as people and models read it: LF endings and no BOM.
func Text(raw []byte) string { return string(Plain(raw)) }

// Plain is Text as bytes, which may be those of raw.
func Plain(raw []byte) []byte {
	decoded := Decode(raw)
	if bytes.IndexByte(decoded, '\r') < 0 {
		return decoded
	}
	return bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
}

func isBinary(raw []byte) bool {
	return bytes.IndexByte(Decode(raw[:min(len(raw), sniffLength)]), 0) >= 0
}
