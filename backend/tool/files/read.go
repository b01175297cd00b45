package files

import (
	"context"
	"fmt"
	"strings"

	"drover/backend/tool"
	"drover/backend/workspace"
)

type readArguments struct {
	Path   string `json:"path" alias:"file_path,file,filename"`
	Offset int    `json:"offset,omitempty" alias:"start,start_line,line" jsonschema:"first line"`
	Limit  int    `json:"limit,omitempty" alias:"lines,max_lines,num_lines,count"`
}

// Read returns the tool that shows a text file, a page at a time.
func Read() tool.Tool {
	return tool.New(tool.Definition[readArguments]{
		Name:        "read",
		Description: "Read a text file.",
		Example:     readArguments{Path: "src/main.py"},
		Subject:     func(args readArguments) string { return args.Path },
		Plan:        planRead,
	})
}

func planRead(ctx context.Context, env tool.Env, args readArguments) (tool.Plan, error) {
	path, err := Locate(ctx, env.Workspace, args.Path)
	if err != nil {
		return tool.Plan{}, err
	}
	if path.IsFolder() {
		return tool.Plan{}, fmt.Errorf("%s %w. List it with ls.", path.Name, workspace.ErrFolder)
	}
	return Looking(path, func(context.Context) (tool.Result, error) {
		raw, err := path.Read(workspace.MaxFileSize)
		if err != nil {
			return tool.Result{}, err
		}
		result, err := page(workspace.Text(raw), args, env.OutputLimit)
		if err == nil {
			result.Seen = map[string]string{path.Name: sightOf(env, path.Name, workspace.Version(raw)).with(*result.Page).String()}
		}
		return result, err
	}), nil
}

func page(text string, args readArguments, outputLimit int) (tool.Result, error) {
	lines := splitLines(text)
	total, first := len(lines), max(args.Offset, 1)
	if args.Offset < 0 { // As with tail, it counts from the end.
		first = max(total+args.Offset+1, 1)
	}
	switch {
	case total == 0:
		return tool.Result{Text: "[The file is empty.]", Summary: "0 lines", Page: &tool.Page{First: 1}}, nil
	case first > total:
		return tool.Result{}, fmt.Errorf("%s has only %s, so offset %d is past its end.", args.Path, tool.Count(total, "line", "lines"), first)
	}
	lines = lines[first-1:]
	if args.Limit > 0 && args.Limit < len(lines) {
		lines, outputLimit = lines[:args.Limit], outputLimit-noteRoom
	}
	shown := fitting(lines, outputLimit)
	if shown == total {
		return tool.Result{Text: text, Summary: tool.Count(total, "line", "lines"), Page: &tool.Page{First: 1, Count: total, Total: total}}, nil
	}

	last := first + max(shown, 1) - 1
	body, notes := strings.Join(lines[:shown], "\n"), []string(nil)
	if shown == 0 {
		body = tool.Clip(lines[0], outputLimit-noteRoom)
	}
	if shown == 0 && len(body) < len(lines[0]) {
		notes = append(notes, "This line is cut short; grep can search it.")
	}
	if last < total {
		notes = append(notes, fmt.Sprintf("Lines %d-%d of %d. For the rest, read with offset %d.", first, last, total, last+1))
	}
	if len(notes) > 0 {
		body += "\n[" + strings.Join(notes, " ") + "]"
	}
	return tool.Result{Text: body, Summary: fmt.Sprintf("lines %d-%d of %d", first, last, total), Page: &tool.Page{First: first, Count: shown, Total: total}}, nil
}
