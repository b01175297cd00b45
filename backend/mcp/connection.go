package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"drover/backend/mcpconfig"
	"drover/backend/program"
)

// connection is one life of a server, from its start to its end.
type connection struct {
	launch
	log *log
	// life ends with the reason why the connection is over. ready is closed when the start has succeeded or failed,
	// and gone when nothing is left of it.
	life        context.Context
	end         context.CancelCauseFunc
	ready, gone chan struct{}

	// These are set before ready is closed.
	client  *client.Client
	process *program.Process
	started bool
}

var errSlow = errors.New("it did not answer in time")

// open starts or reaches the server and shakes hands.
func (c *connection) open(ctx context.Context) error {
	link, err := c.dial()
	if err != nil {
		return advice{err}
	}
	c.client = client.NewClient(link)
	c.client.OnConnectionLost(c.end)
	if err := c.client.Start(c.life); err != nil {
		return err
	}
	// The older handshake goes first, since some servers crash on the newer one's probe and others ignore it for seconds.
	request := protocol.InitializeRequest{Params: protocol.InitializeParams{
		ProtocolVersion: protocol.LATEST_LEGACY_PROTOCOL_VERSION, ClientInfo: protocol.Implementation{Name: "drover", Version: "1"},
	}}
	if _, err = c.client.Initialize(ctx, request); err != nil && ctx.Err() == nil {
		request.Params.ProtocolVersion = protocol.LATEST_PROTOCOL_VERSION
		if _, newer := c.client.Initialize(ctx, request); newer == nil {
			return nil
		}
	}
	return err
}

func (c *connection) dial() (transport.Interface, error) {
	quiet := slog.New(slog.DiscardHandler) // it would log addresses, which can hold secrets
	switch c.Type {
	case mcpconfig.HTTP:
		return transport.NewStreamableHTTP(c.URL, transport.WithHTTPHeaders(c.Headers), transport.WithHTTPLogger(quiet),
			transport.WithHTTPMaxMessageBytes(program.MaxMessageBytes))
	case mcpconfig.SSE:
		return transport.NewSSE(c.URL, transport.WithHeaders(c.Headers), transport.WithSSELogger(quiet),
			transport.WithMaxMessageBytes(program.MaxMessageBytes), transport.WithResponseTimeout(c.callLimit()+time.Second))
	}
	var err error
	how := c.launch
	if info, err := os.Stat(how.Cwd); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("Its folder, %s, does not exist. Correct its cwd.", how.Cwd)
	}
	c.process, err = program.Start(program.Launch{Command: how.Command, Args: how.Args, Dir: how.Cwd, Environ: how.environ(), Log: c.log.add, OnEnd: c.end})
	if err != nil {
		return nil, err
	}
	return transport.NewIO(c.process.Messages, c.process.Input, nil), nil
}

func (c *connection) close() {
	if c.process != nil {
		c.process.Stop()
	}
	if c.client != nil {
		_ = c.client.Close() // there is nothing more to be had from it
	}
}

// fail ends the connection. A process whose pipe broke is given a moment, since how it ended says more.
func (c *connection) fail(err error) {
	if _, isBroken := errors.AsType[*transport.Error](err); isBroken && c.process != nil {
		select {
		case <-c.life.Done():
		case <-time.After(program.Grace):
		}
	}
	c.end(err)
}

func (c *connection) listTools(ctx context.Context) ([]definition, error) {
	if c.client.GetServerCapabilities().Tools == nil {
		return []definition{}, nil
	}
	listed, err := c.client.ListTools(ctx, protocol.ListToolsRequest{})
	if err != nil {
		return nil, err
	}
	if len(listed.Tools) > maxTools {
		return nil, advice{fmt.Errorf("It offers over %d tools. Have it offer fewer.", maxTools)}
	}
	tools := []definition{}
	for _, t := range listed.Tools {
		schema, err := json.Marshal(t.InputSchema)
		if err != nil {
			return nil, err
		}
		if hidden := c.secrets.Redact(string(schema)); json.Valid([]byte(hidden)) {
			schema = []byte(hidden)
		}
		tools = append(tools, definition{Name: t.Name, Description: c.secrets.Redact(t.Description), Schema: schema, SeemsToRead: seemsToRead(t)})
	}
	return tools, nil
}

// advice is an error that is already written for the user.
type advice struct{ error }

// explain says why the connection ended, with no secret in it. It must have ended.
func (c *connection) explain() error {
	cause := context.Cause(c.life)
	text := fmt.Sprintf("It failed: %v.", cause)
	if wrapped, ok := errors.AsType[*transport.Error](cause); ok {
		text = fmt.Sprintf("It failed: %v.", wrapped.Err)
	}
	unreached, isUnreached := errors.AsType[*url.Error](cause)
	written, isWritten := errors.AsType[advice](cause)
	switch {
	case isWritten:
		text = written.Error()
	case errors.Is(cause, transport.ErrUnauthorized), errors.Is(cause, transport.ErrAuthorizationRequired):
		text = "It refused the request as unauthorized. Give it a valid token in its headers."
	case errors.Is(cause, transport.ErrLegacySSEServer):
		text = `It refused the handshake. Check its url and its headers. An older server needs "type": "sse".`
	case isUnreached:
		text = fmt.Sprintf("It could not be reached (%v). Check its url, and that it is running.", unreached.Err)
	case c.log.tail() != "":
		text += " Its last output:\n" + c.log.tail()
	default:
		text += " Check its entry on the Tools page."
	}
	return errors.New(c.secrets.Redact(text))
}

func (l launch) callLimit() time.Duration {
	if l.Timeout == 0 {
		return 2 * time.Minute
	}
	return time.Duration(l.Timeout) * time.Second
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
