package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/agent"
	"drover/backend/engine"
)

func unsaved(t *testing.T, keys string) agent.Definition {
	draft, flaws := agent.Registry{}.Parse("", "---\nname: auditor\ndescription: Audit tax rates for mistakes.\n"+keys+"\n---\nYou are the draft of {{ subagent.name }}.")
	require.Empty(t, flaws)
	return draft
}

func (r *rig) startTrial(keys string, choosing bool) {
	chat, err := r.StartTrial(r.dir, unsaved(r.T, keys), choosing)
	require.NoError(r, err)
	r.chat = chat.ID
}

func (r *rig) choiceFor(request string) engine.LeadChoice {
	r.startTrial("tools: read", true)
	r.start(request)
	choice, err := r.Attend(r.Context(), r.chat)
	require.NoError(r, err)
	return choice
}

func TestATrialRunsTheDraftUnlistedAndEndsWithItsClient(t *testing.T) {
	r := newRig(t)
	r.settings("permissions: {mode: auto}")
	r.agent("auditor", "tools: read")
	r.startTrial("tools: read, edit", false)
	r.ollama.Queue(calling("read", `{"path":"shop/tax.py"}`), raisingTax)
	r.send(engine.UserMessage{Text: "Raise the rate.", Agent: "auditor"})
	r.approvals(1)
	assert.Contains(t, r.request(0).Messages[0].Content, "You are the draft")
	chats, err := r.Chats()
	require.NoError(t, err)
	assert.NotContains(t, jsonOf(t, chats), r.chat)

	gone, leave := context.WithCancel(t.Context())
	leave()
	_, err = r.Attend(gone, r.chat)
	require.NoError(t, err)
	_, err = r.Update(r.chat, 0)
	assert.ErrorIs(t, err, engine.ErrNotFound)
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
}

func TestOnlyATrialCanBeAttended(t *testing.T) {
	r := newRig(t)
	_, err := r.Attend(t.Context(), r.chat)
	assert.ErrorIs(t, err, engine.ErrNotFound)
	assert.Equal(t, r.chat, r.snapshot().Chat.ID, "the chat is not erased")
}

func TestANativeLeadChoosesAndNoWorkIsDone(t *testing.T) {
	r := newRig(t)
	r.ollama.Queue(calling("read", `{"path":"shop/tax.py"}`), delegating("auditor", "Check it"), choosing("none"), raisingTax, saying("Hello."))
	assert.Equal(t, engine.LeadChoice{Agents: []string{"auditor"}}, r.choiceFor("Are the rates right?"))
	assert.Contains(t, r.request(0).Messages[0].Content, "auditor: Audit tax rates")
	assert.Equal(t, engine.LeadChoice{Agents: []string{}}, r.choiceFor("Raise the rate"))
	assert.Equal(t, engine.LeadChoice{Agents: []string{}}, r.choiceFor("Hi"))
	assert.Len(t, r.ollama.Requests(), 5)
	assert.Equal(t, "VAT_RATE = 0.2\n", r.read("shop/tax.py"))
}

func TestAGuidedLeadChoosesAndWritesNoAnswer(t *testing.T) {
	r := newRig(t, plain)
	r.ollama.Queue(saying(`{"agent":"auditor"}`), saying(`{"agent":"none"}`))
	assert.Equal(t, []string{"auditor"}, r.choiceFor("Is twenty percent right?").Agents)
	assert.Equal(t, engine.LeadChoice{Agents: []string{}}, r.choiceFor("Good morning"))
	assert.Len(t, r.ollama.Requests(), 2)
}

func TestALeadThatCannotChooseSaysWhy(t *testing.T) {
	r := newRig(t)
	r.settings("model: {base_url: " + closedAddress(t) + "}")
	assert.NotEmpty(t, r.choiceFor("Are the rates right?").Problem)
}

func TestAPreviewIsTheRealFirstRequestAndAsksNoModel(t *testing.T) {
	const keys = "tools: read, grep\ntemplate: true\ncontext_window: 4096"
	r := newRig(t)
	r.write("AGENTS.md", "Use tabs.")
	preview, err := r.Preview(t.Context(), r.dir, unsaved(t, keys))
	require.NoError(t, err)
	assert.Empty(t, r.ollama.Requests())

	r.startTrial(keys, false)
	r.ollama.Queue(saying("Fine."))
	r.end(r.send(engine.UserMessage{Text: "Hi", Agent: "auditor"}))
	assert.Equal(t, r.request(0).Messages[0].Content, preview.Prompt)
	assert.Contains(t, preview.Prompt, "the draft of auditor")
	assert.Equal(t, 4096, preview.Window)
	var names []string
	total := 0
	for _, share := range preview.Shares {
		names, total = append(names, share.Name), total+share.Tokens
	}
	assert.Equal(t, []string{"Instructions", "Drover's rules", "AGENTS.md", "Tools"}, names)
	assert.Equal(t, preview.Tokens, total)
}

func TestAPreviewSaysWhyTheAgentCouldNotStart(t *testing.T) {
	r := newRig(t)
	preview, err := r.Preview(t.Context(), r.dir, unsaved(t, "model: absent:1b"))
	require.NoError(t, err)
	assert.Contains(t, preview.Problem, "absent:1b")
	assert.Contains(t, preview.Prompt, "You are the draft")
}

func TestAPreviewCountsTheSkillsThatAreLoadedAtTheStart(t *testing.T) {
	r := newRig(t)
	r.write(".drover/skills/vat/SKILL.md", "---\nname: vat\ndescription: Rates.\n---\n"+strings.Repeat("Round half up. ", 200))
	preview, err := r.Preview(t.Context(), r.dir, unsaved(t, "autoload_skills: vat"))
	require.NoError(t, err)
	last := preview.Shares[len(preview.Shares)-1]
	assert.Equal(t, "Loaded skills", last.Name)
	assert.Greater(t, last.Tokens, 500)
}

func TestATrialAsksBeforeAnEditThatTheProjectAlwaysAllows(t *testing.T) {
	r := newRig(t)
	r.newChat(engine.NewChat{Mode: "ask"})
	r.ollama.Queue(creating("a"), saying("Written."), creating("b"))
	message := r.start("@implementer go")
	r.decide(r.approvals(1)[0], "project", "")
	r.end(message)

	r.startTrial("tools: write", false)
	r.send(engine.UserMessage{Text: "go", Agent: "auditor"})

	assert.Equal(t, "out/b", r.approvals(1)[0].Subject)
}
