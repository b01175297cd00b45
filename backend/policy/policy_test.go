package policy

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheRightsTable(t *testing.T) {
	const no, ask, yes = Deny, NeedsApproval, Allow
	want := map[Kind][3]Verdict{
		ExternalAgent: {Deny, NeedsApproval, Allow}, ExternalCall: {Deny, NeedsApproval, NeedsApproval},
		Read: {yes, yes, yes}, PrivateRead: {ask, ask, ask}, Edit: {no, ask, yes},
		Command: {yes, yes, yes}, WritingCommand: {no, ask, yes}, DestructiveCommand: {no, ask, ask},
		NetworkCommand: {no, ask, ask}, UnconfinedCommand: {no, ask, ask}, ProtectedChange: {no, ask, ask},
		LastingCommand: {no, ask, ask}, Remember: {no, yes, yes}, ReadingMCP: {yes, yes, yes}, OtherMCP: {no, ask, ask},
		RemoteModel: {ask, ask, ask}, ProjectProgram: {ask, ask, ask}, OtherFolder: {ask, ask, ask}, Recover: {ask, ask, ask},
		Web: {ask, ask, ask}, ComposedFetch: {ask, ask, ask}, PrivateFetch: {ask, ask, ask}, Gate: {ask, ask, ask},
	}
	assert.Len(t, table, len(want))
	for kind, verdicts := range want {
		for i, mode := range []Mode{ReadOnly, Ask, Auto} {
			decision := Decide(Rights{Mode: mode}, []Effect{{kind, "x"}})
			assert.Equal(t, verdicts[i], decision.Verdict, "%s in %s", kind, mode)
			assert.Equal(t, verdicts[i] == yes, decision.Reason == "", "%s in %s", kind, mode)
		}
	}
}

func TestGrantsAndAllowAnswerAnAskButNeverANoOrAProtectedChange(t *testing.T) {
	for kind, row := range table {
		for _, mode := range []Mode{ReadOnly, Ask, Auto} {
			want := row.verdict(mode)
			if want == NeedsApproval && !slices.Contains([]Kind{ProtectedChange, Recover, Gate, ExternalCall}, kind) {
				want = Allow
			}
			effects := []Effect{{kind, "x"}}
			assert.Equal(t, want, Decide(Rights{Mode: mode, Preapproved: true}, effects).Verdict, "%s in %s", kind, mode)
			assert.Equal(t, want, Decide(Rights{Mode: mode, Grants: []Grant{{kind, "x"}, {kind, ""}}}, effects).Verdict, "%s in %s", kind, mode)
		}
	}
}

func TestAGrantReachesAllEditsButOnlyOneCommandOrPath(t *testing.T) {
	covers := func(approved, later Effect) bool {
		grants := Decide(Rights{Mode: Ask}, []Effect{approved}).Grants
		return Decide(Rights{Mode: Ask, Grants: grants}, []Effect{later}).Verdict == Allow
	}
	assert.True(t, covers(Effect{Edit, "a.go"}, Effect{Edit, "b.go"}))
	assert.True(t, covers(Effect{WritingCommand, "make"}, Effect{WritingCommand, "make"}))
	assert.False(t, covers(Effect{WritingCommand, "make"}, Effect{WritingCommand, "make; rm x"}))
	assert.False(t, covers(Effect{WritingCommand, "make"}, Effect{NetworkCommand, "make"}))
	assert.False(t, covers(Effect{PrivateRead, ".env"}, Effect{PrivateRead, ".env.local"}))
	assert.Equal(t, "reading .env", Grant{PrivateRead, ".env"}.Label())
}

func TestAnOfferNamesEveryRuleThatIsWiderThanTheCall(t *testing.T) {
	assert.Equal(t, "this command with network", Describe([]Grant{{NetworkCommand, "make"}, {WritingCommand, "make"}}))
	assert.Equal(t, "“npm install …” and “make” with network",
		Describe([]Grant{{NetworkCommand, "npm install …"}, {NetworkCommand, "make"}, {WritingCommand, "npm install …"}}))
}

func TestTheStrictestEffectDecides(t *testing.T) {
	assert.Equal(t, Deny, Decide(Rights{Mode: ReadOnly}, []Effect{{PrivateRead, ".env"}, {Edit, ".env"}}).Verdict)

	commit := Decide(Rights{Mode: Ask}, []Effect{{WritingCommand, "git commit"}, {ProtectedChange, "git commit"}})
	assert.Equal(t, NeedsApproval, commit.Verdict)
	assert.Empty(t, commit.Grants)
	assert.False(t, commit.Preapprovable)
}

func TestWhatIsNotUnderstoodGrantsNothing(t *testing.T) {
	assert.Equal(t, Deny, Decide(Rights{Mode: Auto, Preapproved: true}, []Effect{{Kind: "new"}}).Verdict)
	assert.Equal(t, Deny, Decide(Rights{Mode: "yolo"}, []Effect{{Kind: Edit}}).Verdict)
}
