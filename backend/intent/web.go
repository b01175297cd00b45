package intent

import (
	"regexp"
	"slices"
	"strings"
)

var (
	webAddress = regexp.MustCompile("(?i)\\b(?:https?://|www\\.)[^\\s<>\"`“”]+")
	fenced     = regexp.MustCompile("(?s)```.*?(```|\\z)")
	// pointsAtPage matches the words before an address that is to be read, as opposed to written somewhere.
	pointsAtPage = regexp.MustCompile(`(?i)\b(read|fetch|open|see|summari[sz]e|according to|described (at|in|on))\W+$`)
	listMarker   = regexp.MustCompile(`^\s*([-*]|\d+[.)])?\s*<?$`)

	searchOrder = regexp.MustCompile(`(?i)\b(?:(?:search|check|browse|ask|use) (?:the )?(?:web|internet)|(?:search|look|check|research) online|(?:do|run) an? (?:web|internet) search)` +
		`(?: (?:for|about|on|to find(?: out)?))?(?:[:,]|\s|\.?$)|\b(?:on|from) the (?:web|internet)\s*(?:[.,?!]|$)`)
	searchesOnline = regexp.MustCompile(`(?i)^(?:look up|search for|research)\b[^.?!]*\b(online)\s*(?:[.,?!]|$)`)
	webAsAdjective = regexp.MustCompile(`(?i)\bweb (app|application|server|folder|package|client|ui|tools?|module|page|site|code|directory|service|api)\b`)
	researchVerb   = regexp.MustCompile(`(?i)^(research|investigate|look (up|into)|find( out)?( about)?|search( for)?|tell me( about)?)\s+`)
	wholePage      = regexp.MustCompile(`(?i)\b(summar\w+|tl;?dr|overview|translate|gist)\b`)
)

// Addresses lists the web addresses in a text, once each, with a scheme and without a fragment.
func Addresses(text string) []string {
	var addresses []string
	seen := map[string]bool{}
	for _, typed := range webAddress.FindAllString(text, -1) {
		if address := completed(typed); !seen[address] {
			addresses, seen[address] = append(addresses, address), true
		}
	}
	return addresses
}

// completed takes off the punctuation and the Markdown around an address, and keeps brackets that belong to it.
func completed(typed string) string {
	depth := 0
	if end := strings.IndexFunc(typed, func(r rune) bool {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		return depth < 0 || r == '#'
	}); end >= 0 {
		typed = typed[:end]
	}
	typed = strings.TrimRight(typed, ".,;:!?'*")
	if strings.EqualFold(typed[:min(4, len(typed))], "www.") {
		return "https://" + typed
	}
	return typed
}

// Pages lists the addresses that a request wants read. One in pasted material, or one that is the value of a change,
// is not among them.
func Pages(text string) []string {
	request := Parse(text)
	isOrder := request.Changes() || request.Has(Command)
	var pages []string
	for i, line := range strings.Split(fenced.ReplaceAllString(strings.TrimSpace(Gist(text)), ""), "\n") {
		for _, at := range webAddress.FindAllStringIndex(line, -1) {
			before, address := line[:at[0]], completed(line[at[0]:at[1]])
			standsAlone := listMarker.MatchString(before) && strings.TrimSpace(strings.TrimPrefix(line[at[1]:], ">")) == ""
			if (i == 0 && pointsAtPage.MatchString(before) || !isOrder && (i == 0 || standsAlone)) && !slices.Contains(pages, address) {
				pages = append(pages, address)
			}
		}
	}
	return pages
}

// WantsSearch reports whether a request says to search the web.
func WantsSearch(text string) bool {
	return slices.ContainsFunc(Parse(text), func(clause Clause) bool {
		opening, _, _ := strings.Cut(MaskQuotes(clause.Text), "\n")
		opening = webAsAdjective.ReplaceAllString(withoutLeadIn(opening), "")
		return (clause.Kind == Question || clause.Kind == Unclear) && (searchOrder.MatchString(opening) || searchesOnline.MatchString(opening))
	})
}

// WantsWeb reports whether a request says to search the web or to read a page.
func WantsWeb(text string) bool { return WantsSearch(text) || len(Pages(text)) > 0 }

// Topic is what a request wants from the web, without its addresses and the words that say to look there.
func Topic(text string) string {
	text = withoutLeadIn(webAddress.ReplaceAllString(Gist(text), " "))
	if at := searchesOnline.FindStringSubmatchIndex(text); at != nil {
		text = text[:at[2]] + text[at[3]:]
	}
	text = researchVerb.ReplaceAllString(withoutLeadIn(searchOrder.ReplaceAllString(text, " ")), "")
	return strings.Trim(strings.Join(strings.Fields(text), " "), " .,:;?!")
}

const briefWords = 24

// IsBrief reports whether a topic is short enough to be searched for as it stands.
func IsBrief(topic string) bool {
	return len(strings.Fields(topic)) <= briefWords && len(topic) <= 12*briefWords
}

// Query is the start of a request's Topic, as much as a search takes.
func Query(text string) string {
	words := strings.Fields(Topic(text))
	return strings.Join(words[:min(len(words), briefWords)], " ")
}

// WantsWholePage reports whether a request is about a page as a whole, and not about something in it.
func WantsWholePage(text string) bool {
	return wholePage.MatchString(Topic(text)) || len(Terms(Topic(text))) == 0
}
