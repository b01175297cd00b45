package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"drover/backend/config"
	"drover/backend/engine"
	"drover/backend/feed"
	"drover/backend/llm"
	"drover/backend/llm/ollama"
	"drover/backend/policy"
	"drover/backend/run"
	"drover/backend/tool"
)

// askEngine runs a case through Drover's engine, in an empty folder, with the case's functions as its only tools. The
// binary cannot be given tools of one's own.
func askEngine(ctx context.Context, c bfclCase, scratch string) ([]llm.Call, error) {
	home, dir := filepath.Join(scratch, c.ID, "home"), filepath.Join(scratch, c.ID, "project")
	err := errors.Join(os.MkdirAll(home, 0o700), os.MkdirAll(dir, 0o700),
		os.WriteFile(config.SettingsPath(home), []byte("delegation:\n  enabled: false\n"), 0o600))
	if err != nil {
		return nil, err
	}
	var calls []llm.Call
	var tools []tool.Tool
	for _, spec := range c.Function {
		tools = append(tools, recorder{spec, &calls})
	}
	changes, host := feed.New(), firstStepHost{ollama.New(ollamaAddress())}
	drover, err := engine.Open(engine.Options{
		Home: home, Feed: changes,
		Host:  func(config.Settings, []string) llm.Host { return host },
		Tools: func(policy.Mode) []tool.Tool { return tools },
	})
	if err != nil {
		return nil, err
	}
	defer drover.Close()
	chat, err := drover.CreateChat(engine.NewChat{Workspace: dir, Model: *model, Incognito: true})
	if err == nil {
		_, err = drover.Send(chat.ID, engine.UserMessage{Text: c.question(), Unattended: true})
	}
	for err == nil {
		next := changes.After("").Next
		update, _ := drover.Update(chat.ID, 0) // the chat is in memory
		if lead := update.Runs[0]; lead.EndedAt != nil {
			if lead.Problem != nil && (&run.Problem{Code: run.ProblemCode(lead.Problem.Code)}).NeedsUser() {
				return calls, errors.New(lead.Problem.Message)
			}
			return calls, nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return nil, err
}

// recorder is a tool that notes its calls.
type recorder struct {
	spec  llm.ToolSpec
	calls *[]llm.Call
}

func (r recorder) Spec() llm.ToolSpec           { return r.spec }
func (recorder) Subject(json.RawMessage) string { return "" }

func (r recorder) Plan(_ context.Context, _ tool.Env, args json.RawMessage) (tool.Plan, error) {
	*r.calls = append(*r.calls, llm.Call{Name: r.spec.Name, Args: args})
	return tool.Plan{}, errDecided
}

var errDecided = errors.New("the calls are decided")

// firstStepHost saves the time of the answer that follows the calls, which is not scored.
type firstStepHost struct{ llm.Host }

func (h firstStepHost) Chat(ctx context.Context, request llm.Request, stream func(llm.Delta)) (llm.Reply, error) {
	offersCalls := request.Format != nil || len(request.Tools) > 0
	if last := request.Messages[len(request.Messages)-1]; !offersCalls || last.Role == llm.Tool {
		return llm.Reply{}, errDecided
	}
	return h.Host.Chat(ctx, request, stream)
}
