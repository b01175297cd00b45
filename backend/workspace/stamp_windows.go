package workspace

import (
	"io/fs"
	"os"
)

func stampOf(abs string) stamp {
	info, err := os.Lstat(abs)
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return stamp{}
	}
	mode := info.Mode().Perm()
	if info.Mode().Type() == fs.ModeSymlink {
		mode = fs.ModeSymlink
	}
	return stamp{exists: true, mode: mode, size: info.Size(), written: info.ModTime().UnixNano()}
}
