package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"drover/backend/mcpconfig"
	"drover/backend/view"
)

const (
	leadAgent = "lead"
	// subjectWidth keeps a long command or task from flooding the activity.
	subjectWidth = 160
)

// transcript is a chat's runs by id, each with all of its items.
type transcript map[string]view.Run

func (t transcript) apply(update view.ChatUpdate) {
	for _, run := range update.Runs {
		items := make([]view.Item, run.ItemCount)
		copy(items, t[run.ID].Items)
		for _, item := range run.Items {
			items[item.Index] = item
		}
		run.Items = items
		t[run.ID] = run
	}
}

func settled(call *view.Call) bool {
	return !slices.Contains([]string{"pending", "waiting", "running"}, call.Status)
}

// speaksForItself reports whether a call started a subagent, whose receipt is then its outcome.
func speaksForItself(runs transcript, call *view.Call) bool {
	return runs[call.Run].EndedAt != nil && runs[call.Run].Job == ""
}

func activityLine(mark, agent, text string) string {
	return fmt.Sprintf("%s [%s] %s", mark, oneLine(agent), oneLine(text))
}

// toolOf names an MCP tool as the window does, by its server and itself.
func toolOf(call *view.Call) string {
	if strings.HasPrefix(call.Tool, mcpconfig.Prefix) {
		return view.Doing(call.Tool)
	}
	return call.Tool
}

func callLine(agent string, call *view.Call) string {
	if call.Subject == "" {
		return activityLine("⚙", agent, toolOf(call))
	}
	return activityLine("⚙", agent, toolOf(call)+": "+shorten(call.Subject, subjectWidth))
}

func outcomeLine(agent string, call *view.Call) string {
	if call.Status == "ok" {
		return activityLine("✓", agent, toolOf(call)+" "+cmp.Or(call.Summary, "done"))
	}
	outcome := toolOf(call) + " " + call.Status
	if call.Summary != "" && !strings.EqualFold(call.Summary, call.Status) {
		outcome += ": " + call.Summary
	}
	return activityLine("✗", agent, outcome)
}

func noticeLine(agent string, notice *view.Notice) string {
	return activityLine("!", agent, notice.Text)
}

// receiptLines ends with a warning for each claim that the run's log does not bear out.
func receiptLines(agent string, end *view.End) string {
	parts := slices.DeleteFunc([]string{end.Status, end.Receipt.Summary, end.Model}, func(part string) bool { return part == "" })
	lines := []string{activityLine("■", agent, strings.Join(parts, " · "))}
	for _, flag := range end.Receipt.Flags {
		lines = append(lines, activityLine("!", agent, "Warning: "+flag))
	}
	return strings.Join(lines, "\n")
}
