package lsp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"drover/backend/sandbox"
	"drover/backend/tool"
)

// server is a running language server. It answers one call at a time.
type server struct {
	installed
	conn *jsonrpc2.Conn
	stop context.CancelFunc
	// ended is closed when the process is gone.
	ended chan struct{}
	// pulls is set if the server gives diagnostics on request.
	pulls bool
	// stamps holds the size and time of each file as the server last heard of it.
	stamps map[string]stamp

	mu        sync.Mutex
	log       string
	published map[string][]diagnostic
	// news gets a value when diagnostics are published.
	news chan struct{}
}

type stamp struct{ size, modified int64 }

// start runs a server in the sandbox, where it can read the project but not change it, and has no network.
func start(ctx context.Context, home string, env tool.Env, chosen installed) (*server, error) {
	input, toServer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromServer, output := io.Pipe()
	life, stop := context.WithCancel(context.Background())
	s := &server{installed: chosen, stop: stop, ended: make(chan struct{}), published: map[string][]diagnostic{}, news: make(chan struct{}, 1)}
	go func() {
		defer close(s.ended)
		command := sandbox.Command{
			Script: "exec " + chosen.command, Workspace: env.Workspace, Environ: env.Environ, Home: home, Input: input, Errors: s,
		}
		if _, err := sandbox.Run(life, command, output); err != nil {
			_, _ = io.WriteString(s, err.Error())
		}
		_, _ = input.Close(), output.Close()
	}()
	stream := jsonrpc2.NewBufferedStream(pipes{fromServer, toServer}, jsonrpc2.VSCodeObjectCodec{})
	s.conn = jsonrpc2.NewConn(life, stream, s)
	if err := s.initialize(ctx, env.Workspace.Root()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// pipes is the connection to a server.
type pipes struct {
	io.ReadCloser
	input *os.File
}

// Write gives up on a server that has stopped reading, and ends the connection, since half a message was sent.
func (p pipes) Write(message []byte) (int, error) {
	const patience = 30 * time.Second
	_ = p.input.SetWriteDeadline(time.Now().Add(patience))
	n, err := p.input.Write(message)
	if err != nil {
		_ = p.Close()
	}
	return n, err
}

func (p pipes) Close() error { return errors.Join(p.ReadCloser.Close(), p.input.Close()) }

func (s *server) initialize(ctx context.Context, root string) error {
	var answer struct {
		Capabilities struct{ DiagnosticProvider any }
	}
	err := s.call(ctx, "initialize", object{
		"processId":             nil, // Drover is out of the sandbox's sight, so a server would think that it had died
		"rootUri":               uriOf(root),
		"workspaceFolders":      []object{{"uri": uriOf(root), "name": filepath.Base(root)}},
		"initializationOptions": object{"pullDiagnostics": true}, // for gopls
		"capabilities": object{
			"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}, "publishDiagnostics": object{}, "diagnostic": object{}},
			"workspace":    object{"didChangeWatchedFiles": object{"dynamicRegistration": true}},
		},
	}, &answer)
	s.pulls = answer.Capabilities.DiagnosticProvider != nil
	return cmp.Or(err, s.notify(ctx, "initialized", object{}))
}

func (s *server) close() {
	s.stop()
	_ = s.conn.Close()
	<-s.ended
}

func (s *server) isAlive() bool {
	select {
	case <-s.conn.DisconnectNotify():
		return false
	default:
		return true
	}
}
