package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"drover/backend/tool"
	"drover/backend/workspace"
)

const (
	maxContext    = 20
	maxLineLength = 240
)

type grepArguments struct {
	Pattern string `json:"pattern" alias:"query,regex,search,text"`
	Path    string `json:"path,omitempty" alias:"dir,directory,folder,file,file_path,glob,include" jsonschema:"file, folder or glob"`
	Context int    `json:"context,omitempty" alias:"context_lines,-C" jsonschema:"lines around"`
}

// Grep returns the tool that searches the text of files.
func Grep() tool.Tool {
	return tool.New(tool.Definition[grepArguments]{
		Name:        "grep",
		Description: "Search file contents by regex.",
		Example:     grepArguments{Pattern: "def login", Path: "src"},
		Subject: func(args grepArguments) string {
			if args.Path == "" || args.Path == "." {
				return args.Pattern
			}
			return args.Pattern + " in " + args.Path
		},
		Plan: planGrep,
	})
}

func planGrep(ctx context.Context, env tool.Env, args grepArguments) (tool.Plan, error) {
	if args.Pattern == "" {
		return tool.Plan{}, errors.New("The pattern is empty. Give the text to search for, or list files with glob.")
	}
	top, err := Locate(ctx, env.Workspace, args.Path)
	where := scope{top, "**"}
	if err != nil && strings.ContainsAny(args.Path, "*?[{") {
		where, err = globScope(ctx, env.Workspace, args.Path)
	}
	if err != nil {
		return tool.Plan{}, err
	}
	return Looking(where.top, func(ctx context.Context) (tool.Result, error) {
		s := &search{env: env, readings: readings(args.Pattern), context: min(max(args.Context, 0), maxContext)}
		if len(s.readings) == 0 {
			return tool.Result{}, errors.New("The pattern is too large to search for. Use a shorter one.")
		}
		if err := s.run(ctx, where); err != nil {
			return tool.Result{}, err
		}
		return s.result(), nil
	}), nil
}

// search first counts the matches in every file, and then reads again the few files whose lines it has room to show.
type search struct {
	env tool.Env
	// readings are tried in one pass. The likeliest that matches anywhere counts.
	readings []matcher
	context  int

	files, matches int
	// lines stops growing once it is larger than the output.
	lines  []shownLine
	size   int
	caveat string
}

type shownLine struct {
	text, file, version string
	isMatch             bool
}

func (s *search) run(ctx context.Context, where scope) (err error) {
	names := []string{where.top.Name}
	scan := func(names []string, visit func(i int, raw []byte)) (tooLarge int, err error) {
		if where.top.IsFolder() {
			return s.env.Workspace.ScanRaw(ctx, where.top.Abs, names, workspace.MaxFileSize, visit)
		}
		raw, err := where.top.Read(workspace.MaxFileSize)
		visit(0, raw)
		return 0, err
	}
	if where.top.IsFolder() {
		if names, s.caveat, err = where.files(ctx, s.env.Workspace); err != nil {
			return err
		}
	}
	type tally struct{ reading, matches int }
	tallies := make([]tally, len(names))
	hasMatched := make([]atomic.Bool, len(s.readings))
	tooLarge, err := scan(names, func(i int, raw []byte) {
		text := workspace.Plain(raw)
		for reading, m := range s.readings {
			if matches := len(m.lines(text)); matches > 0 {
				tallies[i] = tally{reading, matches}
				hasMatched[reading].Store(true)
			}
			if hasMatched[reading].Load() {
				return
			}
		}
	})
	if s.files = len(names); tooLarge > 0 {
		s.caveat += fmt.Sprintf("\n[Not searched: %s over %d MB.]", tool.Count(tooLarge, "file", "files"), workspace.MaxFileSize>>20)
	}
	for reading := 0; reading < len(s.readings) && s.matches == 0; reading++ {
		for i, found := range tallies {
			if found.reading != reading || found.matches == 0 {
				continue
			}
			if s.matches += found.matches; err == nil && s.size <= s.env.OutputLimit {
				_, err = scan(names[i:i+1], func(_ int, raw []byte) { s.show(names[i], raw, s.readings[reading]) })
			}
		}
	}
	return err
}

func (s *search) show(name string, raw []byte, m matcher) {
	text, version := workspace.Plain(raw), workspace.Version(raw)
	lines := splitLines(string(text))
	match, counted, next := 0, 0, 0
	for _, start := range m.lines(text) {
		match, counted = match+bytes.Count(text[counted:start], []byte("\n")), start
		for next = max(next, match-s.context); next <= min(match+s.context, len(lines)-1) && s.size <= s.env.OutputLimit; next++ {
			format, at, found := "%s-%d- %s", 0, m.regexp.FindStringIndex(lines[next])
			if found != nil {
				format, at = "%s:%d: %s", found[0]
			}
			shown := fmt.Sprintf(format, name, next+1, clipAround(lines[next], at))
			s.lines, s.size = append(s.lines, shownLine{shown, name, version, found != nil}), s.size+len(shown)
		}
	}
}

func (s *search) result() tool.Result {
	result := tool.Result{Summary: tool.Count(s.matches, "match", "matches"), Seen: map[string]string{}}
	if s.matches == 0 {
		result.Text = fmt.Sprintf("No matches in %s. Try one shorter word in lower case, or a wider path. Secret and ignored files are left out.",
			tool.Count(s.files, "file", "files")) + s.caveat
		return result
	}
	texts := make([]string, len(s.lines))
	for i, line := range s.lines {
		texts[i] = line.text
	}
	shown, hidden := fitting(texts, s.env.OutputLimit-len(s.caveat)), s.matches
	for _, line := range s.lines[:shown] {
		result.Seen[line.file] = sightOf(s.env, line.file, line.version).String()
		if line.isMatch {
			hidden--
		}
	}
	result.Text = strings.Join(texts[:shown], "\n")
	if hidden > 0 {
		result.Text += fmt.Sprintf("\n[%d more not shown. Narrow the pattern or the path.]", hidden)
	}
	result.Text += s.caveat
	return result
}

// clipAround shortens a long line to the part around the byte offset at.
func clipAround(line string, at int) string {
	if len(line) <= maxLineLength {
		return line
	}
	start := min(max(at-maxLineLength/3, 0), len(line)-maxLineLength)
	clipped := strings.ToValidUTF8(line[start:start+maxLineLength], "")
	if start > 0 {
		clipped = "…" + clipped
	}
	if start+maxLineLength < len(line) {
		clipped += "…"
	}
	return clipped
}
