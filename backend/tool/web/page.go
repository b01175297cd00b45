package web

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"drover/backend/intent"
	"drover/backend/tool"
)

const (
	// noteRoom is kept free for the line that says how to read on.
	noteRoom = 110
	// excerptSize and passageSize are in bytes. A small model reads an excerpt in a few seconds.
	excerptSize = 1300
	passageSize = 420
	// runnerUpShare is how near to the best passage's score another must come to be shown too.
	runnerUpShare = 0.4
)

// page is a document that was fetched. Redirects may have led from asked to address.
type page struct {
	document
	asked, address string
}

func (p *page) show(args fetchArguments, limit int) (tool.Result, error) {
	header := "Page: " + tool.Clip(p.address, limit/4) + "\n"
	if p.Title != "" {
		header += "Title: " + tool.Clip(p.Title, min(limit/8, 160)) + "\n"
	}
	room := max(limit-len(header)-noteRoom, utf8.UTFMax)
	start := max(args.Offset, 0)
	if start >= len(p.Text) {
		return tool.Result{}, fmt.Errorf("The page ends at offset %d, so there is nothing at %d.", len(p.Text), start)
	}
	var body, summary string
	if args.Find != "" && start == 0 {
		body, summary = excerpt(p.Text, args.Find, min(room, excerptSize))
	} else {
		body, summary = part(p.Text, start, room)
	}
	return tool.Result{
		Text: header + "\n" + body, Summary: summary,
		Fetched: []string{p.address}, Links: append(intent.Addresses(body), p.address),
	}, nil
}

// part is the text from an offset on, as far as it fits.
func part(text string, start, room int) (body, summary string) {
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	body = opening(text[start:], room)
	end := start + len(body)
	summary = tool.Count(len(strings.Fields(body)), "word", "words")
	if len(body) < len(text) {
		summary += fmt.Sprintf(" of %d", len(strings.Fields(text)))
	}
	if end < len(text) {
		body += fmt.Sprintf("\n[%d%% of the page is left. For more, fetch it with offset %d, or with find.]", max(1, 100*(len(text)-end)/len(text)), end)
	}
	return body, summary
}

// opening is the start of a text within size bytes. It ends at the best break in its second half.
func opening(text string, size int) string {
	if len(text) <= size {
		return text
	}
	text = tool.Clip(text, size)
	for _, joint := range []string{"\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text, joint); at > size/2 {
			return text[:at+len(joint)]
		}
	}
	return text
}

var markdownLink = regexp.MustCompile(`\[([^\]]*)\]\(https?://(?:[^\s()]|\([^\s()]*\))*\)`)

// excerpt is the passages that best match a question, in the page's order and without the targets of their links.
func excerpt(text, question string, room int) (body, summary string) {
	text = markdownLink.ReplaceAllString(text, "$1")
	if len(text) <= room {
		return part(text, 0, room)
	}
	passages := passagesOf(text, min(passageSize, room))
	scores := score(passages, question)
	order := make([]int, len(passages))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	best := scores[order[0]]
	if best == 0 {
		return strings.TrimSpace(passages[0]) + "\n[Nothing matches, so this is the start of the page.]", "no match"
	}
	const gap = "\n…\n"
	var picked []int
	for _, i := range order {
		if size := len(passages[i]); scores[i] >= runnerUpShare*best && size <= room {
			picked, room = append(picked, i), room-size-len(gap)
		}
	}
	slices.Sort(picked)
	shown := make([]string, len(picked))
	for at, i := range picked {
		shown[at] = strings.TrimSpace(passages[i])
	}
	return strings.Join(shown, gap), tool.Count(len(picked), "passage", "passages")
}

// passagesOf cuts a text into pieces of at most size bytes. A heading starts a piece, so it stays with its text.
func passagesOf(text string, size int) []string {
	var passages []string
	for text != "" {
		passage := opening(text, size)
		if heading := strings.Index(passage, "\n\n#"); heading > 0 {
			passage = passage[:heading+2]
		}
		passages, text = append(passages, passage), text[len(passage):]
	}
	return passages
}

// score gives each passage the weight of the question's terms that it holds. A term weighs more the fewer hold it.
func score(passages []string, question string) []float64 {
	lower, scores := make([]string, len(passages)), make([]float64, len(passages))
	for i, passage := range passages {
		lower[i] = strings.ToLower(oneLine(passage))
	}
	for _, term := range termsOf(question) {
		var holders []int
		for i, passage := range lower {
			if strings.Contains(passage, term) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += math.Log(1 + float64(len(passages))/float64(len(holders)))
		}
	}
	return scores
}

// termsOf lists the stems of a question, and its pairs of words, which tell a phrase from words that are merely near.
func termsOf(question string) (terms []string) {
	for _, term := range intent.Terms(question) {
		terms = append(terms, term.Stem)
	}
	stems := slices.Clone(terms)
	words := strings.Fields(strings.ToLower(strings.Trim(intent.Query(question), `"`)))
	for i := 1; i < len(words); i++ {
		pair := words[i-1] + " " + words[i]
		if slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(pair, stem) }) {
			terms = append(terms, pair)
		}
	}
	return terms
}
