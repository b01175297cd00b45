package files

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"drover/backend/tool"
	"drover/backend/workspace"
)

const (
	maxContext    = 20
	maxLineLength = 240
	// filesPerBatch bounds the lines held in memory: a batch is searched in parallel, then shown in order.
	filesPerBatch = 512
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
	top, err := locate(ctx, env.Workspace, args.Path)
	where := scope{top, "**"}
	if err != nil && strings.ContainsAny(args.Path, "*?[{") {
		where, err = globScope(ctx, env.Workspace, args.Path)
	}
	if err != nil {
		return tool.Plan{}, err
	}
	return looking(where.top, func(ctx context.Context) (tool.Result, error) {
		var s *search
		for _, reading := range readings(args.Pattern) {
			s = &search{env: env, matcher: reading, context: min(max(args.Context, 0), maxContext)}
			if err := s.run(ctx, where); err != nil {
				return tool.Result{}, err
			}
			if s.matches > 0 {
				break
			}
		}
		if s == nil {
			return tool.Result{}, errors.New("The pattern is too large to search for. Use a shorter one.")
		}
		return s.result(), nil
	}), nil
}

type search struct {
	env     tool.Env
	matcher matcher
	context int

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

type fileMatches struct {
	count int
	lines []shownLine
}

func (s *search) run(ctx context.Context, where scope) error {
	if !where.top.IsFolder() {
		raw, err := where.top.Read(workspace.MaxFileSize)
		s.files = 1
		s.add(s.inFile(where.top.Name, raw))
		return err
	}
	names, caveat, err := where.files(ctx, s.env.Workspace)
	if err != nil {
		return err
	}
	s.files, s.caveat = len(names), caveat
	tooLarge := 0
	for batch := range slices.Chunk(names, filesPerBatch) {
		var mu sync.Mutex
		found := map[string]fileMatches{}
		skipped, err := s.env.Workspace.ScanRaw(ctx, where.top.Abs, batch, workspace.MaxFileSize, func(name string, raw []byte) {
			matches := s.inFile(name, raw)
			mu.Lock()
			defer mu.Unlock()
			found[name] = matches
		})
		if err != nil {
			return err
		}
		tooLarge += skipped
		for _, name := range slices.Sorted(maps.Keys(found)) {
			s.add(found[name])
		}
	}
	if tooLarge > 0 {
		s.caveat += fmt.Sprintf("\n[Not searched: %s over %d MB.]", tool.Count(tooLarge, "file", "files"), workspace.MaxFileSize>>20)
	}
	return nil
}

func (s *search) inFile(name string, raw []byte) (found fileMatches) {
	text := workspace.Text(raw)
	if !s.matcher.mayMatch(text) {
		return found
	}
	lines := splitLines(text)
	matchAt := map[int]int{}
	var matching []int
	for i, line := range lines {
		if at := s.matcher.find(line); at >= 0 {
			matchAt[i], matching = at, append(matching, i)
		}
	}
	found.count = len(matching)
	if found.count == 0 || s.size > s.env.OutputLimit {
		return found
	}
	version, next, size := workspace.Version(raw), 0, 0
	for _, match := range matching {
		for next = max(next, match-s.context); next <= min(match+s.context, len(lines)-1) && size <= s.env.OutputLimit; next++ {
			at, isMatch := matchAt[next]
			format := "%s-%d- %s"
			if isMatch {
				format = "%s:%d: %s"
			}
			shown := fmt.Sprintf(format, name, next+1, clipAround(lines[next], at))
			found.lines, size = append(found.lines, shownLine{shown, name, version, isMatch}), size+len(shown)
		}
	}
	return found
}

func (s *search) add(found fileMatches) {
	s.matches += found.count
	for _, line := range found.lines {
		if s.size <= s.env.OutputLimit {
			s.lines, s.size = append(s.lines, line), s.size+len(line.text)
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
