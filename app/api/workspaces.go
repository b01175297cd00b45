package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/workspace"
)

// maxViewedBytes is the largest file that the viewer opens.
const maxViewedBytes = 2 << 20

// Folder is a folder on the engine's machine.
type Folder struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// FolderListing is one step of browsing for a workspace.
type FolderListing struct {
	Path    string   `json:"path"`
	Parent  string   `json:"parent,omitempty" doc:"Absent at the root of a disk."`
	Folders []Folder `json:"folders" doc:"Hidden folders are left out."`
}

// FileText is a file for the viewer.
type FileText struct {
	Path string `json:"path" doc:"Relative to the workspace."`
	Text string `json:"text"`
}

type folderQuery struct {
	Path string `query:"path" doc:"A leading ~ is the user's home."`
}

func (s Services) registerWorkspaces(api huma.API) {
	route(api, http.MethodGet, "/workspace", "Check a folder and resolve its path",
		func(_ context.Context, in *folderQuery) (Folder, error) {
			ws, err := s.openWorkspace(in.Path)
			if err != nil {
				return Folder{}, err
			}
			return Folder{Name: filepath.Base(ws.Root()), Path: ws.Root()}, nil
		})

	route(api, http.MethodGet, "/folders", "List the folders in a folder, by default the user's home",
		func(_ context.Context, in *folderQuery) (FolderListing, error) {
			ws, err := s.openWorkspace(cmp.Or(in.Path, "~"))
			if err != nil {
				return FolderListing{}, err
			}
			return listFolders(ws.Root())
		})

	route(api, http.MethodGet, "/files", "Complete a file's name, best match first",
		func(ctx context.Context, in *struct {
			Workspace string `query:"workspace" required:"true"`
			Query     string `query:"query"`
			Limit     int    `query:"limit" default:"20" minimum:"1" maximum:"500"`
		}) ([]string, error) {
			ws, err := s.openWorkspace(in.Workspace)
			if err != nil {
				return nil, err
			}
			files, err := ws.Files(ctx)
			return workspace.Complete(files, in.Query, in.Limit), err
		})

	route(api, http.MethodGet, "/file", "Get the text of a file in a workspace",
		func(ctx context.Context, in *struct {
			Workspace string `query:"workspace" required:"true"`
			Path      string `query:"path" required:"true" doc:"A path, or the end of one if only one file has it."`
		}) (FileText, error) {
			ws, err := s.openWorkspace(in.Workspace)
			if err != nil {
				return FileText{}, err
			}
			return findAndView(ctx, ws, in.Path)
		})
}

func (s Services) openWorkspace(dir string) (*workspace.Workspace, error) {
	ws, err := workspace.Open(dir)
	if err != nil {
		return nil, huma.Error400BadRequest(err.Error())
	}
	return ws.Guarding(s.Home), nil
}

func listFolders(dir string) (FolderListing, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return FolderListing{}, huma.Error400BadRequest(fmt.Sprintf("The folder %s cannot be listed: %v.", dir, errors.Unwrap(err)))
	}
	listing := FolderListing{Path: dir, Folders: []Folder{}}
	if parent := filepath.Dir(dir); parent != dir {
		listing.Parent = parent
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			listing.Folders = append(listing.Folders, Folder{Name: entry.Name(), Path: path})
		}
	}
	slices.SortStableFunc(listing.Folders, func(a, b Folder) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return listing, nil
}

func findAndView(ctx context.Context, ws *workspace.Workspace, name string) (FileText, error) {
	if path, err := ws.Resolve(name); err != nil || path.Exists() {
		return viewFile(ws, name)
	}
	files, err := ws.Files(ctx)
	if err != nil {
		return FileText{}, err
	}
	switch matches := workspace.EndingWith(files, name); len(matches) {
	case 0:
		return FileText{}, huma.Error404NotFound(fmt.Sprintf("There is no file %s in this workspace.", name))
	case 1:
		return viewFile(ws, matches[0])
	default:
		return FileText{}, huma.Error400BadRequest(fmt.Sprintf("%d files are called %s, such as %s and %s. Give more of the path.",
			len(matches), name, matches[0], matches[1]))
	}
}

func viewFile(ws *workspace.Workspace, name string) (FileText, error) {
	path, err := ws.Resolve(name)
	switch {
	case err != nil:
		return FileText{}, huma.Error400BadRequest(err.Error())
	case !path.Inside:
		return FileText{}, huma.Error403Forbidden(name + " is outside the workspace, so it is not shown here.")
	case path.Secret:
		return FileText{}, huma.Error403Forbidden(name + " may hold secrets, so it is not shown here. Open it in your editor.")
	}
	raw, err := path.Read(maxViewedBytes)
	if err != nil {
		return FileText{}, huma.Error400BadRequest(err.Error())
	}
	return FileText{Path: path.Name, Text: strings.ToValidUTF8(workspace.Text(raw), "\uFFFD")}, nil
}
