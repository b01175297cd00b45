package config

import (
	"os"
	"strconv"
	"strings"

	"drover/backend/shellenv"
)

// jobCapVariable overrides background.max_concurrency.
const jobCapVariable = "BACKGROUND_MAX_CONCURRENCY"

// Cap is how many jobs may run at once, given a client's environment, or nil for this process's.
func (b Background) Cap(environ []string) int {
	if environ == nil {
		environ = os.Environ()
	}
	if limit, err := strconv.Atoi(strings.TrimSpace(shellenv.Get(environ, jobCapVariable))); err == nil && limit > 0 {
		return limit
	}
	return b.MaxConcurrency
}
