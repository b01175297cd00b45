package lsp

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"drover/backend/workspace"
)

// session is one call's use of a server. Files are open only during it, so the disk is the only truth.
type session struct {
	*server
	folder *workspace.Workspace
	opened []string
}

func (s *session) abs(name string) string { return filepath.Join(s.folder.Root(), name) }

// catchUp tells the server of the files that were made, changed or removed since its last call.
func (s *session) catchUp(ctx context.Context, files []string) error {
	stamps := map[string]stamp{}
	var changes []object
	note := func(name string, kind int) {
		changes = append(changes, object{"uri": uriOf(s.abs(name)), "type": kind})
	}
	for _, name := range files {
		if !s.watches(name) {
			continue
		}
		info, err := os.Stat(s.abs(name))
		if err != nil {
			continue
		}
		stamps[name] = stamp{info.Size(), info.ModTime().UnixNano()}
		if before, known := s.stamps[name]; !known && s.stamps != nil {
			note(name, created)
		} else if known && before != stamps[name] {
			note(name, changed)
		}
	}
	for name := range s.stamps {
		if _, remains := stamps[name]; !remains {
			note(name, deleted)
		}
	}
	if s.stamps = stamps; len(changes) == 0 {
		return nil
	}
	return s.notify(ctx, "workspace/didChangeWatchedFiles", object{"changes": changes})
}

// ask opens a file and makes a request about it.
func (s *session) ask(ctx context.Context, method, name string, params object, result any) error {
	if err := s.open(ctx, name); err != nil {
		return err
	}
	params["textDocument"] = object{"uri": uriOf(s.abs(name))}
	return s.call(ctx, "textDocument/"+method, params, result)
}

func (s *session) open(ctx context.Context, name string) error {
	if slices.Contains(s.opened, name) {
		return nil
	}
	raw, err := workspace.Path{Abs: s.abs(name), Name: name}.Read(workspace.MaxScanSize)
	if err != nil {
		return err
	}
	s.opened = append(s.opened, name)
	document := object{"uri": uriOf(s.abs(name)), "languageId": s.id(name), "version": 1, "text": workspace.Text(raw)}
	return s.notify(ctx, "textDocument/didOpen", object{"textDocument": document})
}

func (s *session) closeFiles() {
	for _, name := range s.opened {
		// A server that has stopped has no open files either.
		_ = s.conn.Notify(context.Background(), "textDocument/didClose", object{"textDocument": object{"uri": uriOf(s.abs(name))}})
	}
}

// diagnose asks for a file's diagnostics, or else waits for the server to publish them.
func (s *session) diagnose(ctx context.Context, name string) ([]diagnostic, error) {
	if s.pulls {
		var report struct{ Items []diagnostic }
		err := s.ask(ctx, "diagnostic", name, object{}, &report)
		return report.Items, err
	}
	// An answer shows that the server has dealt with all that came before, such as the closing of this file.
	var ignored any
	_ = s.conn.Call(ctx, "workspace/symbol", object{"query": "\x7f"}, &ignored)
	s.mu.Lock()
	delete(s.published, s.abs(name))
	s.mu.Unlock()
	if err := s.open(ctx, name); err != nil {
		return nil, err
	}
	return s.awaitPublished(ctx, s.abs(name))
}
