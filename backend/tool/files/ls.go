package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"drover/backend/tool"
	"drover/backend/workspace"
)

type lsArguments struct {
	Path string `json:"path,omitempty" alias:"dir,directory,folder,dir_path,file_path"`
}

// Ls returns the tool that lists one folder.
func Ls() tool.Tool {
	return tool.New(tool.Definition[lsArguments]{
		Name:        "ls",
		Description: "List a folder.",
		Example:     lsArguments{Path: "src"},
		Subject:     func(args lsArguments) string { return cmp.Or(args.Path, ".") },
		Plan: func(ctx context.Context, env tool.Env, args lsArguments) (tool.Plan, error) {
			path, err := Locate(ctx, env.Workspace, args.Path)
			if err != nil {
				return tool.Plan{}, err
			}
			if path.Exists() && !path.IsFolder() {
				return tool.Plan{}, fmt.Errorf("%s is a file, not a folder. Open it with read.", path.Name)
			}
			return Looking(path, func(context.Context) (tool.Result, error) { return list(env, path) }), nil
		},
	})
}

// list puts folders first, so that a long listing that is cut short still shows the way down.
func list(env tool.Env, dir workspace.Path) (tool.Result, error) {
	entries, err := os.ReadDir(dir.Abs)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s cannot be listed: %w.", dir.Name, errors.Unwrap(err))
	}
	var folders, files []string
	for _, entry := range entries {
		switch {
		case entry.Name() == ".git", env.Workspace.Withholds(path.Join(dir.Name, entry.Name()), entry.IsDir()):
		case entry.IsDir():
			folders = append(folders, entry.Name()+"/")
		default:
			files = append(files, entry.Name())
		}
	}
	return tool.Result{
		Text:    cmp.Or(Listing(append(folders, files...), env.OutputLimit, "Use glob to pick some."), "[The folder is empty.]"),
		Summary: tool.Count(len(folders)+len(files), "entry", "entries"),
	}, nil
}
