//go:build linux

// Command app measures Drover itself, in the real window and on a scripted Ollama, beside an empty Wails app. Run it
// from the checkout's root, with the page built. It needs Linux, Xvfb and xdotool.
//
// Each result is written as it comes, and a measurement that already has one is skipped, so a run can be resumed.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
)

var (
	only     = flag.String("only", "", "take only the measurements whose name matches this pattern")
	results  = flag.String("results", "bench/results", "folder for the results, builds and stores; delete app.jsonl in it to measure again")
	prepare  = flag.Bool("prepare", false, "only build the programs and fill the stores")
	program  = flag.String("program", "", "measure this build of Drover, made with the tag inspector, instead of the checkout")
	realTime = flag.Bool("real-time", false, "let an hour's streaming take an hour, instead of sending its tokens sixty times as fast")
)

// measurement is taken at the usual size and at ten times it.
type measurement struct {
	name  string
	store func(scale int) history
	take  func(u *user, scale int) []figure
}

var measurements = []measurement{
	{"launch", manyChats, launch},
	{"idle", manyChats, idle},
	{"command", manyChats, commands},
	{"open", longChat, openChat},
	{"search", manyMessages, search},
	{"token", noHistory, tokenToScreen},
	{"panes", noHistory, eightPanes},
	{"hour", noHistory, hoursOfStreaming},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := attempt(measureAll); err != nil {
		log.Fatal(err)
	}
}

func measureAll() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	wanted := must(regexp.Compile(*only))
	r := newRig(ctx)
	defer r.close()
	done := readResults()
	for _, scale := range []int{1, 10} {
		for _, m := range measurements {
			name := fmt.Sprintf("%s-x%d", m.name, scale)
			if !wanted.MatchString(name) || slices.ContainsFunc(done, func(r result) bool { return r.Name == name }) {
				continue
			}
			log.Print(name)
			if figures := r.take(m, scale); figures != nil {
				done = append(done, result{name, figures})
				writeResult(done[len(done)-1])
			}
		}
	}
	printTable(done)
}

// failure abandons the run, through the deferred calls that end its processes.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func attempt(run func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	run()
	return nil
}
