package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"

	"drover/backend/sandbox"
)

const (
	// grace is how long a server has to leave by itself once its input is closed.
	grace           = time.Second
	maxMessageBytes = 32 << 20
)

// process is a server that Drover started.
type process struct {
	transport.Interface
	stop func()
	// status is set when exited is closed.
	exited chan struct{}
	status string
}

// startProcess calls onEnd when the server is of no more use.
func startProcess(how launch, to *log, onEnd func(error)) (*process, error) {
	if info, err := os.Stat(how.Cwd); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("Its folder, %s, does not exist. Correct its cwd.", how.Cwd)
	}
	environ := how.environ()
	line, err := commandLine(how.Command, how.Args, how.Cwd, environ, runtime.GOOS == "windows")
	if err != nil {
		return nil, err
	}
	messages, received := io.Pipe()
	stderr := &lines{take: to.add}
	stdout := &lines{onTooLong: func() { onEnd(fmt.Errorf("it sent a message of over %d MiB", maxMessageBytes>>20)) }, take: func(line []byte) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			_, _ = received.Write(line) // it fails only once nobody listens
		} else {
			to.add(line)
		}
	}}
	cmd := exec.CommandContext(context.Background(), line[0], line[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = how.Cwd, environ, stdout, stderr
	cmd.WaitDelay = grace / 4 // what it leaves behind holds its output open
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	kill, err := sandbox.StartTethered(cmd)
	if err != nil {
		return nil, fmt.Errorf("Its program could not be started (%w). Check its command.", err)
	}
	p := &process{Interface: transport.NewIO(messages, stdin, nil), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the state says it all
		stdout.flush()
		stderr.flush()
		p.status = cmd.ProcessState.String()
		close(p.exited)
		_ = received.Close()
		onEnd(fmt.Errorf("it ended with %s", p.status))
	}()
	p.stop = func() {
		_ = stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
			_ = cmd.Process.Kill() // it may just have ended
		}
		kill()
		_ = received.Close()
		<-p.exited
	}
	return p, nil
}

// lines hands on what is written to it, a whole line at a time.
type lines struct {
	take      func(line []byte)
	onTooLong func()
	partial   []byte
}

func (l *lines) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		l.partial = append(l.partial, part...)
		if part[len(part)-1] == '\n' {
			l.flush()
		} else if len(l.partial) > maxMessageBytes {
			if l.partial = nil; l.onTooLong != nil {
				l.onTooLong()
			}
		}
	}
	return len(p), nil
}

func (l *lines) flush() {
	if len(l.partial) > 0 {
		l.take(l.partial)
	}
	l.partial = nil
}
