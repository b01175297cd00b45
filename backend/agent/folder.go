package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"drover/backend/config"
	"drover/backend/config/document"
)

// folder is a folder of Markdown definitions, with those below it unless it is flat. Its path may be a single file.
type folder struct {
	path string
	flat bool
	// projectRoot, if set, is as far as links may lead.
	projectRoot string
}

const maxFiles = 2000

// listing is what a folder holds, in the order of names.
type listing struct {
	files    []file
	folders  []string
	problems []*entry
}

type file struct {
	path string
	// mayBeLinked is set unless the path is known to be free of links.
	mayBeLinked bool
}

func (f folder) list() listing {
	var l listing
	if info, err := os.Stat(f.path); err == nil && !info.IsDir() {
		return listing{files: []file{{f.path, true}}}
	}
	resolved, _ := filepath.EvalSymlinks(f.path)
	if !l.add(f.path, f.flat, resolved != f.path) {
		l.problems = append(l.problems, failure(f.path, "", document.Flawf(0, "Only the first %d files here are read. Remove some.", maxFiles)))
	}
	return l
}

// add reports whether there was room for all of a folder.
func (l *listing) add(path string, flat, linked bool) bool {
	l.folders = append(l.folders, path)
	children, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.problems = append(l.problems, failure(path, "", err))
	}
	for _, child := range children {
		switch name := path + string(filepath.Separator) + child.Name(); {
		case len(l.files)+len(l.folders) > maxFiles:
			return false
		case strings.HasPrefix(child.Name(), "."):
		case !child.IsDir():
			l.files = append(l.files, file{name, linked || !child.Type().IsRegular()})
		case !flat && !l.add(name, flat, linked):
			return false
		}
	}
	return true
}

func (f folder) read(l lead) []*entry {
	const filesPerWorker = 50
	found := f.list()
	entries := make([]*entry, len(found.files))
	workers := min(runtime.GOMAXPROCS(0), len(entries)/filesPerWorker+1)
	var reading sync.WaitGroup
	for worker := range workers {
		reading.Go(func() {
			for i := worker; i < len(entries); i += workers {
				entries[i] = f.readFile(found.files[i], l)
			}
		})
	}
	reading.Wait()
	return append(slices.DeleteFunc(entries, func(e *entry) bool { return e == nil }), found.problems...)
}

// misnamed lists the extensions of files that were likely meant as definitions.
var misnamed = []string{".txt", ".yaml", ".yml", ".json", ".toml"}

var parsedFiles document.Cache[*entry]

// readFile returns nil for a file that is not meant as a definition.
func (f folder) readFile(found file, l lead) *entry {
	path := found.path
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	switch {
	case strings.EqualFold(stem, "readme") || strings.EqualFold(stem, "license"):
		return nil
	case slices.Contains(misnamed, strings.ToLower(filepath.Ext(path))):
		return failure(path, "", document.Flawf(0, "Agents are read from Markdown files. Make this a .md file with frontmatter."))
	case !config.IsMarkdown(path):
		if found.mayBeLinked && config.IsFolder(path) {
			return failure(path, "", document.Flawf(0, "A link to a folder is not followed. Link to the files in it instead."))
		}
		return nil
	case f.projectRoot != "" && found.mayBeLinked && !config.IsProjectFile(f.projectRoot, path):
		return failure(path, nameOfFile(path), document.Flawf(0, "This link does not lead to a Markdown file in the project. Replace it with a copy."))
	}
	return parsedFiles.Get(path, l.variant, func() *entry {
		text, err := document.Read(path)
		if err != nil {
			return failure(path, nameOfFile(path), err)
		}
		return readMarkdown(path, text, l.Model)
	})
}
