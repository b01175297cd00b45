package models

import (
	"os"
	"slices"
	"strings"
)

func userEnviron() []string { return os.Environ() }

// lookup finds a variable in an environment, where the last entry wins.
func lookup(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
