package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"drover/app/client"
)

// watchList passes a listing to see at once and after each change, until see says that the work has ended.
func watchList[T any](ctx context.Context, drover *client.Client, path string, see func([]T) (ended bool)) error {
	for cursor := ""; ; {
		changes, err := drover.Feed(ctx, cursor, "")
		if err != nil {
			return err
		}
		cursor = changes.Cursor
		if len(changes.Topics) == 0 {
			continue
		}
		list, err := client.Get[[]T](ctx, drover, path)
		if err != nil || see(list) {
			return err
		}
	}
}

// dismiss stops work that still runs, and takes work that has been reported here off the Models page. It does so
// also after Ctrl-C.
func dismiss(ctx context.Context, drover *client.Client, path string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	return drover.Call(ctx, http.MethodDelete, path, nil, nil)
}

// progressLine redraws one line on a terminal. Elsewhere it prints a line for each milestone.
type progressLine struct {
	out  io.Writer
	live bool
	last string
}

func newProgressLine(cmd *cobra.Command) *progressLine {
	return &progressLine{out: cmd.ErrOrStderr(), live: isTerminal(os.Stderr)}
}

func (p *progressLine) show(line, milestone string) {
	if p.live {
		fmt.Fprint(p.out, "\r", line, ansi.EraseLineRight)
	} else if milestone != p.last {
		fmt.Fprintln(p.out, line)
	}
	p.last = milestone
}

func (p *progressLine) clear() {
	if p.live {
		fmt.Fprint(p.out, "\r", ansi.EraseLineRight)
	}
}
