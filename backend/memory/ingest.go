package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"drover/backend/policy"
	"drover/backend/prompt"
	"drover/backend/store"
	"drover/backend/tool"
	"drover/backend/tool/files"
	"drover/backend/tool/web"
	"drover/backend/workspace"
)

// maxFolderFiles is the most files that one call indexes.
const maxFolderFiles = 5000

type ingestArguments struct {
	Source string `json:"source" alias:"path,url,file,folder,file_path"`
}

func (l *Library) ingestTool(home string) tool.Tool {
	return tool.New(tool.Definition[ingestArguments]{
		Name:        "knowledge_ingest",
		Description: "Index a file, folder or URL for recall.",
		Example:     ingestArguments{Source: "docs"},
		Subject:     func(args ingestArguments) string { return args.Source },
		Plan: func(ctx context.Context, env tool.Env, args ingestArguments) (plan tool.Plan, err error) {
			source := strings.TrimSpace(args.Source)
			switch {
			case env.Incognito:
				return plan, errIncognito
			case source == "":
				return plan, errors.New("The source is empty. Give a file, a folder or a web address.")
			case strings.Contains(source, "://") || strings.HasPrefix(source, "www."):
				plan, err = l.planPage(env, source)
			default:
				env.Workspace = env.Workspace.Guarding(home)
				plan, err = l.planFiles(ctx, env, source)
			}
			plan.Effects, plan.Job = append(plan.Effects, policy.Effect{Kind: policy.Remember}), "Index "+prompt.Headline(source, titleLength)
			return plan, err
		},
	})
}

func (l *Library) planPage(env tool.Env, source string) (tool.Plan, error) {
	return web.PlanPage(env, source, func(title, address, text string) (tool.Result, error) {
		note := store.Note{Kind: pageKind, Title: prompt.Headline(cmp.Or(title, address), titleLength), Source: address, Chat: env.Chat}
		result := tool.Result{Text: "Indexed " + address + " in this project's memory.", Summary: "1 page", Fetched: []string{address}}
		return result, l.add(env.Project, store.NoteText{Note: note, Text: text})
	})
}

// planFiles indexes all or nothing, so that a job that is cut short can simply run again.
func (l *Library) planFiles(ctx context.Context, env tool.Env, source string) (tool.Plan, error) {
	path, err := files.Locate(ctx, env.Workspace, source)
	if err != nil {
		return tool.Plan{}, err
	}
	plan := files.Looking(path, nil)
	plan.Run = func(ctx context.Context, progress func(string)) (tool.Result, error) {
		return files.Looking(path, func(ctx context.Context) (tool.Result, error) {
			found := documents{chat: env.Chat, paths: map[string]bool{}}
			var err error
			if path.IsFolder() {
				err = found.readFolder(ctx, env.Workspace, path, progress)
			} else {
				err = found.read(ctx, path, workspace.MaxFileSize)
			}
			if err != nil {
				return tool.Result{}, err
			}
			return found.result(path), l.add(env.Project, found.notes...)
		}).Run(ctx, progress)
	}
	return plan, nil
}

// documents are the files that one call has read.
type documents struct {
	chat           string
	notes          []store.NoteText
	paths          map[string]bool
	bytes, skipped int
}

func (d *documents) readFolder(ctx context.Context, ws *workspace.Workspace, folder workspace.Path, progress func(string)) error {
	const reportEvery = 100
	names, err := ws.FilesIn(ctx, folder.Abs)
	if err != nil {
		return err
	}
	if len(names) > maxFolderFiles {
		return fmt.Errorf("%s holds more than %d files, so nothing was indexed. Index a folder inside it.", folder.Name, maxFolderFiles)
	}
	for i, name := range names {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case d.bytes > maxProjectBytes:
			return fmt.Errorf("%s holds more than %d MB of text, so nothing was indexed. Index a folder inside it.", folder.Name, maxProjectBytes>>20)
		case i%reportEvery == 0:
			progress(fmt.Sprintf("Reading file %d of %d\n", i+1, len(names)))
		}
		path, err := ws.Resolve(name)
		if err != nil || path.Secret || !path.Inside && !workspace.Contains(folder.Abs, path.Abs) || d.read(ctx, path, workspace.MaxScanSize) != nil {
			d.skipped++
		}
	}
	if len(d.notes) == 0 {
		return fmt.Errorf("%s holds no text that can be indexed. Secret, binary and ignored files are left out.", folder.Name)
	}
	return ctx.Err()
}

func (d *documents) read(ctx context.Context, path workspace.Path, limit int64) error {
	text, err := textIn(ctx, path, limit)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s holds no text, so there is nothing to index.", path.Name)
	}
	if !d.paths[path.Name] { // Two links may lead to one file.
		note := store.Note{Kind: fileKind, Title: path.Name, Source: path.Name, Chat: d.chat}
		d.notes, d.bytes, d.paths[path.Name] = append(d.notes, store.NoteText{Note: note, Text: text}), d.bytes+len(text), true
	}
	return nil
}

func isPDF(name string) bool { return strings.EqualFold(filepath.Ext(name), ".pdf") }

func textIn(ctx context.Context, path workspace.Path, limit int64) (string, error) {
	if isPDF(path.Abs) {
		return web.ReadPDF(ctx, path)
	}
	raw, err := path.Read(limit)
	return workspace.Text(raw), err
}

func (d *documents) result(source workspace.Path) tool.Result {
	summary := tool.Count(len(d.notes), "file", "files")
	text := "Indexed " + source.Name + " (" + summary + ") in this project's memory."
	if d.skipped > 0 {
		text += " Left out as secret, binary, empty or over 1 MB: " + tool.Count(d.skipped, "file", "files") + "."
	}
	return tool.Result{Text: text, Summary: summary}
}
