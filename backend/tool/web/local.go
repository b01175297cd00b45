package web

import (
	"context"
	"fmt"
	"os"

	"drover/backend/workspace"
)

// ReadPDF returns the text of a PDF on this machine. The caller has judged whether it may read it.
func ReadPDF(ctx context.Context, path workspace.Path) (string, error) {
	if info, err := os.Lstat(path.Abs); err != nil || !info.Mode().IsRegular() || info.Size() > workspace.MaxFileSize {
		return "", fmt.Errorf("%s is not a file of at most %d MB.", path.Name, workspace.MaxFileSize>>20)
	}
	body, err := os.ReadFile(path.Abs)
	var content document
	if err == nil {
		content, err = convertApart(ctx, "pdf", "", body)
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w.", path.Name, err)
	}
	return content.Text, nil
}
