package agentfile

import (
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/skill"
)

const (
	// settle lets an editor's save, or a checkout, count as one change.
	settle = 80 * time.Millisecond
	// maxWorkspaces bounds the watches, of which a system has only so many.
	maxWorkspaces = 4
)

// Watcher notices changes to the definitions of the workspaces that were looked at last. The system reports them, so
// it costs nothing in between. It is safe for concurrent use.
type Watcher struct {
	home    string
	changed func()

	mu         sync.Mutex
	events     *fsnotify.Watcher // nil until the first workspace, and after Close
	closed     bool
	workspaces []string
}

// NewWatcher calls changed after each change. It watches nothing yet.
func NewWatcher(home string, changed func()) *Watcher { return &Watcher{home: home, changed: changed} }

// Watch follows a workspace's definitions, and the user's own, from when it returns.
func (w *Watcher) Watch(workspace string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || slices.Contains(w.workspaces, workspace) {
		return
	}
	if w.events == nil {
		events, err := fsnotify.NewWatcher()
		if err != nil {
			slog.Warn("agent files are not watched", "error", err)
			return
		}
		w.events = events
		go w.relay(events)
	}
	w.workspaces = append(w.workspaces[max(0, len(w.workspaces)+1-maxWorkspaces):], workspace)
	w.refresh()
}

// Close ends all watching.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events != nil {
		_ = w.events.Close() // nothing is left to do about it
	}
	w.events, w.closed = nil, true
}

// refresh watches the folders that exist now. It repeats until no more appear, since one may have been made inside
// another before that was watched.
func (w *Watcher) refresh() {
	var watched []string
	for w.events != nil {
		var folders []string
		for _, workspace := range w.workspaces {
			folders = slices.Concat(folders, agent.Watched(w.home, workspace), skill.Folders(w.home, workspace))
		}
		if slices.Equal(folders, watched) {
			return
		}
		for _, folder := range w.events.WatchList() {
			if !slices.Contains(folders, folder) {
				_ = w.events.Remove(folder) // it may have gone with its folder
			}
		}
		for _, folder := range folders {
			if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
				slog.Warn("a folder of agent files is not watched", "folder", folder, "error", err)
			}
		}
		watched = folders
	}
}

func (w *Watcher) relay(events *fsnotify.Watcher) {
	var due <-chan time.Time
	for {
		matters := false
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			matters = concernsAgents(event)
		case _, matters = <-events.Errors: // events were lost
		case <-due:
			due = nil
			w.mu.Lock()
			w.refresh()
			w.mu.Unlock()
			w.changed()
		}
		if matters && due == nil {
			due = time.After(settle)
		}
	}
}

// concernsAgents passes over writes to the other files in a watched folder, such as the store or a project's code.
func concernsAgents(event fsnotify.Event) bool {
	isSettings := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(event.Name)))
	return isSettings || config.IsMarkdown(event.Name) || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
}
