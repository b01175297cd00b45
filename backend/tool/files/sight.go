package files

import (
	"strconv"
	"strings"

	"drover/backend/tool"
)

// sight is how much of one version of a file a run has seen. In Env.Seen it is the version alone if that is all of
// the file, and otherwise "version:lines". That form is stored in run logs, so it is permanent.
type sight struct {
	version string
	whole   bool
	// lines counts the lines that were read from the top without a gap.
	lines int
}

func lastSight(env tool.Env, name string) (last sight, seen bool) {
	entry, seen := env.Seen[name]
	version, count, partial := strings.Cut(entry, ":")
	lines, _ := strconv.Atoi(count)
	return sight{version, seen && !partial, lines}, seen
}

// sightOf is what the run has seen of this version. What it saw of another counts for nothing.
func sightOf(env tool.Env, name, version string) sight {
	if last, _ := lastSight(env, name); last.version == version {
		return last
	}
	return sight{version: version}
}

func (s sight) with(page tool.Page) sight {
	if page.First <= s.lines+1 {
		s.lines = max(s.lines, page.First+page.Count-1)
	}
	s.whole = s.whole || s.lines == page.Total
	return s
}

func (s sight) String() string {
	if s.whole {
		return s.version
	}
	return s.version + ":" + strconv.Itoa(s.lines)
}
