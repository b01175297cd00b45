package cli

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strings"
)

// keyboard is the user's terminal, which is there also when stdin is a pipe.
type keyboard struct {
	device *os.File
	lines  chan string // nil until the first question, so that a run which asks nothing leaves typed-ahead text alone
}

// openKeyboard returns nil if a question would not be seen or could not be answered.
func openKeyboard() *keyboard {
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONIN$"
	}
	if !isTerminal(os.Stderr) {
		return nil
	}
	device, err := os.Open(name)
	if err != nil {
		return nil
	}
	return &keyboard{device: device}
}

// ask prints a question. The answer arrives on the channel, which is closed at the end of input.
func (k *keyboard) ask(question string) <-chan string {
	fmt.Fprint(os.Stderr, question)
	if k.lines == nil {
		k.lines = make(chan string)
		go func() {
			defer close(k.lines)
			for scanner := bufio.NewScanner(k.device); scanner.Scan(); {
				k.lines <- strings.TrimSpace(scanner.Text())
			}
		}()
	}
	return k.lines
}
