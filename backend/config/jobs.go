package config

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// JobCapVariable overrides background.max_concurrency.
const JobCapVariable = "BACKGROUND_MAX_CONCURRENCY"

// Cap is how many jobs may run at once, given a client's environment, or nil for this process's.
func (b Background) Cap(environ []string) int {
	if environ == nil {
		environ = os.Environ()
	}
	for _, pair := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(pair, JobCapVariable+"="); found {
			if limit, err := strconv.Atoi(strings.TrimSpace(value)); err == nil && limit > 0 {
				return limit
			}
		}
	}
	return b.MaxConcurrency
}
