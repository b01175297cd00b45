package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"drover/backend/external"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// What the log keeps of one reply, and of one call's output, in bytes.
const (
	maxExternalText   = 4 << 20
	maxExternalOutput = 64 << 10
)

// Report logs a call once it is known what it acts on, and its result when it has one.
func (s *stint) Report(call external.Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.touchesSecret(call) {
		call.Output = "It concerns a secret file, so its text is not kept."
	}
	row := s.rows[call.ID]
	if row == nil && call.Stage == external.Planned && s.subjectOf(call) == "" {
		return
	}
	if row = s.rowOf(call); row == nil || row.Result != nil {
		return
	}
	defer s.showWork()
	if !row.Started {
		s.log(run.CallStarted{Call: row.ID})
	}
	if call.Stage < external.Succeeded {
		s.r.showOutput(row.ID)(call.Output)
		return
	}
	result := run.CallFinished{Call: row.ID, Outcome: run.CallOK, Text: tool.Clip(call.Output, maxExternalOutput)}
	if len(call.Output) > maxExternalOutput {
		result.Text += "\n[The rest is not kept.]"
	}
	if call.Stage == external.Failed {
		result.Outcome, result.Summary, result.Ran = run.CallFailed, "failed", row.Tool == "bash"
	} else if changes := s.changesOf(call); len(changes) > 0 {
		result.Diff, result.Summary = describeChanges(changes)
		s.claimed = append(s.claimed, changes...)
	}
	s.log(result)
}

// rowOf returns a call's place in the log, after the text that led up to it. It is nil if the log cannot be written.
func (s *stint) rowOf(call external.Call) *run.CallState {
	if looks := call.Tool == "read" || call.Tool == "grep"; !looks && s.watch != nil {
		paths := s.pathsOf(call)
		s.watch.Expect(call.Target, namesOf(paths)...)
		s.strayed = s.strayed || call.Tool == "bash" || slices.ContainsFunc(paths, func(path workspace.Path) bool { return !path.Inside })
	}
	if s.rows[call.ID] == nil {
		row, err := s.r.logCall(s.takeText(), s.asCall(call))
		if err != nil {
			s.abort(err)
		}
		s.rows[call.ID] = row
	}
	return s.rows[call.ID]
}

func (s *stint) asCall(call external.Call) run.Call {
	if s.touchesSecret(call) {
		call.Args = []byte("{}")
	}
	return run.Call{Tool: cmp.Or(call.Tool, run.ExternalCall), Args: call.Args, Subject: cmp.Or(s.subjectOf(call), call.Title)}
}

// subjectOf is empty for as long as a call's arguments are still being written. A command's path is only its folder.
func (s *stint) subjectOf(call external.Call) string {
	if slices.Contains([]string{"read", "edit", "delete", "move"}, call.Tool) {
		return strings.Join(namesOf(s.pathsOf(call)), ", ")
	}
	return call.Target
}

func (s *stint) touchesSecret(call external.Call) bool {
	return slices.ContainsFunc(s.pathsOf(call), func(path workspace.Path) bool { return path.Secret })
}

func namesOf(paths []workspace.Path) (names []string) {
	for _, path := range paths {
		names = append(names, path.Name)
	}
	return names
}

// pathsOf takes a path that cannot be followed for one outside the workspace.
func (s *stint) pathsOf(call external.Call) (paths []workspace.Path) {
	for _, name := range call.Paths {
		path, err := s.r.folder.Resolve(name)
		if err != nil {
			path = workspace.Path{Abs: name, Name: name}
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// changesOf is for reading only, since a program may report just a part of a file. A secret file's text is not kept.
func (s *stint) changesOf(call external.Call) (changes []workspace.Change) {
	for _, edit := range call.Edits {
		path := s.pathsOf(external.Call{Paths: []string{edit.Path}})[0]
		change := workspace.Change{Path: path.Name, Created: edit.Created}
		if !path.Secret {
			change.Hunks = workspace.Draft{Before: endedLine(edit.Before), After: endedLine(edit.After)}.Change().Hunks
		}
		changes = append(changes, change)
	}
	return changes
}

func endedLine(text string) []byte {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return []byte(text)
}

func describeChanges(changes []workspace.Change) (diff, summary string) {
	added, removed := 0, 0
	for _, change := range changes {
		more, fewer := change.Lines()
		diff, added, removed = diff+change.Diff(), added+more, removed+fewer
	}
	if diff == "" {
		return "", ""
	}
	return diff, fmt.Sprintf("+%d −%d", added, removed)
}
