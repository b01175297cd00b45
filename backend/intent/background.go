package intent

import (
	"regexp"
	"slices"
)

// backgroundWish matches an order that is set off at either end of a request. Elsewhere the words may be its subject, as in
// "Make the upload run in the background".
var backgroundWish = regexp.MustCompile(`(?is)^(` + inBackground + `[,:]\s+)|([,.;]\s+(?:(?:do|run) (?:it|this) )?` + inBackground + `[.!]?)$|^run .*(\s` + inBackground + `[.!]?)$`)

const inBackground = `(?:in the background|as a (?:background )?job)`

// CutBackgroundWish returns a request without its order to work in the background, and whether it had one.
func CutBackgroundWish(text string) (rest string, found bool) {
	groups := backgroundWish.FindStringSubmatchIndex(MaskQuotes(text))
	if groups == nil {
		return text, false
	}
	at := slices.DeleteFunc(groups[2:], func(index int) bool { return index < 0 })
	return text[:at[0]] + text[at[1]:], true
}
