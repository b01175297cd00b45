package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"drover/app/client"
)

// exitCode ends the command with nothing more to say.
type exitCode int

const (
	exitFailed  exitCode = 1
	exitUsage   exitCode = 2
	exitPartial exitCode = 3
	// exitInterrupted is what shells report for Ctrl-C.
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", c) }

// exitFor is the exit status of work that ended so, or nil if it completed.
func exitFor(status string) error {
	switch status {
	case "completed":
		return nil
	case "partial", "denied":
		return exitPartial
	default:
		return exitFailed
	}
}

// usageError is a mistake in how the command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func report(err error) exitCode {
	if code, isCode := errors.AsType[exitCode](err); isCode || err == nil {
		return code
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, plain(err.Error()))
	if _, isUsage := errors.AsType[usageError](err); isUsage {
		return exitUsage
	}
	return exitFailed
}

// asUsage counts the engine's refusal of what the user named, such as a chat or a folder, as bad usage.
func asUsage(err error) error {
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status < http.StatusInternalServerError {
		return usageError{err}
	}
	return err
}
