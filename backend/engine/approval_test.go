package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/engine"
	"drover/backend/llm/ollamatest"
)

func askingRig(t *testing.T) *rig {
	r := newRig(t)
	r.newChat(engine.NewChat{})
	return r
}

func TestAnEditWaitsWithItsDiffAndOnlyTheFirstAnswerCounts(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Raised."))
	message := r.start("@implementer go")

	waiting := r.approvals(1)[0]
	assert.Equal(t, "implementer", waiting.Agent)
	assert.Contains(t, waiting.Diff, "-MAX_ITEMS = 20\n+MAX_ITEMS = 30")
	assert.Equal(t, "needs_you", r.snapshot().Chat.State)
	assert.Equal(t, []string{"edit shop/cart.py: waiting"}, r.calls(1))
	assert.Contains(t, r.read("shop/cart.py"), "= 20")

	r.decide(waiting, "once", "")
	assert.ErrorIs(t, r.Decide(r.chat, waiting.ID, engine.Answer{Decision: "deny"}), engine.ErrNotFound)
	assert.Equal(t, "completed", r.end(message).Status)
	assert.Contains(t, r.read("shop/cart.py"), "= 30")
}

func TestADenialsReasonReachesTheModel(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Understood."))
	message := r.start("go")

	r.decide(r.approvals(1)[0], "deny", "Twenty is the law.")

	assert.Equal(t, "denied", r.end(message).Status)
	assert.Equal(t, "The user denied this call. Twenty is the law.", r.lastRequest().Last().Content)
}

func TestAnApprovedEditIsRefusedIfTheFileChangedMeanwhile(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("It failed."))
	message := r.start("go")
	waiting := r.approvals(1)[0]

	r.write("shop/cart.py", "MAX_ITEMS = 20\nMINE = True\n")
	r.decide(waiting, "once", "")

	r.end(message)
	assert.Equal(t, "MAX_ITEMS = 20\nMINE = True\n", r.read("shop/cart.py"))
	assert.Equal(t, []string{"edit shop/cart.py: failed"}, r.calls(0))
}

func TestTwoSubagentsWaitTogetherAndOneGrantFreesBoth(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(together(delegating("implementer", "one"), delegating("general-purpose", "two")), raisingLimit, raisingTax)
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("Done.") })
	message := r.start("go")

	r.decide(r.approvals(2)[0], "chat", "")

	assert.Equal(t, "completed", r.end(message).Status)
	assert.Contains(t, r.read("shop/cart.py"), "= 30")
	assert.Contains(t, r.read("shop/tax.py"), "0.25")

	r.newChat(engine.NewChat{})
	r.ollama.Queue(calling("write", `{"path":"new.txt","content":"x"}`))
	r.start("another chat asks again")
	r.approvals(1)
}

func TestAProjectGrantOutlivesTheEngineUntilItIsRevoked(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Done."), raisingTax, saying("Done."), calling("write", `{"path":"new.txt","content":"x"}`))
	message := r.start("go")
	r.decide(r.approvals(1)[0], "project", "")
	r.end(message)

	r.restart()
	r.newChat(engine.NewChat{})
	assert.Equal(t, "completed", r.ask("go").Status)

	grants, err := r.Grants()
	require.NoError(t, err)
	require.Len(t, grants, 1)
	require.NoError(t, r.Revoke(grants[0].ID))
	r.start("go")
	r.approvals(1)
}

func TestWithNobodyToAskACallIsDeniedAndNamesItsFlag(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Could not."), raisingLimit, saying("Done."))

	end := r.end(r.send(engine.UserMessage{Text: "@implementer go", Unattended: true}))
	assert.Equal(t, "denied", end.Status)
	assert.Equal(t, []string{"edit"}, end.Needs)

	end = r.end(r.send(engine.UserMessage{Text: "@implementer go", Unattended: true, Allow: []string{"edit"}}))
	assert.Equal(t, "completed", end.Status)
}

func TestTheChatsModeCapsItsSubagents(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{Mode: "read-only"})
	r.ollama.Queue(raisingLimit, saying("Done."))

	end := r.end(r.send(engine.UserMessage{Text: "@implementer go", Allow: []string{"edit"}}))

	assert.Equal(t, "denied", end.Status)
	assert.NotContains(t, r.request(0).ToolNames(), "edit")
	assert.Contains(t, r.read("shop/cart.py"), "= 20")
}

func TestANewModeAppliesToACallThatIsWaiting(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(raisingLimit, saying("Could not."))
	message := r.start("go")
	r.approvals(1)

	_, err := r.ChangeChat(r.chat, engine.ChatChange{Mode: "read-only"})
	require.NoError(t, err)

	assert.Equal(t, "denied", r.end(message).Status)
}

func TestStopWithdrawsApprovalsAndGivesEveryCallAResult(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(together(raisingLimit, raisingTax))
	message := r.start("@implementer go")
	r.approvals(1)

	require.NoError(t, r.Stop(r.chat, r.chat))

	assert.Equal(t, "stopped", r.end(message).Status)
	assert.Empty(t, r.snapshot().Approvals)
	assert.Equal(t, []string{"edit shop/cart.py: interrupted", "edit shop/tax.py: interrupted"}, r.calls(1))
}

func TestGroundingAsksBeforeItReadsASecret(t *testing.T) {
	r := newRig(t)
	r.write(".env", "API_TOKEN=hunter2\n")
	r.ollama.Respond(func(ollamatest.Request) ollamatest.Reply { return saying("No idea.") })

	r.end(r.send(engine.UserMessage{Text: "@explorer what is in .env?", Unattended: true}))
	r.end(r.send(engine.UserMessage{Text: "@explorer what is API_TOKEN?", Unattended: true}))

	assert.Equal(t, []string{"read .env: denied"}, r.calls(1))
	assert.False(t, r.request(0).Mentions("hunter2") || r.request(1).Mentions("hunter2"))
}

func TestACommandThatWritesIsOfferedAgainWithTheWorkspaceWritable(t *testing.T) {
	r := askingRig(t)
	r.ollama.Queue(calling("bash", `{"command":"echo made > out.txt"}`), saying("Done."))
	message := r.start("go")

	r.decide(r.approvals(1)[0], "once", "")

	assert.Equal(t, "completed", r.end(message).Status)
	assert.Equal(t, "made\n", r.read("out.txt"))
}
