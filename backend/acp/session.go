package acp

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"drover/backend/external"
	"drover/backend/program"
	"drover/backend/run"
	"drover/backend/shellenv"
)

// startLimit bounds the wait for a program that does not speak the protocol at all.
const startLimit = 90 * time.Second

type session struct {
	launcher
	listener
	process    *program.Process
	connection *sdk.Connection
	said       lastWords
	// life ends with the program, and its cause says how. heard is closed after its last message.
	life  context.Context
	heard chan struct{}
	stop  func()

	id         sdk.SessionId
	model      string
	seesImages bool
}

func (l launcher) Start(ctx context.Context, folder string, environ []string, observer external.Observer) (external.Session, error) {
	environ = shellenv.Set(shellenv.Merged(environ), "PWD", folder) // all of it, since it holds the program's own keys
	words, err := l.words(environ)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancelCause(context.Background())
	s := &session{launcher: l, life: life, heard: make(chan struct{})}
	s.observer, s.calls = observer, map[sdk.ToolCallId]*toolCall{}
	s.process, err = program.Start(program.Launch{Command: words[0], Args: words[1:], Dir: folder, Environ: environ, Log: s.said.add, OnEnd: end})
	if errors.Is(err, program.ErrMissing) && l.install != "" {
		return nil, needsUser("%s cannot start, because the program %s was not found. %s", l.name, words[0], l.install)
	} else if err != nil {
		return nil, needsUser("%s cannot start. %v", l.name, err)
	}
	others, forward := io.Pipe()
	s.connection = sdk.NewConnection(s.answer, s.process.Input, others)
	s.connection.SetLogger(slog.New(slog.DiscardHandler)) // it would quote messages
	s.stop = sync.OnceFunc(func() {
		s.process.Stop()
		_ = others.Close()
	})
	context.AfterFunc(life, s.stop)
	go func() {
		defer close(s.heard)
		s.listen(s.process.Messages, forward)
		_ = forward.Close()
	}()

	opening, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err = s.open(opening, folder); err == nil {
		return s, nil
	}
	if ctx.Err() == nil && opening.Err() != nil {
		err = needsUser("%s did not answer within %d seconds. Check that `%s` speaks the Agent Client Protocol.%s", l.name, startLimit/time.Second, l.command, s.said.quote())
	}
	s.Close()
	return nil, err
}

// open offers neither files nor terminals: the program has its own, and ours would only seem to bind it.
func (s *session) open(ctx context.Context, folder string) error {
	greeting, err := request[sdk.InitializeResponse](ctx, s, sdk.AgentMethodInitialize,
		sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber, ClientInfo: &sdk.Implementation{Name: "drover", Version: "1"}})
	if err != nil {
		return err
	}
	if greeting.ProtocolVersion != sdk.ProtocolVersionNumber {
		return needsUser("%s speaks version %d of the Agent Client Protocol, and Drover version %d. Update the older of the two.",
			s.name, greeting.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	opened, err := request[offer](ctx, s, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: folder, McpServers: []sdk.McpServer{}})
	if err != nil {
		return err
	}
	s.id, s.seesImages = opened.SessionID, greeting.AgentCapabilities.PromptCapabilities.Image
	return s.configure(ctx, opened)
}

func (s *session) Model() string { return s.model }

var shortfalls = map[sdk.StopReason]*run.Shortfall{
	sdk.StopReasonMaxTokens:       run.CutOff(),
	sdk.StopReasonMaxTurnRequests: {Status: run.Partial, Reason: "It reached its own limit on steps. Send it a message to go on."},
	sdk.StopReasonRefusal:         {Status: run.Failed, Reason: "It refused the task."},
	sdk.StopReasonCancelled:       {Status: run.Partial, Reason: "It broke off its work. Send it a message to go on."},
}

func (s *session) Prompt(ctx context.Context, text string, images [][]byte) (external.Outcome, error) {
	if len(images) > 0 && !s.seesImages {
		return external.Outcome{}, fmt.Errorf("%s takes no images. Send the message without them.", s.name)
	}
	blocks := []sdk.ContentBlock{sdk.TextBlock(text)}
	for _, image := range images {
		blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image), http.DetectContentType(image)))
	}
	// A program that is stopped gets a moment to end its own commands.
	patience, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(program.Grace, giveUp)
		_ = s.connection.SendNotification(patience, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: s.id}) // it is ended either way
	})()
	reply, err := request[sdk.PromptResponse](patience, s, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: s.id, Prompt: blocks})
	outcome := external.Outcome{Shortfall: shortfalls[reply.StopReason]}
	if usage := reply.Usage; usage != nil {
		outcome.PromptTokens, outcome.OutputTokens = int(usage.InputTokens), int(usage.OutputTokens)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return outcome, err
}

func (s *session) Close() {
	s.stop()
	<-s.heard
	s.dismiss()
}

// request ends the program if ctx ends first, since one that does not read would hold the request for ever.
func request[T any](ctx context.Context, s *session, method string, params any) (T, error) {
	defer context.AfterFunc(ctx, s.stop)()
	reply, err := sdk.SendRequest[T](s.connection, ctx, method, params)
	if err != nil {
		err = s.explain(ctx, err)
	}
	return reply, err
}
