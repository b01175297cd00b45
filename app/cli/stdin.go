package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxPipedBytes = 4 << 20
	// inputPatience is how long stdin may stay silent before that is worth a word.
	inputPatience = 500 * time.Millisecond
)

// pipedInput is the text on stdin. A pipe or a file is read to its end. A socket may be input too, but programs and
// services also leave one open and never write to it, so a silent one is given up on.
func pipedInput(ctx context.Context) (string, error) {
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode().Type()&^(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return "", nil
	}
	var content []byte
	spoke, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		input := bufio.NewReader(io.LimitReader(os.Stdin, maxPipedBytes+1))
		_, _ = input.Peek(1) // ReadAll meets the same error
		close(spoke)
		var err error
		content, err = io.ReadAll(input)
		ended <- err
	}()
	for silence := time.After(inputPatience); ; {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-spoke:
			spoke, silence = nil, nil
		case <-silence:
			if info.Mode().Type() == fs.ModeSocket {
				fmt.Fprintln(os.Stderr, "Nothing came on stdin, so nothing is attached.")
				return "", nil
			}
			fmt.Fprintln(os.Stderr, "Waiting for piped input. If none is coming, add: < /dev/null")
		case err := <-ended:
			if err != nil {
				return "", fmt.Errorf("The piped input could not be read: %w.", err)
			}
			return decodeInput(content)
		}
	}
}

func decodeInput(content []byte) (string, error) {
	if len(content) > maxPipedBytes {
		return "", usagef("The piped input is over %d MiB. Save it in the workspace and name the file in the prompt.", maxPipedBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", usagef("The piped input is not text. Convert it to UTF-8 text first.")
	}
	return string(text), nil
}
