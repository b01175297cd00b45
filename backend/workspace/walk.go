package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxFiles caps a listing. In a larger tree, the files nearest to the root are the ones listed.
const MaxFiles = 100_000

const separator = string(filepath.Separator)

// Files lists the files that are not ignored, sorted, as slash-separated paths relative to the root.
func (w *Workspace) Files(ctx context.Context) ([]string, error) { return w.FilesIn(ctx, w.root) }

// FilesIn is Files for any folder, given by its resolved path. Names are as in Path.Name.
func (w *Workspace) FilesIn(ctx context.Context, top string) ([]string, error) {
	var (
		mu           sync.Mutex
		files, level []string
	)
	err := walk(ctx, folder{name: w.name(top), abs: top, rules: rulesAbove(top)}, func(dir folder) (below []folder) {
		entries, rules := dir.entries()
		names := make([]string, 0, len(entries))
		prefix := strings.TrimPrefix(strings.TrimSuffix(dir.name, "/")+"/", "./")
		for _, entry := range entries {
			switch name := prefix + entry.Name(); {
			case w.Withholds(name, entry.IsDir()):
			case entry.IsDir() && dir.holding(entry) != w.home:
				below = append(below, folder{name, dir.holding(entry), rules})
			case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && w.leadsToOwnFile(dir.holding(entry)):
				names = append(names, name)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		level = append(level, names...)
		return below
	}, func() bool {
		if room := MaxFiles - len(files); len(level) > room {
			slices.Sort(level)
			level = level[:room]
		}
		files, level = append(files, level...), level[:0]
		return len(files) == MaxFiles
	})
	slices.Sort(files)
	return files, err
}

func (w *Workspace) leadsToOwnFile(link string) bool {
	target, err := filepath.EvalSymlinks(link)
	if err != nil || !Contains(w.root, target) {
		return false
	}
	info, err := os.Stat(target)
	return err == nil && info.Mode().IsRegular()
}

type folder struct {
	name, abs string
	rules     ignoreRules
}

// holding is the absolute path of an entry.
func (f folder) holding(entry fs.DirEntry) string {
	return strings.TrimSuffix(f.abs, separator) + separator + entry.Name()
}

// entries returns what the folder holds that is not ignored, and the rules for the folders below.
func (f folder) entries() ([]fs.DirEntry, ignoreRules) {
	entries := readDir(f.abs)
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	rules := f.rules
	if holds(".git") || holds(".gitignore") {
		rules = rules.entering(f.abs, holds(".git"))
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return rules.ignore(f.holding(entry), entry.IsDir())
	}), rules
}

// readDir treats a folder that cannot be read as empty, so that it does not spoil a whole walk.
func readDir(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

// walk visits a tree one depth at a time, each depth in parallel, and asks after each whether that is enough.
func walk(ctx context.Context, top folder, visit func(folder) []folder, enough func() bool) error {
	for level := []folder{top}; len(level) > 0; {
		below := make([][]folder, len(level))
		if err := inParallel(ctx, len(level), func(i int) { below[i] = visit(level[i]) }); err != nil || enough() {
			return err
		}
		level = slices.Concat(below...)
	}
	return nil
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	var (
		workers sync.WaitGroup
		next    atomic.Int64
	)
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
