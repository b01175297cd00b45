package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"drover/backend/llm"
	"drover/backend/run"
)

// Conversation is a run as its model sees it.
type Conversation struct {
	System System
	Tools  []llm.ToolSpec
	// Turns ends with the current one.
	Turns []*run.Turn
	// Keep is the first event to include. The current task is included whatever it is.
	Keep int
	// Vision is set for a model that sees images.
	Vision bool
}

// Messages encodes the conversation as the current turn's model needs it.
func (c Conversation) Messages() []llm.Message {
	if c.Turn().Guided {
		return c.Guided(c.Turn().Text)
	}
	return c.native()
}

// Turn is the current turn.
func (c Conversation) Turn() *run.Turn { return c.Turns[len(c.Turns)-1] }

// Steps lists the steps of a turn that compaction has kept.
func (c Conversation) Steps(turn *run.Turn) []*run.Step {
	return turn.Steps[sort.Search(len(turn.Steps), func(i int) bool { return turn.Steps[i].Seq >= c.Keep }):]
}

func (c Conversation) native() []llm.Message {
	messages := c.opening()
	for _, turn := range append(c.earlier(), c.Turn()) {
		task := Paragraphs(c.notifications(turn), turn.Background, turn.Text, c.attachment(turn), turn.Hint, c.digest(turn))
		messages = append(messages, llm.Message{Role: llm.User, Content: task, Images: c.images(turn)})
		for _, step := range c.Steps(turn) {
			messages = append(messages, nativeStep(step, turn == c.Turn())...)
		}
	}
	return messages
}

func nativeStep(step *run.Step, current bool) []llm.Message {
	switch {
	case step.Note != nil && step.Note.ForModel != "":
		return []llm.Message{{Role: llm.User, Content: step.Note.ForModel}}
	case step.Text == "" && len(step.Calls) == 0:
		return nil
	}
	messages := []llm.Message{{Role: llm.Assistant}}
	reply := llm.Message{Role: llm.Assistant}
	// Common templates print a message's text or its calls, and the calls matter more.
	if len(step.Calls) == 0 {
		reply.Content = step.Text
	}
	if current {
		reply.Thinking = step.Thinking
	}
	for _, call := range step.Calls {
		reply.Calls = append(reply.Calls, llm.Call{ID: call.ID, Name: call.Tool, Args: call.Args})
		messages = append(messages, llm.Message{Role: llm.Tool, CallID: call.ID, ToolName: call.Tool, Content: call.Result.Text})
	}
	messages[0] = reply
	return messages
}

// ForSummary asks, in plain messages, for a summary of the turns before the current one.
func (c Conversation) ForSummary() []llm.Message {
	return c.Guided("Summarize our conversation so far for your own later use: my goals, what was decided, found and changed, " +
		"with names and paths, and what is still open. Be brief.")
}

// SummaryLimit is the most tokens that stand in for the turns that compaction dropped.
func SummaryLimit(window int) int { return min(window/12, 600) }

func (c Conversation) opening() []llm.Message {
	if system := Paragraphs(c.System.String(), c.outline()); system != "" {
		return []llm.Message{{Role: llm.System, Content: system}}
	}
	return nil
}

// outline stands in for the turns that compaction dropped: the last summary, and the requests made since.
func (c Conversation) outline() string {
	summary, dropped := c.Turn().Summary, c.Turns[:min(c.begunBeforeKeep(), len(c.Turns)-1)]
	if summary != "" {
		summary = "Summary of the conversation so far:\n" + summary
		for i, turn := range slices.Backward(c.Turns[:len(c.Turns)-1]) {
			if turn.Text == run.CompactCommand && turn.Summary != "" {
				dropped = dropped[min(i+1, len(dropped)):]
				break
			}
		}
	}
	requests := bothEnds(dropped, SummaryLimit(c.Turn().Window), func(turn *run.Turn) string {
		if turn.Text == run.CompactCommand || len(turn.Steps) == 0 || len(c.Steps(turn)) > 0 {
			return ""
		}
		return "- " + Headline(turn.Text, 120) + "\n"
	})
	if requests == "" {
		return summary
	}
	return Paragraphs(summary, "The user's earlier requests:\n"+requests)
}

// begunBeforeKeep counts the turns that compaction has dropped, in whole or in part.
func (c Conversation) begunBeforeKeep() int {
	return sort.Search(len(c.Turns), func(i int) bool { return c.Turns[i].Seq >= c.Keep })
}

// bothEnds describes as many of the first and the last items as fit in about limit tokens, and looks at no other.
func bothEnds[T any](items []T, limit int, describe func(T) string) string {
	var first, last []string
	for spent := 0; len(items) > 0 && spent < limit*4/5; {
		var text string
		if len(last) <= len(first) {
			text, items = describe(items[len(items)-1]), items[:len(items)-1]
			last = append(last, text)
		} else {
			text, items = describe(items[0]), items[1:]
			first = append(first, text)
		}
		spent += Tokens(text)
	}
	if len(items) > 0 {
		first = append(first, fmt.Sprintf("[… %d more left out …]\n", len(items)))
	}
	slices.Reverse(last)
	return Clip(strings.TrimSpace(strings.Join(append(first, last...), "")), limit) // one item may be long
}

func (c Conversation) images(turn *run.Turn) [][]byte {
	if !c.Vision || turn != c.Turn() && turn.Seq < c.Keep {
		return nil
	}
	return turn.Images
}

// earlier lists the finished turns to include. One that failed before its first step, as when the host was down, is left out.
func (c Conversation) earlier() []*run.Turn {
	var turns []*run.Turn
	for _, turn := range c.Turns[max(0, c.begunBeforeKeep()-1) : len(c.Turns)-1] {
		stillMatters := (turn.End.Status == run.Stopped || len(turn.Results) > 0) && turn.Seq >= c.Keep
		if (len(c.Steps(turn)) > 0 || stillMatters) && turn.Text != run.CompactCommand {
			turns = append(turns, turn)
		}
	}
	return turns
}

// AttachmentLimit is the most tokens of piped input that a window takes.
func AttachmentLimit(window int) int { return window / 2 }

func (c Conversation) attachment(turn *run.Turn) string {
	if turn.Attachment == "" || turn != c.Turn() && turn.Seq < c.Keep {
		return ""
	}
	return "Attached input:\n" + Fenced(Clip(turn.Attachment, AttachmentLimit(c.Turn().Window)))
}

// digest stands in for the calls of a turn that compaction dropped.
func (c Conversation) digest(turn *run.Turn) string {
	done := bothEnds(turn.Steps[:len(turn.Steps)-len(c.Steps(turn))], c.Turn().Window/10, func(step *run.Step) (lines string) {
		if step.Note != nil && step.Note.Kind == run.Steering {
			lines = "- " + step.Note.ForModel + "\n"
		}
		for _, call := range step.Calls {
			lines += "- " + call.Tool + " " + Headline(call.Subject, 80) + ": " + cmp.Or(call.Result.Summary, string(call.Result.Outcome)) + "\n"
		}
		return lines
	})
	if done == "" {
		return ""
	}
	return "Done so far, with the results left out to save space:\n" + done
}

// Fenced sets text in a Markdown code block that nothing in the text can close.
func Fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
