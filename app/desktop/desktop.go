// Package desktop is Drover's window, and the only package that imports Wails. The window exists in builds with
// Wails' tags; any other build is headless and needs no C libraries.
package desktop

import (
	"os"
	"runtime"
)

// Unavailable says why no window can open, or is empty if one can. It must be called on the main goroutine.
func Unavailable() string {
	switch {
	case !builtIn:
		return "This build has no window."
	case runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return "There is no display."
	case !connectDisplay():
		return "The display that DISPLAY or WAYLAND_DISPLAY names cannot be opened."
	default:
		return ""
	}
}
