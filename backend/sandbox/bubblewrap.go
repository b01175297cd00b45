package sandbox

import (
	"errors"
	"os"
	"slices"
	"strings"

	"drover/backend/workspace"
)

// bubblewrap builds the command's file system from nothing. Its own process namespace ends all that it starts.
func (l layout) bubblewrap(command []string) (process, error) {
	program, found := systemProgram("bwrap")
	if !found {
		return process{}, errors.New("The sandbox needs bubblewrap. Install it (on Debian or Ubuntu: sudo apt install bubblewrap), then restart Drover.")
	}
	// Without --cap-drop, a command that root starts could undo the mounts.
	args := []string{program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"}
	add := func(more ...string) { args = append(args, more...) }
	bind := func(writable bool, paths ...string) {
		for _, path := range paths {
			if writable {
				add("--bind", path, path)
			} else {
				add("--ro-bind", path, path)
			}
		}
	}
	if l.network {
		add("--share-net")
	}
	if l.scratch != "" {
		add("--bind", l.temporary(), "/tmp")
	}
	system := systemFolders()
	bind(false, system...)
	if l.userHome != "" && !workspace.Contains(l.userHome, "/tmp") && (isFolder(l.userHome) || !anyContains(system, l.userHome)) {
		add("--tmpfs", l.userHome)
	}
	bind(false, slices.DeleteFunc(slices.Clone(l.readOnly), func(path string) bool { return slices.Contains(system, path) })...)
	bind(l.projectWritable, l.project...)
	bind(false, l.protected...)
	for path, standIn := range l.standIns {
		add("--ro-bind", standIn, path)
	}
	sealed := []string{"/"}
	for _, path := range l.hidden {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			add("--tmpfs", path)
			sealed = append(sealed, path)
		} else if err == nil {
			add("--ro-bind", l.placeholder(), path)
		}
	}
	if l.scratch != "" {
		bind(true, l.cache)
		bind(false, l.scratch)
		bind(l.indexesWritable, l.indexes())
	}
	for _, path := range sealed {
		add("--remount-ro", path)
	}
	// The environment is for the command alone: LD_LIBRARY_PATH must not reach bubblewrap itself.
	for _, variable := range append(slices.Clip(l.environ), "TMPDIR=/tmp") {
		name, value, _ := strings.Cut(variable, "=")
		add("--setenv", name, value)
	}
	add("--chdir", l.dir, "--")
	return process{args: append(args, command...), environ: []string{}}, nil
}
