package files

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"drover/backend/tool"
	"drover/backend/workspace"
)

type writeArguments struct {
	Path    string `json:"path" alias:"file_path,file,filename"`
	Content string `json:"content" alias:"contents,text,file_text,data,code"`
}

// Write returns the tool that creates a file, or replaces one that the run has seen all of.
func Write() tool.Tool {
	return tool.New(tool.Definition[writeArguments]{
		Name:        "write",
		Description: "Create or overwrite a file.",
		Example:     writeArguments{Path: "notes.md", Content: "# Notes\n"},
		Strict:      true,
		Subject:     func(args writeArguments) string { return args.Path },
		Plan:        planWrite,
	})
}

func planWrite(_ context.Context, env tool.Env, args writeArguments) (tool.Plan, error) {
	path, err := env.Workspace.Resolve(args.Path)
	if err == nil {
		err = requireInside(path)
	}
	last, seen := lastSight(env, path.Name)
	switch {
	case err != nil:
		return tool.Plan{}, err
	case path.IsFolder() || strings.HasSuffix(args.Path, "/"):
		return tool.Plan{}, fmt.Errorf("%s %w. Give the path of a file; its folders are created with it.", path.Name, workspace.ErrFolder)
	case len(args.Content) > workspace.MaxFileSize:
		return tool.Plan{}, fmt.Errorf("The content is too large: the limit is %d MB.", workspace.MaxFileSize>>20)
	case strings.ContainsRune(args.Content, 0):
		return tool.Plan{}, fmt.Errorf("The content for %s has a NUL character, and only text can be written.", path.Name)
	case !path.Exists():
		return changing(env, path, workspace.Draft{Path: path.Name, Created: true, After: []byte(args.Content)}), nil
	}
	return rewriting(env, path, func(text string) (string, error) {
		switch {
		case !seen && text != "":
			return "", fmt.Errorf("%s already exists, and you have not read it. Change part of it with edit, or read all of it before you overwrite it.", path.Name)
		case !last.whole && text != "":
			return "", fmt.Errorf("You have seen only part of %s, and write would destroy the rest. Change it with edit, or first read from offset %d to its end.",
				path.Name, last.lines+1)
		case !utf8.ValidString(text) && strings.ContainsRune(args.Content, utf8.RuneError):
			return "", fmt.Errorf("%s is not UTF-8, and writing it whole would lose characters. Change part of it with edit.", path.Name)
		}
		return toLF(strings.TrimPrefix(args.Content, "\uFEFF")), nil
	})
}
