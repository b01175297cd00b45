package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	sdk "github.com/coder/acp-go-sdk"
)

const fakeFlag = "--fake-external-agent"

// The test program is its own external agent. The argument after the flag says how it starts, and the last line of a
// prompt that names one of its acts says what it does.
func init() {
	if len(os.Args) < 3 || os.Args[1] != fakeFlag {
		return
	}
	fmt.Println("Welcome! This line is no message.")
	if os.Args[2] == "broken" {
		fmt.Fprintln(os.Stderr, "unknown flag: --acp")
		os.Exit(2)
	}
	f := &fakeAgent{ready: make(chan struct{}), set: map[string]string{}}
	f.connection = sdk.NewAgentSideConnection(f, os.Stdout, os.Stdin)
	close(f.ready)
	<-f.connection.Done()
	if os.Args[2] == "stubborn" {
		_ = exec.CommandContext(context.Background(), "sleep", "600").Run()
	}
	syscall.Exit(0) // os.Exit lingers for a second under the race detector
}

type fakeAgent struct {
	sdk.Agent
	connection *sdk.AgentSideConnection
	ready      chan struct{}
	set        map[string]string
}

func (f *fakeAgent) Initialize(context.Context, sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	<-f.ready
	return sdk.InitializeResponse{ProtocolVersion: sdk.ProtocolVersionNumber}, nil
}

func (f *fakeAgent) NewSession(context.Context, sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	if os.Args[2] == "logged-out" {
		return sdk.NewSessionResponse{}, sdk.NewAuthRequired(nil)
	}
	model := sdk.NewSessionConfigOptionSelect("quick", sdk.SessionConfigSelectOptions{
		Ungrouped: &sdk.SessionConfigSelectOptionsUngrouped{{Name: "Quick", Value: "quick"}, {Name: "Deep", Value: "deep"}},
	})
	model.Select.Id, model.Select.Name, model.Select.Category = "brain", "Model", new(sdk.SessionConfigOptionCategoryModel)
	modes := &sdk.SessionModeState{CurrentModeId: "build", AvailableModes: []sdk.SessionMode{{Id: "build", Name: "Build"}, {Id: "plan", Name: "Plan"}}}
	return sdk.NewSessionResponse{SessionId: "s", ConfigOptions: []sdk.SessionConfigOption{model}, Modes: modes}, nil
}

func (f *fakeAgent) SetSessionMode(_ context.Context, request sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	f.set["mode"] = string(request.ModeId)
	return sdk.SetSessionModeResponse{}, nil
}

func (f *fakeAgent) SetSessionConfigOption(_ context.Context, request sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	f.set[string(request.ValueId.ConfigId)] = string(request.ValueId.Value)
	return sdk.SetSessionConfigOptionResponse{}, nil
}

func (f *fakeAgent) Cancel(context.Context, sdk.CancelNotification) error { return nil }

func (f *fakeAgent) tell(updates ...sdk.SessionUpdate) {
	for _, update := range updates {
		_ = f.connection.SessionUpdate(context.Background(), sdk.SessionNotification{SessionId: "s", Update: update})
	}
}

func (f *fakeAgent) say(text string) { f.tell(sdk.UpdateAgentMessageText(text)) }

func completed(id sdk.ToolCallId, content ...sdk.ToolCallContent) sdk.SessionUpdate {
	return sdk.UpdateToolCall(id, sdk.WithUpdateStatus(sdk.ToolCallStatusCompleted), sdk.WithUpdateContent(content))
}

