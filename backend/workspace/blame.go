package workspace

import (
	"path"
	"slices"
	"strings"
	"time"
)

// brief is how long a command may take before it is likely enough that the user saved a file meanwhile.
const brief = time.Second

// claim reports whether a change is to be put down to this command, and notes any doubt. The disk does not say who
// wrote a file, so this goes by which commands were running and which of them name it.
func (x *Watch) claim(change *Change, now stamp, after File, took time.Duration) bool {
	abs, named := x.folder.abs(change.Path), x.names(change.Path, *change)
	if !named && took > brief {
		change.Doubt = "It changed while a command ran that does not name it, so you or another program may have done it."
	}
	var rivals []*Watch
	for _, other := range watches {
		name := other.folder.name(abs)
		if !Contains(other.folder.root, abs) || other.before.files[name].stamp == now {
			continue
		}
		switch theirs := other.names(name, *change); {
		case theirs && !named:
			return false
		case theirs == named:
			change.Doubt = "It changed while two commands ran, and either may have done it."
		}
		rivals = append(rivals, other)
	}
	for _, other := range rivals {
		other.excuse(abs, nil, after)
		other.shared = other.shared || change.Doubt != ""
	}
	return true
}

func wordsOf(script string) []string {
	return strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\n'\"`;|&<>()=,{}", r) })
}

// names reports whether the command names a file, or a pattern for it, or the folder in which it came or went.
func (x *Watch) names(name string, change Change) bool {
	return slices.ContainsFunc(x.words, func(word string) bool {
		word = path.Clean(word)
		if strings.HasSuffix("/"+name, "/"+word) || strings.HasSuffix(word, "/"+name) {
			return true
		}
		whole, _ := path.Match(word, name)
		base, _ := path.Match(word, path.Base(name))
		return whole || base && word != "*" || (change.Created || change.Deleted) && strings.HasPrefix(name, word+"/")
	})
}

// spareOlderFiles keeps undo from deleting a file that only looks new, because it was out of sight before: one that
// was ignored, or was moved in from an ignored folder.
func (x *Watch) spareOlderFiles(changes []Change, now map[string]stamp) {
	restorable := map[string]bool{}
	for _, change := range changes {
		if change.Deleted && change.Lost == "" {
			restorable[change.From] = true
		}
		_, removed := change.Lines()
		if path.Base(change.Path) == ".gitignore" && (removed > 0 || strings.Contains(change.Hunks, "\n+!")) {
			loseCreated(changes, "The command changed .gitignore, so this file may have been there before.")
		}
	}
	for i, change := range changes {
		file := now[change.Path]
		if change.Created && !restorable[change.To] && file.written < x.before.taken.Add(-file.tick()).UnixNano() {
			loseCreated(changes[i:i+1], "It is older than the command, so it was moved or unpacked from somewhere that undo cannot see.")
		}
	}
}
