package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/view"
)

func terminalScreen() (*screen, *strings.Builder) {
	var shown strings.Builder
	return &screen{out: &shown, log: &shown, streams: true}, &shown
}

func TestAReplyLooksTheSameWhereverItsStreamIsCut(t *testing.T) {
	const reply = "Naïve \x1b[1mbold\x1b[0m\r\n\n  code \x1b]8;;link\x07end.\n"
	for cut := range reply {
		s, shown := terminalScreen()
		s.stream("lead", reply[:cut])
		s.reply("lead", reply)
		require.NoError(t, s.finish(runResult{Answer: reply}))
		assert.Equal(t, "Naïve bold\n\n  code end.\n", shown.String(), "cut at %d", cut)
	}
}

func TestOnlyWhatWasNotStreamedIsPrintedAtTheEnd(t *testing.T) {
	s, shown := terminalScreen()
	s.reply("explorer", "Yes")
	require.NoError(t, s.finish(runResult{Answer: "Yesterday it broke.\n\nYes"}))
	assert.Equal(t, "Yes\nYesterday it broke.\n", shown.String())
}

func TestAReplyBegunAgainStartsOnItsOwnLine(t *testing.T) {
	s, shown := terminalScreen()
	s.stream("lead", "First tr")
	s.reply("lead", "Second try.")
	assert.Equal(t, "First tr\nSecond try.\n", shown.String())
}

func TestASequenceThatNeverEndsHidesAtMostItsLine(t *testing.T) {
	assert.Equal(t, "one\ntwo\tthree", plain("one\x1b]0;\ntwo\t\u009b\bthree"))
}

func TestAnApprovalShowsWhatControlCharactersWouldHide(t *testing.T) {
	shown := describeApproval(view.Approval{Agent: "lead", Verb: "run", Subject: "rm x\r\x1b[Kls \u202e"})
	assert.Equal(t, "\n"+`? lead wants to run rm x\r\x1b[Kls \u202e`, shown)
}

func TestOnlyAPlainChoiceAllowsACall(t *testing.T) {
	for _, line := range []string{"", "yes but not that file", "c", "p", "sure"} {
		_, understood := parseAnswer(line, false)
		assert.False(t, understood, line)
	}
	for line, want := range map[string]engine.Answer{
		"Y":             {Decision: "once"},
		"chat":          {Decision: "chat"},
		"No, use tabs.": {Decision: "deny", Reason: "use tabs."},
	} {
		answer, understood := parseAnswer(line, true)
		assert.True(t, understood, line)
		assert.Equal(t, want, answer)
	}
}
