package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"drover/backend/run"
)

// Size estimates the conversation's tokens.
func (c Conversation) Size() int { return Size(c.Messages(), c.Tools) }

// Room is how much of a window a request may fill. The rest is for the reply.
func Room(window int) int { return window - min(window/5, 4096) }

// OutputLimit is the most bytes for each result of a step with the given number of calls.
func (c Conversation) OutputLimit(calls int) int {
	const least, most = 150, 8000 // tokens
	window := c.Turn().Window
	free := Room(window) - c.fixedSize() - window/10
	return BytesPerToken * max(least, min(most, window/4, free/calls))
}

// fixedSize is what no compaction removes.
func (c Conversation) fixedSize() int {
	turn := c.Turn()
	c.Turns = []*run.Turn{{Seq: turn.Seq, Asked: turn.Asked, Prepared: turn.Prepared}}
	return c.Size()
}

// Fit returns the first event to keep so that the conversation fits in limit tokens. When it has to drop anything it
// drops much, because every compaction makes the model read the prompt again. The current task and the latest results
// always stay; if they do not fit, the error says what takes the space.
func (c Conversation) Fit(limit int) (keep int, err error) {
	if c.Size() <= limit {
		return c.Keep, nil
	}
	var cuts []int
	for _, turn := range c.Turns {
		cuts = append(cuts, turn.Seq)
		for _, step := range turn.Steps {
			if step.Note == nil {
				cuts = append(cuts, step.Seq)
			}
		}
	}
	cuts = slices.DeleteFunc(cuts, func(cut int) bool { return cut <= c.Keep })
	fixed := c.fixedSize()
	target := fixed + (limit-fixed)/2
	first := sort.Search(len(cuts), func(i int) bool {
		cut := c
		cut.Keep = cuts[i]
		return cut.Size() <= target
	})
	if len(cuts) > 0 {
		c.Keep = cuts[min(first, len(cuts)-1)]
	}
	if c.Size() > limit {
		return 0, c.noRoom()
	}
	return c.Keep, nil
}

func (c Conversation) noRoom() error {
	type share struct {
		name   string
		tokens int
	}
	turn := c.Turn()
	shares := []share{
		{"the message", Tokens(turn.Text) + Tokens(turn.Background) + Tokens(c.attachment(turn))},
		{"the tools", Size(nil, c.Tools)},
		{"the latest results", c.Size() - c.fixedSize()},
	}
	for _, section := range c.System {
		shares = append(shares, share{section.Name, Tokens(section.Text)})
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.tokens, a.tokens) })
	var parts []string
	for _, share := range shares[:3] {
		if share.tokens > 0 {
			parts = append(parts, fmt.Sprintf("%s (about %d)", share.name, share.tokens))
		}
	}
	return &run.Problem{Code: run.NoRoom, Message: fmt.Sprintf(
		"A window of %d tokens leaves no room to work. Most of it goes to %s. Shorten that, or raise the context window.",
		turn.Window, strings.Join(parts, ", "))}
}
