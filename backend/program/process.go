// Package program starts and ends the programs that speak JSON-RPC on their standard input and output.
package program

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"time"

	"drover/backend/sandbox"
)

const (
	// Grace is how long a program has to leave by itself once its input is closed.
	Grace = time.Second
	// MaxMessageBytes bounds one line of its output.
	MaxMessageBytes = 32 << 20
)

// Launch says how to start a program.
type Launch struct {
	Command string
	Args    []string
	Dir     string
	Environ []string
	// Log gets each line that is not a message.
	Log func(line []byte)
	// OnEnd is called when the program is of no more use, perhaps more than once.
	OnEnd func(error)
}

// Process is a running program. It ends, with all that it started, when Drover dies.
type Process struct {
	Input io.WriteCloser
	// Messages holds one to a line, and ends with the program.
	Messages io.Reader
	// Stop returns when the program and all that it started have ended.
	Stop func()
}

// Start runs a program outside the sandbox.
func Start(how Launch) (*Process, error) {
	line, err := commandLine(how.Command, how.Args, how.Dir, how.Environ, runtime.GOOS == "windows")
	if err != nil {
		return nil, err
	}
	messages, received := io.Pipe()
	stderr := &lines{take: how.Log}
	stdout := &lines{onTooLong: func() { how.OnEnd(fmt.Errorf("it sent a message of over %d MiB", MaxMessageBytes>>20)) }, take: func(line []byte) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			_, _ = received.Write(line) // it fails only once nobody listens
		} else {
			how.Log(line)
		}
	}}
	cmd := exec.CommandContext(context.Background(), line[0], line[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = how.Dir, how.Environ, stdout, stderr
	cmd.WaitDelay = Grace / 4 // what it leaves behind holds its output open
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	kill, err := sandbox.StartTethered(cmd)
	if err != nil {
		return nil, fmt.Errorf("Its program could not be started (%w). Check its command.", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the state says it all
		stdout.flush()
		stderr.flush()
		close(exited)
		_ = received.Close()
		how.OnEnd(fmt.Errorf("it ended with %s", cmd.ProcessState))
	}()
	return &Process{Input: stdin, Messages: messages, Stop: func() {
		_ = stdin.Close()
		select {
		case <-exited:
		case <-time.After(Grace):
			_ = cmd.Process.Kill() // it may just have ended
		}
		kill()
		_ = received.Close()
		<-exited
	}}, nil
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
		} else if len(l.partial) > MaxMessageBytes {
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
