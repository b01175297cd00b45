// Command bench scores Drover, and its rivals, on a real Ollama. Run it from the checkout's root.
//
// Each result is written as it comes, and a case that already has one is skipped, so a run can be resumed.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"drover/backend/llm/ollama"
	"drover/backend/models/modelstest"
)

var (
	suites     = flag.String("suites", "parcel,real", "files of bench/tasks to run")
	bfcl       = flag.String("bfcl", "", "a file of function-calling cases to run instead")
	generating = flag.Bool("generate", false, "score Generate on bench/tasks/descriptions.yaml instead")
	contenders = flag.String("contenders", "drover", "any of drover, pi and deepagents; with -bfcl, drover and plain")
	rivals     = flag.String("rivals", "", "the folder that bench/rivals/install.sh filled")
	only       = flag.String("only", "", "run only the cases whose id matches this pattern")
	results    = flag.String("results", "bench/results", "folder for the results; delete it to start over")
	address    = flag.String("ollama", "", "address of a running Ollama; by default one is started with the main test model")
	model      = flag.String("model", "smollm2-1.7b-instruct:q8_0", "an installed model")
	swaps      = flag.Bool("swaps", false, "time six tasks that alternate between two models instead, on an Ollama of its own")
	timeLimit  = flag.Duration("limit", 5*time.Minute, "time for one task")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := benchmarkAll(); err != nil {
		log.Fatal(err)
	}
}

func benchmarkAll() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *swaps {
		return benchmarkSwaps(ctx)
	}
	if *address == "" {
		folder, err := modelstest.Folder()
		if err != nil {
			return err
		}
		server, err := modelstest.Start(folder)
		if err != nil {
			return err
		}
		defer server.Stop()
		*address = server.URL
		if _, err := modelstest.Ensure(ctx, server.URL, modelstest.Main); err != nil {
			return err
		}
	}
	defer removeToolsTag()
	err := os.MkdirAll(*results, 0o755)
	for contender := range strings.SplitSeq(*contenders, ",") {
		if err == nil {
			err = benchmark(ctx, contender)
		}
	}
	return err
}

func ollamaAddress() string { return ollama.Address("", []string{"OLLAMA_HOST=" + *address}) }

func benchmark(ctx context.Context, contender string) error {
	scratch, err := os.MkdirTemp("", "drover-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *generating {
		return benchmarkGenerate(ctx, scratch)
	}
	if *bfcl != "" {
		trials, err := bfclTrials(ctx, *bfcl, contender, scratch)
		if err != nil {
			return err
		}
		return runTrials(ctx, "bfcl-"+contender, trials)
	}
	by, err := solverFor(ctx, contender, scratch)
	if err != nil {
		return err
	}
	if drover, isDrover := by.(product); isDrover {
		defer drover.command(context.Background(), "quit").Run() //nolint:errcheck // an idle engine exits by itself
	}
	for suite := range strings.SplitSeq(*suites, ",") {
		tasks, err := loadSuite[task](suite)
		if err != nil {
			return err
		}
		var trials []trial
		for _, t := range tasks {
			trials = append(trials, trial{t.ID, func(ctx context.Context) (result, error) { return attempt(ctx, by, t, scratch) }})
		}
		if err := runTrials(ctx, suite+"-"+contender, trials); err != nil {
			return err
		}
	}
	return nil
}

func solverFor(ctx context.Context, contender, scratch string) (solver, error) {
	switch {
	case contender == "drover":
		return buildProduct(ctx, scratch)
	case contender != "pi" && contender != "deepagents":
		return nil, errors.New("The contenders are drover, pi and deepagents.")
	case *rivals == "":
		return nil, errors.New("Install the rivals with bench/rivals/install.sh FOLDER pi deepagents, and pass -rivals FOLDER.")
	}
	installed, err := filepath.Abs(*rivals)
	if err != nil {
		return nil, err
	}
	tag, err := withTools(ctx, *model)
	return &rival{name: contender, installed: installed, scratch: scratch, model: tag}, err
}
