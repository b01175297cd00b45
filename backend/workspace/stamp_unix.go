//go:build unix

package workspace

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func stampOf(abs string) stamp {
	var stat unix.Stat_t
	if unix.Lstat(abs, &stat) != nil {
		return stamp{}
	}
	mode := fs.FileMode(stat.Mode).Perm()
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		return stamp{}
	}
	return stamp{exists: true, mode: mode, size: stat.Size, written: stat.Mtim.Nano(), touched: stat.Ctim.Nano()}
}
