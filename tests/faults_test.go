package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// knownFaults lists what goes wrong in programs of Drover's kind, each with the tests that show that it does not here.
// A name with spaces is the title of a test of the front end.
var knownFaults = [54]struct {
	fault string
	tests []string
}{
	{"the server drops the top of a long prompt", []string{"ARequestPinsEverythingThatOllamaWouldOtherwiseChoose", "ALongChatFitsASmallWindow"}},
	{"a tool result pushes the task out", []string{"ASubagentReadsFiftyFilesInASmallWindowAndKeepsItsTask"}},
	{"the prompt fills the window before a word is typed", []string{"TheLeadsFirstRequestStaysUnder1200Tokens", "APreviewIsTheRealFirstRequestAndAsksNoModel", "APreviewCountsTheSkillsThatAreLoadedAtTheStart", "a server is added by form"}},
	{"a model is loaded at its largest window", []string{"AModelIsLoadedAsItsModelfileSaysAndNeverAtItsMaximumUnasked", "ALoadedModelIsListedWithItsSpillAndUnloaded"}},
	{"compaction overflows, or is tried without end", []string{"AnOverflowIsCompactedAndNeverSentAgain", "CompactReplacesTheHistoryByASummaryOrElseByTheRequests"}},
	{"a call comes as JSON in the text", []string{"ACallThatWasWrittenAsTextSaysSoAndStillNeedsApproval", "QuotedUnknownAndUnfinishedCallsStayText"}},
	{"a call comes as unclosed tags", []string{"ACallThatWasWrittenAsTextSaysSoAndStillNeedsApproval", "ACallIsRecoveredInEachForm"}},
	{"the server fails to parse a call", []string{"ACallThatTheServerCannotParseIsAskedForAgainWithANoteButNotForEver"}},
	{"a delegation uses other keys", []string{"ADelegationIsUnderstoodUnderOtherKeysAndABatchAlsoAsText", "OnlyRealAgentsAreOfferedAndAWrongCallIsShownARightOne"}},
	{"a list or a number comes as text", []string{"NearMissesAreUnderstood", "ADelegationIsUnderstoodUnderOtherKeysAndABatchAlsoAsText"}},
	{"a report rests on no call", []string{"ASubagentThatOnlyClaimsAChangeIsSentBackOnceAndThenFlagged", "TheLeadDelegatesAndEachSideSeesOnlyItsOwn"}},
	{"a file is claimed by an agent that cannot write", []string{"AFileThatAnAgentWithNoWritingToolClaimsIsNotAmongItsChanges", "InstructionsThatTheToolsCannotFollowAreNoted"}},
	{"a subagent cannot be asked again", []string{"AFollowUpKeepsWhatTheSubagentKnewAndTheLeadHearsOfIt"}},
	{"a result never reaches the lead", []string{"ARunTreeCutAfterAnyCommitFinishesWithNoWriteRepeatedAndEachResultOnce", "ASubagentThatFailsHandsBackWhatItDidAndWhy", "AtItsLimitASubagentWrapsUpAndIsMarkedPartial"}},
	{"an empty reply passes for an answer", []string{"ThinkingAloneIsNoAnswerButKeepsItsCalls", "SilenceIsNeverSuccess"}},
	{"subagents evict each other's prompts", []string{"SubagentsTakeTurnsAndOneCanBeStoppedAlone", "ARunKeepsTheSlotAcrossQuickToolsButNotSlowOnesOrForEver", "ASubagentThatWaitsForApprovalLetsAnotherUseTheModel"}},
	{"models are swapped back and forth", []string{"SixTasksThatAlternateBetweenTwoModelsLoadEachOnce", "ABusyModelDoesNotStarveAnother", "AChatGoesBeforeJobsThatWereThereFirst"}},
	{"a side request reloads the model", []string{"ATitleASummaryAndASubagentCauseNoReload", "AgentsOnOneModelShareOneLoad"}},
	{"a slow prompt is given up on", []string{"AnHourOfSilenceBeforeOrInAReplyEndsNothing", "APaneShowsTheWaitAndThenThinkingTextStepsContextAndModel"}},
	{"a long, silent call is given up on", []string{"AnHourOfSilenceBeforeOrInAReplyEndsNothing", "SilenceIsReportedOnlyWhenTheHostIsGoneOrItIsVeryLong"}},
	{"the prompt's start changes with each turn", []string{"EachRequestExtendsTheLastAndCanBeShownExactly", "AJobThatStartsAndEndsLeavesTheLeadsPrefixAsItWas"}},
	{"a subagent shows nothing while it works", []string{"APaneShowsTheWaitAndThenThinkingTextStepsContextAndModel"}},
	{"stopping one subagent stops all", []string{"ABatchKeepsToItsCapAndAStoppedTaskLeavesTheRest"}},
	{"stopping the chat ends its jobs", []string{"JobsKeepToTheirCapAndOutliveAStopInTheChat", "ACancelledJobDoesNotWakeTheLead"}},
	{"a subagent cannot be corrected", []string{"ASubagentHearsWhatItIsToldBeforeItEnds", "ADenialsReasonReachesTheModel"}},
	{"delegating gets round read-only", []string{"ACoordinatorsOwnToolsDoNotCapItsWorkerButTheChatsModeDoes", "ToolsAreMarkedOnceAndTheChatsModeCapsTheOthers"}},
	{"a worker loses the tools that its coordinator lacks", []string{"ACoordinatorsOwnToolsDoNotCapItsWorkerButTheChatsModeDoes"}},
	{"a job's question is never seen", []string{"AJobWaitsForApprovalAndItsReportIsPrinted", "a job asks for approval on every page"}},
	{"one question hides another", []string{"TwoSubagentsWaitTogetherAndOneGrantFreesBoth", "StopWithdrawsApprovalsAndGivesEveryCallAResult"}},
	{"an app opened from the desktop finds no programs", []string{"StartedWithADesktopsBarePathServersAndCommandsGetTheLoginShells", "ALoginShellThatHangsIsGivenUpOn"}},
	{"Windows starts no batch file, or opens consoles", []string{"AProgramIsFoundOnItsOwnPathAndOnWindowsThroughItsShim", "AProgramOpensNoConsoleWindow"}},
	{"MCP servers outlive the app", []string{"ARealServerIsAllowedByNameKeepsItsSecretAndDiesWithTheEngine", "AServerIsSharedAndStartsAgainAfterACrash", "ACallThatHangsCanBeStoppedAndTimesOut"}},
	{"a chatty or stubborn server blocks", []string{"TextBesideTheMessagesIsLoggedAndDoesNoHarm", "ClosingEndsAServerThatIgnoresItAndWhatThatStarted"}},
	{"a server's banner breaks the handshake", []string{"TextBesideTheMessagesIsLoggedAndDoesNoHarm"}},
	{"a slow server holds everybody up", []string{"ASlowServerDelaysOnlyTheRunThatNeedsItAndSaysSo"}},
	{"a tool's schema loses its meaning", []string{"ASchemaIsFlattenedForOllamaAndCallsAreCheckedAgainstTheOriginal"}},
	{"a write erases somebody else's", []string{"ASubagentCannotOverwriteWhatChangedSinceItRead", "OfTwoSubagentsThatRewriteOneFileTheSecondIsRefused"}},
	{"undo misses a subagent's edits", []string{"OneSubagentOrAWholeTurnIsUndoneOutsideGitAndAfterARestart"}},
	{"undo misses a command's edits", []string{"RewindingUndoesWhatASubagentsCommandChangedInGit", "OutsideGitUndoSaysThatItDoesNotCoverACommand"}},
	{"undo takes too much, or fills the disk", []string{"UndoRefusesALaterEditUntilThatIsUndone", "InAMonorepoOnlyTheWorkspacesOwnFolderIsWatched", "ChangesBeyondTheRoomAreMarkedAndNotStored"}},
	{"a colon in a description hides the agent", []string{"InvalidYAMLThatIsPlainToAPersonKeepsItsLimits"}},
	{"unreadable frontmatter grants every tool", []string{"WhatCannotBeUnderstoodGrantsNothing", "ABrokenDefinitionKeepsItsNameAndAffectsNoOther"}},
	{"a file as Windows saves it is skipped", []string{"AFileIsReadHoweverItStartsAndEnds", "SavingKeepsTheEncodingAndEachLinesEnding"}},
	{"a model goes round in circles", []string{"TheThirdIdenticalCallGetsAWarningAndEveryReplyALimit", "ACycleOfCallsIsBroken", "AReplyThatRepeatsItselfIsCutShortAndNotTakenForAnAnswer"}},
	{"subagents hand a task on without end", []string{"AnAgentDelegatesOnlyIfItsFileSaysSo", "NestingStopsAtDepthTwoAndNeverReachesTheAgentItself", "OneRequestCanStartOnlySoManySubagents"}},
	{"a job dies with the app", []string{"KillingTheEngineLosesNothingShownAndRepeatsNoCommand", "AChatCutAfterAnyCommitOpensClosedAndCanGoOn"}},
	{"the lead ignores the agent that was wanted", []string{"ANamedAgentRunsWithoutTheLead", "the unsaved draft is tried with approvals"}},
	{"a model calls an agent that does not exist", []string{"OnlyRealAgentsAreOfferedAndAWrongCallIsShownARightOne"}},
	{"a long chat cannot keep up with the stream", []string{"streaming code into a long chat touches only its tail", "ASnapshotHoldsTextThatIsStillStreamingAndStopKeepsIt"}},
	{"the stream pulls the reader down", []string{"each scrolling area follows the stream only while its reader is at the bottom"}},
	{"confirming Japanese text sends it", []string{"the Enter that confirms an input method's text does not send"}},
	{"a link replaces the app", []string{"WindowOpensALinkInTheBrowserAndStays", "OnlyWebAndMailLinksReachTheBrowser"}},
	{"closing the window ends the jobs", []string{"WindowAsksBeforeItClosesOnARunningJob", "AJobIsCancelledResumedAndOutlivesQuit"}},
	{"updates arrive out of order", []string{"a burst of chunks arrives whole and in order", "AnUpdateHoldsOnlyWhatChanged"}},
}

func TestEveryKnownFaultHasTestsThatExist(t *testing.T) {
	var sources strings.Builder
	for _, folder := range []string{"app", "backend", "tests", "frontend/e2e"} {
		require.NoError(t, filepath.WalkDir("../"+folder, func(name string, _ fs.DirEntry, err error) error {
			if err == nil && (strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".spec.ts")) {
				var text []byte
				text, err = os.ReadFile(name)
				sources.Write(text)
			}
			return err
		}))
	}
	for i, known := range knownFaults {
		assert.NotEmpty(t, known.tests, "fault %d", i+1)
		for _, name := range known.tests {
			declaration := "\nfunc Test" + name + "("
			if strings.Contains(name, " ") {
				declaration = `test("` + name
			}
			assert.True(t, strings.Contains(sources.String(), declaration), "fault %d, %s: there is no test %q", i+1, known.fault, name)
		}
	}
}
