package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// trial is one case for one contender.
type trial struct {
	id  string
	run func(context.Context) (result, error)
}

// result is one line of a results file.
type result struct {
	Task     string   `json:"task"`
	Seconds  float64  `json:"seconds"`
	Wrongs   []string `json:"wrongs,omitempty"`
	Strays   []string `json:"strays,omitempty"`
	Activity string   `json:"activity,omitempty"`
	outcome
}

func (r result) solved() bool { return len(r.Wrongs) == 0 && len(r.Strays) == 0 }

func runTrials(ctx context.Context, name string, trials []trial) error {
	done, err := runEach(ctx, name, trials)
	if err == nil {
		summarize(name, done)
	}
	return err
}

// runEach runs those that have no result yet, and returns the results of all.
func runEach(ctx context.Context, name string, trials []trial) ([]result, error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(*results, name+".jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	done, err := readLines[result](file)
	if err != nil {
		return nil, err
	}
	for _, t := range trials {
		if !wanted.MatchString(t.id) || slices.ContainsFunc(done, func(r result) bool { return r.Task == t.id }) {
			continue
		}
		began := time.Now()
		r, err := t.run(ctx)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, fmt.Errorf("%s: %w", t.id, err)
		}
		r.Task, r.Seconds = t.id, cmp.Or(r.Seconds, time.Since(began).Seconds())
		if err := json.NewEncoder(file).Encode(r); err != nil {
			return nil, err
		}
		done = append(done, r)
		fmt.Printf("%-18s solved=%-5t %5.1f s  %s\n", t.id, r.solved(), r.Seconds, strings.Join(slices.Concat(r.Wrongs, r.Strays), "; "))
	}
	return done, nil
}

func readLines[T any](file io.Reader) ([]T, error) {
	var all []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

func summarize(name string, all []result) {
	var solved, late, strays, needless, loads, prompt, output int
	var seconds, modelSeconds float64
	for _, r := range all {
		if r.solved() {
			solved++
		}
		if slices.Contains(r.Wrongs, outOfTime) {
			late++
		}
		if slices.Contains(r.Wrongs, needlessCall) {
			needless++
		}
		strays, loads = strays+len(r.Strays), loads+r.Usage.Loads
		prompt, output = prompt+r.Usage.PromptTokens, output+r.Usage.OutputTokens
		seconds, modelSeconds = seconds+r.Seconds, modelSeconds+r.Usage.ModelSeconds
	}
	n := max(len(all), 1)
	fmt.Printf("%s: %d of %d solved, %d stray files, %d needless calls, %.1f s each\n", name, solved, len(all), strays, needless, seconds/float64(n))
	if solved > 0 {
		fmt.Printf("  %.1f s for each solved task\n", seconds/float64(solved))
	}
	if late > 0 {
		fmt.Printf("  %d ran out of time; had they all been solved at the limit, %.1f s for each solved task\n", late, seconds/float64(solved+late))
	}
	if prompt > 0 {
		fmt.Printf("  %d model loads; each has %.1f s in the model, %d prompt and %d generated tokens\n", loads, modelSeconds/float64(n), prompt/n, output/n)
	}
}
