// Command bench scores Drover on tasks, through the real binary on a real Ollama. Run it from the checkout's root.
//
// Each result is written as it comes, and a task that already has one is skipped, so a run can be resumed.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	suites  = flag.String("suites", "parcel,real", "files of bench/tasks to run")
	only    = flag.String("only", "", "run only the tasks whose id matches this pattern")
	results = flag.String("results", "bench/results", "folder for the results; delete it to start over")
	address = flag.String("ollama", os.Getenv("OLLAMA_HOST"), "address of a running Ollama")
	model   = flag.String("model", "smollm2-1.7b-instruct:q8_0", "an installed model")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := benchmark(); err != nil {
		log.Fatal(err)
	}
}

func benchmark() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "drover-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	drover := product{filepath.Join(scratch, "drover"), filepath.Join(scratch, "home"), *address, *model}
	build := exec.CommandContext(ctx, "go", "build", "-o", drover.binary, ".")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := errors.Join(build.Run(), os.MkdirAll(*results, 0o755)); err != nil {
		return err
	}
	defer drover.command(context.Background(), "quit").Run() //nolint:errcheck // an idle engine exits by itself
	for suite := range strings.SplitSeq(*suites, ",") {
		if err := runSuite(ctx, drover, suite); err != nil {
			return err
		}
	}
	return nil
}

func runSuite(ctx context.Context, drover product, suite string) error {
	tasks, err := loadTasks(suite)
	if err != nil {
		return err
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(*results, suite+".jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	done, err := readResults(file)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if !wanted.MatchString(t.ID) || slices.ContainsFunc(done, func(r result) bool { return r.Task == t.ID }) {
			continue
		}
		r, err := drover.attempt(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.ID, err)
		}
		if r.Status == "failed" && r.Usage.Requests == 0 {
			return fmt.Errorf("%s never reached the model:\n%s", t.ID, r.Activity)
		}
		if err := json.NewEncoder(file).Encode(r); err != nil {
			return err
		}
		done = append(done, r)
		fmt.Printf("%-16s solved=%-5t %5.1f s %5d + %3d tokens  %s\n", t.ID, r.solved(), r.Seconds,
			r.Usage.PromptTokens, r.Usage.OutputTokens, strings.Join(slices.Concat(r.Wrongs, r.Strays), "; "))
	}
	summarize(suite, done)
	return nil
}

func readResults(file io.Reader) ([]result, error) {
	var all []result
	for decoder := json.NewDecoder(file); decoder.More(); {
		var r result
		if err := decoder.Decode(&r); err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func summarize(suite string, all []result) {
	if len(all) == 0 {
		return
	}
	var solved, strays, loads, prompt, output int
	var seconds, modelSeconds float64
	for _, r := range all {
		if r.solved() {
			solved++
		}
		strays, loads = strays+len(r.Strays), loads+r.Usage.Loads
		prompt, output = prompt+r.Usage.PromptTokens, output+r.Usage.OutputTokens
		seconds, modelSeconds = seconds+r.Seconds, modelSeconds+r.Usage.ModelSeconds
	}
	n := len(all)
	fmt.Printf("%s: %d of %d solved, %d stray files, %d model loads; a task takes %.1f s (%.1f s in the model), %d + %d tokens\n\n",
		suite, solved, n, strays, loads, seconds/float64(n), modelSeconds/float64(n), prompt/n, output/n)
}
