//go:build unix

package daemon

import (
	"os"
	"syscall"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

// unshared closes, in the engine, every file that this process left inheritable. Wails serves the page through such
// pipes, and one that the engine held open would keep a script or a font loading for ever.
func unshared() []*os.File { return make([]*os.File, 200) }
