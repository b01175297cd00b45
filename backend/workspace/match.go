package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Complete returns up to limit of the files that best fit what someone has typed so far, in any letter case.
func Complete(files []string, typed string, limit int) []string {
	typed = strings.ToLower(filepath.ToSlash(typed))
	ranked := rank(files, func(file string) (int, bool) {
		base := path.Base(file)
		tier := slices.Index([]bool{
			strings.HasPrefix(base, typed), strings.Contains(base, typed), strings.Contains(file, typed),
			hasInOrder(base, typed), hasInOrder(file, typed),
		}, true)
		return tier, tier >= 0
	})
	return names(ranked[:min(limit, len(ranked))])
}

// EndingWith returns the files whose path is name or ends with it, at a folder's boundary.
func EndingWith(files []string, name string) []string {
	ending := path.Join("/", filepath.ToSlash(name))
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasSuffix("/"+file, ending) })
}

// Likely returns the few files that a wrong path most likely means: those that share the most of its end, or else
// those with nearly its name.
func Likely(files []string, wrong string) []string {
	const mostHints, mostTypos = 3, 2
	wrong = strings.ToLower(strings.ReplaceAll(wrong, `\`, "/"))
	wrongBase := path.Base(wrong)
	stem := func(base string) string { return strings.TrimSuffix(base, path.Ext(base)) }
	ranked := rank(files, func(file string) (int, bool) {
		base := path.Base(file)
		switch {
		case base == wrongBase:
			return -sharedEnd(file, wrong), true
		case stem(base) != "" && stem(base) == stem(wrongBase):
			return 0, true
		case len(wrongBase) > 255 || max(len(base), len(wrongBase))-min(len(base), len(wrongBase)) > mostTypos:
			return 0, false
		}
		typos := levenshtein.ComputeDistance(base, wrongBase)
		return typos, typos <= min(mostTypos, len(stem(wrongBase))/2)
	})
	best := slices.DeleteFunc(slices.Clone(ranked), func(file rankedFile) bool { return file.cost > ranked[0].cost })
	return names(best[:min(mostHints, len(best))])
}

type rankedFile struct {
	name string
	cost int
}

// rank orders the files that fit by cost, then shortest first. It passes each to cost in lower case.
func rank(files []string, cost func(file string) (int, bool)) []rankedFile {
	var ranked []rankedFile
	for _, file := range files {
		if cost, fits := cost(strings.ToLower(file)); fits {
			ranked = append(ranked, rankedFile{file, cost})
		}
	}
	slices.SortFunc(ranked, func(a, b rankedFile) int {
		return cmp.Or(a.cost-b.cost, len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	return ranked
}

func names(ranked []rankedFile) []string {
	names := make([]string, len(ranked))
	for i, file := range ranked {
		names[i] = file.name
	}
	return names
}

func sharedEnd(a, b string) (segments int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for segments < min(len(as), len(bs)) && as[len(as)-1-segments] == bs[len(bs)-1-segments] {
		segments++
	}
	return segments
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		at := strings.IndexRune(text, letter)
		if at < 0 {
			return false
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		text = text[at+size:]
	}
	return true
}
