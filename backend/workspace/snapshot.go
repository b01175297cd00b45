package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"drover/backend/git"
)

// Limits on what is known of a workspace before a command.
const (
	maxWatchedFiles = 50_000
	maxKeptFileSize = 4 << 20
	// maxHeldBytes bounds the content that is held in memory because git does not have it, and maxReadBytes what is read
	// to find out whether it does.
	maxHeldBytes = 32 << 20
	maxReadBytes = 256 << 20
	// rememberedSnapshots is how many workspaces keep their last snapshot, to spare the next one from reading again.
	rememberedSnapshots = 4
)

const (
	tooLargeToKeep = "It is too large for undo to keep."
	notKept        = "Its earlier content could not be kept."
	secretNotKept  = "It may hold secrets, so no copy of it was kept."
)

// stamp is what changes whenever a file does. The zero value is no file.
type stamp struct {
	exists                 bool
	mode                   fs.FileMode
	size, written, touched int64
}

// tick is the longest time for which the disk's clock may stand still.
func (s stamp) tick() time.Duration {
	if s.written%1e9 == 0 {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// known is a file as a snapshot found it: its content is a blob of git's, or is held, or is lost.
type known struct {
	stamp
	blob, lost string
	content    []byte
	// fresh marks a file so new that it could change again and keep its stamp.
	fresh bool
}

// snapshot can say what each file held when it was taken. It writes nothing, and copies only what git lacks.
type snapshot struct {
	taken      time.Time
	checkout   git.Checkout
	index      map[string]git.Entry
	indexStamp stamp
	files      map[string]known
}

// lastSnapshots is by root, and guarded by disk.
var lastSnapshots = map[string]*snapshot{}

func (w *Workspace) snapshot(ctx context.Context) (*snapshot, error) {
	repository, found := w.Repository()
	if !found {
		return nil, errors.New("the folder is not in a git repository")
	}
	last := lastSnapshots[w.root]
	if last == nil {
		last = &snapshot{}
	}
	s := &snapshot{taken: time.Now(), checkout: git.Checkout{Dir: repository.Root}, index: last.index}
	if s.indexStamp = stampOf(filepath.Join(repository.GitDir, "index")); s.index == nil || s.indexStamp != last.indexStamp {
		if err := s.readIndex(ctx, w.root); err != nil {
			return nil, err
		}
	}
	if len(lastSnapshots) >= rememberedSnapshots && lastSnapshots[w.root] == nil {
		clear(lastSnapshots)
	}
	lastSnapshots[w.root] = s
	names, stamps, err := w.survey(ctx, slices.Collect(maps.Keys(s.index)), func(name string) bool { return s.index[name].Blob != "" })
	if err != nil {
		return nil, err
	}
	s.files = make(map[string]known, len(names))
	read, held := int64(0), 0
	for i, name := range names {
		file, isKnown := s.recall(name, stamps[i], last)
		if !isKnown {
			file = w.learn(name, file, s.index[name], read < maxReadBytes)
			read += min(file.size, maxKeptFileSize)
		}
		if held += len(file.content); held > maxHeldBytes && file.content != nil {
			file.content, file.lost = nil, notKept
		}
		s.files[name] = file
	}
	return s, nil
}

func (s *snapshot) readIndex(ctx context.Context, root string) error {
	index, err := s.checkout.Index(ctx)
	prefix := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(root, s.checkout.Dir))+"/", "/")
	s.index = make(map[string]git.Entry, len(index))
	for name, entry := range index {
		if name, inside := strings.CutPrefix(name, prefix); inside && filepath.IsLocal(name) {
			s.index[name] = entry
		}
	}
	return err
}

// survey stamps the given files, and any others that are neither ignored nor installed dependencies. Unlike Files it
// includes every symlink, and what agents cannot see.
func (w *Workspace) survey(ctx context.Context, names []string, isGiven func(name string) bool) ([]string, []stamp, error) {
	var mu sync.Mutex
	isTooLarge := func() bool { return len(names) > maxWatchedFiles }
	err := walk(ctx, folder{abs: w.root, rules: rulesAbove(w.root)}, func(dir folder) (below []folder) {
		entries, rules := dir.entries()
		mu.Lock()
		defer mu.Unlock()
		for _, entry := range entries {
			switch name := dir.name + entry.Name(); {
			case !entry.IsDir() && !isGiven(name):
				names = append(names, name)
			case entry.IsDir() && dir.holding(entry) != w.home && !slices.Contains(dependencyFolders, entry.Name()):
				below = append(below, folder{name + "/", dir.holding(entry), rules})
			}
		}
		return below
	}, isTooLarge)
	if isTooLarge() {
		return nil, nil, fmt.Errorf("the folder has more than %d files", maxWatchedFiles)
	}
	stamps := make([]stamp, len(names))
	return names, stamps, cmp.Or(err, inParallel(ctx, len(names), func(i int) { stamps[i] = stampOf(w.root + separator + names[i]) }))
}

// recall says what a file holds without reading it, if the last snapshot or git's index can.
func (s *snapshot) recall(name string, now stamp, last *snapshot) (known, bool) {
	file := known{stamp: now, fresh: s.taken.UnixNano()-max(now.written, now.touched) < int64(now.tick())}
	if earlier := last.files[name]; earlier.stamp == now && !earlier.fresh {
		return earlier, true
	}
	entry := s.index[name]
	unedited := entry.Size == now.size && entry.Written == now.written && (now.touched == 0 || entry.Touched == now.touched)
	if unedited && now.exists && now.written < s.indexStamp.written && !file.fresh && now.size <= maxKeptFileSize {
		file.blob = entry.Blob
	}
	return file, file.blob != "" || !now.exists
}

func (w *Workspace) learn(name string, file known, entry git.Entry, mayRead bool) known {
	switch {
	case w.isPrivate(name):
		file.lost = secretNotKept
	case file.size > maxKeptFileSize:
		file.lost = tooLargeToKeep
	case !mayRead:
		file.lost = notKept
	default:
		loaded, err := w.Load(name)
		switch {
		case err != nil || !loaded.Exists:
			file.lost = notKept
		case entry.Blob != "" && entry.Holds(loaded.Content):
			file.blob = entry.Blob
		default:
			file.content = loaded.Content
		}
	}
	return file
}

func (w *Workspace) isPrivate(name string) bool { return w.secret(name) || w.Withholds(name, false) }

// recover returns the file as the snapshot found it, or says why it cannot.
func (k known) recover(blobs map[string][]byte) (file File, lost string) {
	file = File{Exists: k.exists, Content: k.content, Mode: k.mode}
	if k.blob == "" {
		return file, k.lost
	}
	blob, found := blobs[k.blob]
	if int64(len(blob)) != k.size { // Git may have stored it with other line endings.
		blob = bytes.ReplaceAll(blob, []byte("\n"), []byte("\r\n"))
	}
	if file.Content = blob; !found || int64(len(blob)) != k.size {
		return file, notKept
	}
	return file, ""
}
