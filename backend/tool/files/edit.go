package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"drover/backend/tool"
)

type editArguments struct {
	Path string `json:"path" alias:"file_path,file,filename"`
	Old  string `json:"old" alias:"old_string,old_str,old_text,search,find"`
	New  string `json:"new" alias:"new_string,new_str,new_text,replace,replacement"`
	Line int    `json:"line,omitempty" alias:"line_number,start_line" jsonschema:"if old occurs twice"`
}

// Edit returns the tool that replaces one piece of a file.
func Edit() tool.Tool {
	return tool.New(tool.Definition[editArguments]{
		Name:        "edit",
		Description: "Replace exact text in a file.",
		Example:     editArguments{Path: "src/main.py", Old: "retries = 3", New: "retries = 5"},
		Strict:      true,
		Subject:     func(args editArguments) string { return args.Path },
		Plan:        planEdit,
	})
}

func planEdit(ctx context.Context, env tool.Env, args editArguments) (tool.Plan, error) {
	args.Old, args.New = toLF(args.Old), toLF(args.New)
	switch {
	case args.Old == "":
		return tool.Plan{}, errors.New("old is empty. Give the text to replace; to insert, repeat a nearby line in both old and new. To create a file, use write.")
	case args.Old == args.New:
		return tool.Plan{}, errors.New("Nothing changed: old and new are the same.")
	case strings.ContainsRune(args.New, 0):
		return tool.Plan{}, errors.New("new has a NUL character, and only text can be written.")
	}
	path, err := Locate(ctx, env.Workspace, args.Path)
	if err == nil {
		err = requireInside(path)
	}
	if err != nil {
		return tool.Plan{}, err
	}
	return rewriting(env, path, func(text string) (string, error) {
		chosen, err := choose(text, args)
		if err != nil {
			return "", err
		}
		return text[:chosen.start] + chosen.with + text[chosen.end:], nil
	})
}

// choose takes the strictest reading of old that matches at the given line, or else the strictest that matches at all.
func choose(text string, args editArguments) (replacement, error) {
	var strictest []replacement
	for found := range replacements(text, args.Old, args.New) {
		for _, isAtLine := range []func(replacement) bool{
			func(r replacement) bool { return r.firstLine == args.Line },
			func(r replacement) bool { return r.firstLine <= args.Line && args.Line <= r.lastLine },
		} {
			switch atLine := slices.DeleteFunc(slices.Clone(found), func(r replacement) bool { return !isAtLine(r) }); {
			case len(atLine) == 1:
				return atLine[0], nil
			case len(atLine) > 1:
				return replacement{}, fmt.Errorf("old occurs %d times at line %d of %s. Give more of that line in old.", len(atLine), args.Line, args.Path)
			}
		}
		if len(strictest) == 0 {
			strictest = found
		}
		if len(strictest) > 0 && args.Line <= 0 {
			break
		}
	}
	switch len(strictest) {
	case 1:
		return strictest[0], nil
	case 0:
		return replacement{}, fmt.Errorf("old was not found in %s. %s", args.Path, nearestLines(text, args.Old))
	default:
		return replacement{}, fmt.Errorf("old occurs %d times in %s, at lines %s. Set line to the one you mean, or give more text in old.",
			len(strictest), args.Path, lineNumbers(strictest))
	}
}

func lineNumbers(found []replacement) string {
	const most = 10
	var numbers []string
	for _, r := range found[:min(len(found), most)] {
		numbers = append(numbers, strconv.Itoa(r.firstLine))
	}
	if len(found) > most {
		numbers = append(numbers, "…")
	}
	return strings.Join(numbers, ", ")
}

// nearestLines quotes the place that is most like old, going by old's longest line.
func nearestLines(text, old string) string {
	const mostLines, comparedLength = 12, 100
	gist := func(line string) string { return tool.Clip(strings.TrimSpace(line), comparedLength) }
	lines, oldLines := splitLines(text), splitLines(old)
	longest := slices.MaxFunc(oldLines, func(a, b string) int { return len(gist(a)) - len(gist(b)) })
	wanted := gist(longest)
	best, bestDistance := -1, 1.0
	for i, line := range lines {
		line = gist(line)
		if distance := float64(levenshtein.ComputeDistance(line, wanted)) / float64(max(len(line), len(wanted), 1)); line != "" && distance < bestDistance {
			best, bestDistance = i, distance
		}
	}
	if best < 0 {
		return "Nothing in it is similar. Read the file and copy old from it."
	}
	first := max(best-min(slices.Index(oldLines, longest), mostLines/2)-1, 0)
	quoted := []string{"Copy it exactly from the nearest lines:"}
	for i := first; i < min(first+min(len(oldLines)+2, mostLines), len(lines)); i++ {
		quoted = append(quoted, fmt.Sprintf("%d: %s", i+1, clipAround(lines[i], 0)))
	}
	return strings.Join(quoted, "\n")
}
