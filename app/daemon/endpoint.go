package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// maxSocketPath is the longest address that a Unix socket takes on every system.
const maxSocketPath = 103

// Endpoint is where the engine of one home is found.
type Endpoint struct {
	// Home is Drover's home, as an absolute path.
	Home string
	// other names the process, if it is not the engine.
	other string
}

// Window is where the home's window is found.
func (e Endpoint) Window() Endpoint { return Endpoint{Home: e.Home, other: "window"} }

func (e Endpoint) folder() string     { return filepath.Join(e.Home, cmp.Or(e.other, "engine")) }
func (e Endpoint) socket() string     { return filepath.Join(e.folder(), "socket") }
func (e Endpoint) quitMark() string   { return filepath.Join(e.folder(), "quit") }
func (e Endpoint) lock() *flock.Flock { return flock.New(filepath.Join(e.folder(), "lock")) }

// Log is the path of the engine's log, which never holds chat text.
func (e Endpoint) Log() string { return filepath.Join(e.folder(), "log") }

// prepare makes the folder that keeps other users from the socket, whatever the home's own mode is.
func (e Endpoint) prepare() error {
	err := os.MkdirAll(e.folder(), 0o700)
	if err == nil {
		err = os.Chmod(e.folder(), 0o700)
	}
	if err != nil {
		return fmt.Errorf("Drover cannot use %s as its home (%w). Set DROVER_HOME to a folder of your own.", e.Home, err)
	}
	return nil
}

// Dial connects to the engine, if one is running.
func (e Endpoint) Dial(ctx context.Context) (net.Conn, error) {
	address, release, err := e.address()
	if err != nil {
		return nil, err
	}
	defer release()
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

// ErrTaken means that another process holds the endpoint.
var ErrTaken = errors.New("another process holds this endpoint")

// Take listens at the endpoint, and keeps every other process from it until release is called or this one ends.
func (e Endpoint) Take() (listener net.Listener, release func(), err error) {
	if err := e.prepare(); err != nil {
		return nil, nil, err
	}
	lock := e.lock()
	if locked, err := lock.TryLock(); !locked {
		return nil, nil, cmp.Or(err, ErrTaken)
	}
	if listener, err = e.listen(); err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return listener, func() { _, _ = listener.Close(), lock.Close() }, nil
}

// listen replaces whatever an earlier engine left behind. The caller holds the lock.
func (e Endpoint) listen() (net.Listener, error) {
	for _, leftover := range []string{e.socket(), e.quitMark()} {
		if err := os.Remove(leftover); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	address, release, err := e.address()
	if err != nil {
		return nil, err
	}
	defer release()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: address})
	if err != nil {
		return nil, fmt.Errorf("Drover cannot open its socket (%w). Set DROVER_HOME to a folder on a local disk.", err)
	}
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// address names the socket until release is called. A path that is too long is reached through a private link, so the
// socket itself never leaves the home.
func (e Endpoint) address() (address string, release func(), err error) {
	if len(e.socket()) <= maxSocketPath {
		return e.socket(), func() {}, nil
	}
	private, err := os.MkdirTemp("", "drover")
	if err != nil {
		return "", nil, err
	}
	release = func() { _ = os.RemoveAll(private) }
	link := filepath.Join(private, "e")
	if err := os.Symlink(e.folder(), link); err != nil {
		release()
		return "", nil, err
	}
	return filepath.Join(link, filepath.Base(e.socket())), release, nil
}

// WasQuit reports whether the last engine was told to stop, as opposed to crashing or running out of work.
func (e Endpoint) WasQuit() bool {
	_, err := os.Stat(e.quitMark())
	return err == nil
}

// Vacant reports whether no engine holds the home, not even one that is starting or stopping.
func (e Endpoint) Vacant() bool {
	lock := e.lock()
	defer lock.Close()
	locked, err := lock.TryLock()
	return locked || errors.Is(err, fs.ErrNotExist)
}
