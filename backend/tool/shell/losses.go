package shell

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drover/backend/sandbox"
	"drover/backend/workspace"
)

const (
	cannotTellTargets = "It deletes or overwrites files that Drover cannot work out in advance, and undo cannot restore them."
	// mostPlaces bounds the paths that are looked up for one command. Beyond it, Drover asks.
	mostPlaces = 5000
)

// losses says what work the script's targets would cost, or returns "" if they cost none.
func (s script) losses(ctx context.Context, command sandbox.Command) string {
	if len(s.targets) == 0 {
		return ""
	}
	ws := command.Workspace
	doomed, known := s.doomed(ws)
	if !known {
		return cannotTellTargets
	}
	lost := sandbox.Irreplaceable(ctx, command, doomed)
	if len(lost) == 0 {
		return ""
	}
	first, _ := ws.Resolve(lost[0])
	what := first.Name
	if first.IsFolder() {
		what = "files in " + first.Name + "/"
	}
	if len(lost) > 1 {
		what += fmt.Sprintf(" and %d more", len(lost)-1)
	}
	return "It may delete or overwrite " + what + ". Undo cannot restore that, and git may not have all of it."
}

// doomed lists what exists in the workspace now and may not survive the script.
func (s script) doomed(ws *workspace.Workspace) (existing []string, known bool) {
	l := &locator{ws: ws, folders: []string{ws.Root()}}
	for _, folder := range s.folders {
		l.enter(folder)
	}
	var doomed []workspace.Path
	// Going backwards, a move knows whether its destination is destroyed later, and the source's content with it.
	for _, t := range slices.Backward(s.targets) {
		if l.unsure {
			break
		}
		places := l.placesOf(t)
		if t.shares && (len(places) == 0 || overlap(places, doomed)) {
			doomed = append(doomed, l.locate(t.source)...)
		}
		if !t.spares {
			doomed = append(doomed, places...)
		}
	}
	for _, path := range doomed {
		l.unsure = l.unsure || !path.Inside
		if path.Exists() {
			existing = append(existing, path.Abs)
		}
	}
	slices.Sort(existing)
	return slices.Compact(existing), !l.unsure && l.lookups <= mostPlaces
}

func overlap(some, others []workspace.Path) bool {
	return slices.ContainsFunc(some, func(a workspace.Path) bool {
		return slices.ContainsFunc(others, func(b workspace.Path) bool {
			return workspace.Contains(a.Abs, b.Abs) || workspace.Contains(b.Abs, a.Abs)
		})
	})
}

// locator finds the places in the workspace that words may name. It does not follow a script's flow, so it tries
// each word in every folder that the script enters.
type locator struct {
	ws      *workspace.Workspace
	folders []string
	lookups int
	unsure  bool
}

var (
	// unreadable matches what only the shell can expand: a computed part, braces, and patterns that Go reads otherwise.
	unreadable  = regexp.MustCompile(computed + `|\{|\*\*|\[[!\[]`)
	literalGlob = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")
)

func (l *locator) enter(word string) {
	for _, folder := range l.folders {
		entered := filepath.Join(folder, word)
		switch {
		case unreadable.MatchString(word) || strings.ContainsAny(word, "*?") || folder == computed:
			entered = computed
		case isRooted(word):
			entered = word
		}
		if l.lookups++; l.lookups < mostPlaces && !slices.Contains(l.folders, entered) {
			l.folders = append(l.folders, entered)
		}
	}
}

func isRooted(word string) bool { return strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~") }

// placesOf returns nothing for a target outside the workspace, where the sandbox discards what is written.
func (l *locator) placesOf(t target) (places []workspace.Path) {
	for _, destination := range l.locate(t.word) {
		if t.source == "" || t.exact || !destination.IsFolder() {
			places = append(places, destination)
			continue
		}
		for _, source := range l.names(t.source) {
			places = append(places, l.resolve(filepath.Join(destination.Abs, filepath.Base(source)))...)
		}
	}
	return places
}

func (l *locator) locate(word string) []workspace.Path { return l.resolve(l.names(word)...) }

// names reads word both as a name and as a pattern, since its quotes are gone.
func (l *locator) names(word string) (names []string) {
	folders := l.folders
	switch {
	case word == "" || strings.HasPrefix(word, "/dev/"):
		return nil
	case isRooted(word):
		folders, word = []string{word[:1]}, word[1:]
		l.unsure = l.unsure || folders[0] == "~" && word != "" && word[0] != '/'
	}
	for _, folder := range folders {
		if unreadable.MatchString(word) || folder == computed || l.lookups > mostPlaces {
			l.unsure = true
			return nil
		}
		start, _ := l.ws.Resolve(folder)
		matches, _ := filepath.Glob(filepath.Join(literalGlob.Replace(start.Abs), word)) // The shell, too, takes a bad pattern as a name.
		names = append(append(names, start.Abs+"/"+word), matches...)
		l.lookups += 1 + len(matches)
	}
	return names
}

// resolve keeps the names that lead into the workspace, or to a folder that holds it.
func (l *locator) resolve(names ...string) (paths []workspace.Path) {
	for _, name := range names {
		path, err := l.ws.Resolve(name)
		if err == nil && (path.Inside || workspace.Contains(path.Abs, l.ws.Root())) {
			paths = append(paths, path)
		}
	}
	return paths
}
