package workspace

import "regexp"

var generated = regexp.MustCompile(`(?i)(^|/)(build|dist|out|target|bin|obj|node_modules|vendor|\.?venv|coverage|te?mp|__pycache__|[^/]*\.egg-info|` +
	`\.(\w*cache|next|nuxt|gradle|tox|turbo|coverage))(/|$)|\.(o|a|so|dll|dylib|exe|obj|class|jar|pyc|test|out|log|tmp|tsbuildinfo)$`)

// IsGenerated reports whether a path is named like what builds and tools make again. Git also ignores what nothing can
// make again, such as a local database.
func IsGenerated(name string) bool { return generated.MatchString(name) }
