package view

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Export is a chat as a file.
type Export struct {
	Name     string `json:"name" doc:"A file name made of its title."`
	Markdown string `json:"markdown"`
}

var (
	notInFileName = regexp.MustCompile(`[^\p{L}\p{N}]+`)
	backticks     = regexp.MustCompile("`+")
	fence         = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})(.*)$")
)

// Exported sets out a whole chat: what was said, one line for each call, the diffs, and each subagent's run as a quotation.
// It leaves out what the tools read and the models thought.
func Exported(chat ChatUpdate) Export {
	const longestName = 60
	title, runs := cmp.Or(chat.Chat.Title, "New chat"), map[string]Run{}
	for _, run := range chat.Runs {
		runs[run.ID] = run
	}
	name := []rune(notInFileName.ReplaceAllString(strings.ToLower(title), "-"))
	header := fmt.Sprintf("# %s\n\n%s · %s\n\n", title, code(chat.Chat.Workspace), chat.Chat.UpdatedAt.Local().Format("2 January 2006, 15:04"))
	return Export{
		Name:     cmp.Or(strings.Trim(string(name[:min(len(name), longestName)]), "-"), "chat") + ".md",
		Markdown: header + markdownOf(runs, runs[chat.Chat.ID], true) + "\n",
	}
}

func markdownOf(runs map[string]Run, run Run, isLead bool) string {
	var blocks []string
	add := func(more ...string) { blocks = append(blocks, more...) }
	for _, item := range run.Items {
		switch {
		case item.Message != nil && isLead:
			add("## You", closed(item.Message.Text))
			if item.Message.Attachment != "" {
				add(fenced("", item.Message.Attachment))
			}
			if item.Message.Images > 0 {
				add(fmt.Sprintf("*Images attached: %d*", item.Message.Images))
			}
			add("## Drover")
		case item.Message != nil:
			add("**Task:** " + closed(item.Message.Text))
		case item.Reply != nil && item.Reply.Text != "":
			add(closed(item.Reply.Text))
		case item.Call != nil:
			add(callLine(item.Call))
			if item.Call.Diff != "" {
				add(fenced("diff", item.Call.Diff))
			}
			if child, isShown := runs[item.Call.Run]; isShown {
				delete(runs, child.ID) // A follow-up names the same run again.
				add("> " + strings.ReplaceAll(markdownOf(runs, child, false), "\n", "\n> "))
			}
		case item.Notice != nil:
			add(item.Notice.Text)
		case item.End != nil:
			add(item.End.Receipt.Flags...)
			if item.End.Problem != nil {
				add(item.End.Problem.Message)
			}
			add("*" + item.End.Status + " · " + item.End.Receipt.Summary + "*")
		}
	}
	return strings.Join(blocks, "\n\n")
}

func callLine(call *Call) string {
	line := "- " + call.Verb
	if call.Subject != "" {
		line += " " + code(call.Subject)
	}
	return line + " (" + cmp.Or(call.Summary, call.Status) + ")"
}

// closed ends a code block that a text leaves open, which would swallow the rest of the file.
func closed(text string) string {
	text, open := strings.TrimSpace(text), ""
	for line := range strings.SplitSeq(text, "\n") {
		switch match := fence.FindStringSubmatch(strings.TrimSuffix(line, "\r")); {
		case match == nil:
		case open == "" && !strings.Contains(match[2], "`"):
			open = match[1]
		case strings.HasPrefix(match[1], open) && strings.TrimSpace(match[2]) == "":
			open = ""
		}
	}
	return strings.TrimSuffix(text+"\n"+open, "\n")
}

// delimiter is a run of backticks that is longer than any in the text.
func delimiter(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	mark := delimiter(text, 1)
	if len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

func fenced(language, text string) string {
	mark := delimiter(text, 3)
	return mark + language + "\n" + strings.TrimRight(text, "\n") + "\n" + mark
}
