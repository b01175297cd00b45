//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

// result is one line of the results file.
type result struct {
	Name    string   `json:"name"`
	Figures []figure `json:"figures"`
}

type figure struct {
	What  string  `json:"what"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	// Baseline is the same figure for an empty app or an idle page, and Limit is the target. Either may be absent.
	Baseline float64 `json:"baseline,omitempty"`
	Limit    float64 `json:"limit,omitempty"`
	Note     string  `json:"note,omitempty"`
}

func openResults() *os.File {
	return must(os.OpenFile(filepath.Join(*results, "app.jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644))
}

func readResults() (all []result) {
	file := openResults()
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var r result
		check(decoder.Decode(&r))
		all = append(all, r)
	}
	return all
}

func writeResult(r result) {
	file := openResults()
	check(errors.Join(json.NewEncoder(file).Encode(r), file.Close()))
}

func printTable(all []result) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tWhat\tDrover\tBaseline\tTarget\t")
	for _, r := range all {
		for _, f := range r.Figures {
			var baseline, target string
			if f.Baseline > 0 {
				baseline = fmt.Sprintf("%.1f (%.2fx)", f.Baseline, f.Value/f.Baseline)
			}
			if f.Limit > 0 {
				target = fmt.Sprintf("%.1f %s", f.Limit, map[bool]string{true: "met", false: "MISSED"}[f.Value <= f.Limit])
			}
			fmt.Fprintf(table, "%s\t%s\t%.1f %s\t%s\t%s\t%s\n", r.Name, f.What, f.Value, f.Unit, baseline, target, f.Note)
		}
	}
	check(table.Flush())
}

func percentile(samples []float64, percent float64) float64 {
	if len(samples) == 0 {
		check(errors.New("The measurement took no samples."))
	}
	return slices.Sorted(slices.Values(samples))[int(math.Ceil(percent/100*float64(len(samples))))-1]
}

// median is the figure for some times in milliseconds.
func median(what string, samples []float64, limit float64) figure {
	note := fmt.Sprintf("median of %d, %.0f to %.0f", len(samples), slices.Min(samples), slices.Max(samples))
	return figure{What: what, Value: percentile(samples, 50), Unit: "ms", Limit: limit, Note: note}
}

// p95 is likewise.
func p95(what string, samples []float64, limit float64) figure {
	note := fmt.Sprintf("of %d; median %.0f, worst %.0f", len(samples), percentile(samples, 50), slices.Max(samples))
	return figure{What: what + ", p95", Value: percentile(samples, 95), Unit: "ms", Limit: limit, Note: note}
}

// against gives a figure a baseline, and a target that is a multiple of it.
func (f figure) against(baseline, times float64) figure {
	f.Baseline, f.Limit = baseline, baseline*times
	return f
}

func timed(run func()) (milliseconds float64) {
	began := time.Now()
	run()
	return time.Since(began).Seconds() * 1000
}
