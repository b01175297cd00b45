package engine

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"drover/backend/excerpt"
	"drover/backend/run"
	"drover/backend/store"
	"drover/backend/view"
)

// MaxChatHits is the most chats that a search lists.
const MaxChatHits = 50

// ChatHit is a chat that a search found.
type ChatHit struct {
	Chat    view.Chat `json:"chat"`
	Matches int       `json:"matches" doc:"How many messages match. With none, its title does."`
	Excerpt string    `json:"excerpt,omitempty" doc:"From the latest of them."`
	ByUser  bool      `json:"by_user,omitempty" doc:"The user wrote that one."`
	Message string    `json:"message,omitempty" doc:"The id of the user's message that it is, or that it answers."`
}

// SearchChats lists, newest first, the stored chats with a title, message or answer that holds every word of the query
// in any letter case. Words in double quotes must stand together. With no workspace it searches all of them.
func (e *Engine) SearchChats(ctx context.Context, workspace, query string) ([]ChatHit, error) {
	words := wordsOf(query)
	if len(words) == 0 {
		return nil, invalid("The search is empty. Give a word to look for.")
	}
	heads, err := e.disk.Heads()
	heads = slices.DeleteFunc(heads, func(head run.Head) bool { return head.Unlisted || workspace != "" && head.Workspace != workspace })
	slices.SortFunc(heads, func(a, b run.Head) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	hits := []ChatHit{}
	for batch := range slices.Chunk(heads, MaxChatHits) {
		if err = cmp.Or(err, ctx.Err()); err != nil || len(hits) >= MaxChatHits {
			break
		}
		found := make([]ChatHit, len(batch))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, head := range batch {
			group.Go(func() (err error) {
				found[i], err = e.searchChat(head, &matcher{words: words})
				return err
			})
		}
		err = group.Wait()
		hits = append(hits, slices.DeleteFunc(found, func(hit ChatHit) bool { return hit.Chat.ID == "" })...)
	}
	return hits[:min(len(hits), MaxChatHits)], err
}

// searchChat returns a zero hit for a chat that does not match.
func (e *Engine) searchChat(head run.Head, m *matcher) (hit ChatHit, err error) {
	const excerptWidth = 120
	err = e.disk.Said(head.ID, func(said []store.Saying) {
		for _, saying := range slices.Backward(said) {
			at := m.find(saying.Text)
			if at < 0 {
				continue
			}
			if hit.Matches++; hit.Matches == 1 {
				hit.Excerpt, hit.ByUser, hit.Message = excerpt.Around(string(saying.Text), at, excerptWidth), saying.ByUser, string(saying.Message)
			}
		}
	})
	if hit.Matches > 0 || m.find([]byte(head.Title)) >= 0 {
		hit.Chat = chatOf(head)
	}
	return hit, err
}

type matcher struct {
	words [][]byte
	// buffer is reused, since a search lowers every message.
	buffer []byte
}

func wordsOf(query string) (all [][]byte) {
	for i, part := range strings.Split(query, `"`) {
		words := strings.Fields(part)
		if isQuoted := i%2 == 1; isQuoted && len(words) > 0 {
			words = []string{strings.Join(words, " ")}
		}
		for _, word := range words {
			all = append(all, lowered(nil, []byte(word)))
		}
	}
	return all
}

// find returns where the first word is in a text that holds them all, or else -1.
func (m *matcher) find(text []byte) int {
	m.buffer = lowered(m.buffer, text)
	if slices.ContainsFunc(m.words, func(word []byte) bool { return !bytes.Contains(m.buffer, word) }) {
		return -1
	}
	return bytes.Index(m.buffer, m.words[0])
}

// lowered copies text to the buffer in lower case. It keeps every offset, so the few letters whose lower case has
// another length stay as they are.
func lowered(buffer, text []byte) []byte {
	buffer = append(buffer[:0], text...)
	for i := 0; i < len(buffer); i++ {
		if b := buffer[i]; b < utf8.RuneSelf {
			if b-'A' <= 'Z'-'A' {
				buffer[i] += 'a' - 'A'
			}
			continue
		}
		r, size := utf8.DecodeRune(buffer[i:])
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == size {
			utf8.EncodeRune(buffer[i:], lower)
		}
		i += size - 1
	}
	return buffer
}