// request asks leave for a call, completes it if it may, and returns the option that was chosen.
func (f *fakeAgent) request(ctx context.Context, kind, argument, value string) string {
	id := sdk.ToolCallId(kind + value)
	input, _ := json.Marshal(map[string]string{argument: value})
	reply, _ := f.connection.RequestPermission(ctx, sdk.RequestPermissionRequest{
		SessionId: "s",
		ToolCall:  sdk.ToolCallUpdate{ToolCallId: id, Title: sdk.PatchSet("Its " + kind), Kind: sdk.PatchSet(sdk.ToolKind(kind)), RawInput: sdk.PatchSet(json.RawMessage(input))},
		Options: []sdk.PermissionOption{
			{OptionId: "always", Name: "Always", Kind: sdk.PermissionOptionKindAllowAlways},
			{OptionId: "once", Name: "Once", Kind: sdk.PermissionOptionKindAllowOnce},
			{OptionId: "no", Name: "No", Kind: sdk.PermissionOptionKindRejectOnce},
		},
	})
	if reply.Outcome.Selected == nil {
		return "cancelled"
	}
	if reply.Outcome.Selected.OptionId == "once" {
		f.tell(completed(id))
	}
	return string(reply.Outcome.Selected.OptionId)
}

func (f *fakeAgent) Prompt(ctx context.Context, request sdk.PromptRequest) (sdk.PromptResponse, error) {
	text, act := request.Prompt[0].Text.Text, []string{"echo"}
	for line := range strings.Lines(text) {
		if words, isAct := strings.CutPrefix(line, "act "); isAct {
			act = strings.Fields(words)
		}
	}
	reply := sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}
	switch act[0] {
	case "echo":
		f.say(fmt.Sprintf("%v %s", f.set, text))
	case "work":
		f.tell(sdk.UpdateAgentThoughtText("The rate is in tax.py."), sdk.UpdateAgentMessageText("Looking."),
			sdk.StartToolCall("edit", "edit", sdk.WithStartKind(sdk.ToolKindEdit)), sdk.StartReadToolCall("read", "Read", "shop/cart.py"),
			sdk.UpdateToolCall("edit", sdk.WithUpdateContent([]sdk.ToolCallContent{sdk.ToolDiffContent("shop/tax.py", "0.25", "0.2")})))
		_ = os.WriteFile("shop/tax.py", []byte("VAT_RATE = 0.25\n"), 0o644)
		f.tell(completed("edit", sdk.ToolContent(sdk.TextBlock("Edited."))), completed("read"), sdk.UpdateAgentMessageText("Raised "), sdk.UpdateAgentMessageText("it."))
		reply.Usage = &sdk.Usage{InputTokens: 120, OutputTokens: 7, TotalTokens: 127}
	case "ask": // each word is kind:argument:value, and all are asked at once
		answers := make([]string, len(act)-1)
		var asking sync.WaitGroup
		for i, word := range act[1:] {
			parts := strings.SplitN(word, ":", 3)
			asking.Go(func() { answers[i] = f.request(ctx, parts[0], parts[1], parts[2]) })
		}
		asking.Wait()
		f.say(strings.Join(answers, " "))
	case "hang":
		if strings.Contains(text, "interrupted") {
			f.say("Went on.")
			break
		}
		child := exec.CommandContext(context.Background(), "sleep", "600")
		_ = child.Start()
		_ = os.WriteFile("shop/tax.py", []byte("half done\n"), 0o644)
		f.tell(sdk.StartToolCall("wait", "Wait", sdk.WithStartKind(sdk.ToolKindExecute), sdk.WithStartRawInput(map[string]any{"command": []string{"sh", "-c", "touch shop/tax.py"}})))
		f.say(strconv.Itoa(os.Getpid()) + " " + strconv.Itoa(child.Process.Pid))
		<-ctx.Done()
		_ = os.WriteFile("../cancelled", nil, 0o644)
		if os.Args[2] == "stubborn" {
			_ = child.Wait()
		}
		reply.StopReason = sdk.StopReasonCancelled
	case "flood":
		for range 5000 {
			f.say("x")
		}
	case "crash":
		f.say("Half an ans")
		fmt.Fprintln(os.Stderr, "out of memory")
		os.Exit(3)
	case "fail":
		return reply, sdk.NewInternalError(map[string]string{"details": "quota used up"})
	case "stop":
		f.say("So far.")
		reply.StopReason = sdk.StopReason(act[1])
	}
	return reply, nil
}
