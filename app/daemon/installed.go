package daemon

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"os"
	"time"
)

const installedPoll = 2 * time.Second

// WhileInstalled ends when the program's file has been removed, since no command would be left to stop the engine
// with. An upgrade, in which the file is missing for a moment at most, does not end it.
func WhileInstalled(parent context.Context) context.Context {
	program, err := os.Executable()
	if err != nil {
		return parent
	}
	ctx, end := context.WithCancel(parent)
	go func() {
		defer end()
		for wasMissing := false; ctx.Err() == nil; time.Sleep(installedPoll) {
			_, err := os.Stat(program)
			missing := errors.Is(err, fs.ErrNotExist)
			if missing && wasMissing {
				log.Printf("%s has been removed", program)
				return
			}
			wasMissing = missing
		}
	}()
	return ctx
}
