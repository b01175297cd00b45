// Package atomicfile replaces a file in one step, so that a crash leaves the old content or the new.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the named file in dir this content, and never leaves dir. An existing file keeps its mode and owner, and
// is refused if it is read-only. A new one gets mode, less the umask, and so do the folders that it needs.
func Write(dir, name string, content []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	old, err := root.Stat(name)
	if err == nil {
		mode = old.Mode()
	} else if err := root.MkdirAll(filepath.Dir(name), searchable(mode)); err != nil {
		return err
	}
	if mode&0o200 == 0 {
		return errors.New("it is marked read-only")
	}
	temporary := filepath.Join(filepath.Dir(name), ".drover-"+rand.Text()+".tmp")
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if old != nil {
		keepOwner(file, old)
		err = cmp.Or(err, file.Chmod(mode))
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}

// searchable lets whoever may read a folder enter it.
func searchable(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 }
