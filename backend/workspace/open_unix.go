//go:build unix

package workspace

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// plainFile is an open file without os.File's poller and finalizer, which cost more than reading a small file does.
type plainFile int

// openPlain opens a regular file. It follows no final symlink, and does not wait for a pipe's writer.
func openPlain(abs string) (file io.ReadCloser, size int64, err error) {
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(abs, syscall.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0)
	})
	if errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.EOPNOTSUPP) {
		return nil, 0, ErrSpecial
	} else if err != nil {
		return nil, 0, &fs.PathError{Op: "open", Path: abs, Err: err}
	}
	var info syscall.Stat_t
	switch err = syscall.Fstat(fd, &info); {
	case err != nil:
	case info.Mode&syscall.S_IFMT == syscall.S_IFREG:
		return plainFile(fd), info.Size, nil
	case info.Mode&syscall.S_IFMT == syscall.S_IFDIR:
		err = ErrFolder
	default:
		err = ErrSpecial
	}
	_ = syscall.Close(fd)
	return nil, 0, err
}

func (f plainFile) Read(into []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return syscall.Read(int(f), into) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f plainFile) Close() error { return syscall.Close(int(f)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
