package workspace

import (
	"io"
	"os"
)

// openPlain opens a regular file. It follows no final symlink.
func openPlain(abs string) (file io.ReadCloser, size int64, err error) {
	info, err := os.Lstat(abs)
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, ErrFolder
	case !info.Mode().IsRegular():
		return nil, 0, ErrSpecial
	}
	file, err = os.Open(abs)
	return file, info.Size(), err
}
