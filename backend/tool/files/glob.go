package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"drover/backend/tool"
	"drover/backend/workspace"
)

type globArguments struct {
	Pattern string `json:"pattern" alias:"glob,query,name,file_pattern,path"`
}

// Glob returns the tool that finds files by name.
func Glob() tool.Tool {
	return tool.New(tool.Definition[globArguments]{
		Name:        "glob",
		Description: "Find files by name, like *.go or src/**/*.ts.",
		Example:     globArguments{Pattern: "src/**/*.py"},
		Subject:     func(args globArguments) string { return args.Pattern },
		Plan:        planGlob,
	})
}

func planGlob(ctx context.Context, env tool.Env, args globArguments) (tool.Plan, error) {
	scope, err := globScope(ctx, env.Workspace, args.Pattern)
	if err != nil {
		return tool.Plan{}, err
	}
	return Looking(scope.top, func(ctx context.Context) (tool.Result, error) {
		files, caveat, err := scope.files(ctx, env.Workspace)
		text := Listing(files, env.OutputLimit-len(caveat), "Use a narrower pattern.")
		if len(files) == 0 {
			text = fmt.Sprintf("No file matches %s. Try part of a name, like *auth*, or ls. Files that git ignores are left out.", args.Pattern)
		}
		return tool.Result{Text: text + caveat, Summary: tool.Count(len(files), "file", "files")}, err
	}), nil
}

// scope is the files below top whose path from there matches glob.
type scope struct {
	top  workspace.Path
	glob string
}

// globScope starts from the pattern's fixed folders, so that a folder which git ignores is searched when named.
func globScope(ctx context.Context, ws *workspace.Workspace, pattern string) (scope, error) {
	isFolder := func(name string) bool {
		path, err := ws.Resolve(name)
		return err == nil && path.IsFolder()
	}
	if isFolder(pattern) {
		top, err := Locate(ctx, ws, pattern)
		return scope{top, "**"}, err
	}
	slashed := filepath.ToSlash(pattern)
	if !strings.Contains(slashed, "/") {
		slashed = "**/" + slashed
	}
	if !doublestar.ValidatePattern(slashed) {
		return scope{}, fmt.Errorf("%s is not a valid glob: a [ or { is not closed. A valid one: src/**/*.{js,ts}", pattern)
	}
	base, glob := doublestar.SplitPattern(slashed)
	// A real folder such as app/[id] is taken as it is.
	for next, rest, more := strings.Cut(glob, "/"); more && isFolder(base+"/"+next); next, rest, more = strings.Cut(glob, "/") {
		base, glob = base+"/"+next, rest
	}
	top, err := Locate(ctx, ws, base)
	return scope{top, glob}, err
}

// files also returns a line to append to the result, if the tree was too large to list whole.
func (s scope) files(ctx context.Context, ws *workspace.Workspace) (files []string, caveat string, err error) {
	files, err = ws.FilesIn(ctx, s.top.Abs)
	if len(files) == workspace.MaxFiles {
		caveat = fmt.Sprintf("\n[Only the first %d files were looked at. Name a subfolder.]", workspace.MaxFiles)
	}
	if s.glob == "**" {
		return files, caveat, err
	}
	ending, top := workspace.PlainEnding(s.glob), s.top.Name+"/"
	base, atAnyDepth := strings.CutPrefix(s.glob, "**/")
	return slices.DeleteFunc(files, func(name string) bool {
		switch {
		case !strings.HasSuffix(name, ending):
			return true
		case atAnyDepth && !strings.Contains(base, "/"):
			return !doublestar.MatchUnvalidated(base, filepath.Base(name))
		default:
			return !doublestar.MatchUnvalidated(s.glob, strings.TrimPrefix(name, top))
		}
	}), caveat, err
}
