//go:build (production || bindings) && !inspector && !dev

package desktop

import (
	"os"
	"strings"
)

// closeInspector keeps WebKit from opening its debugging port, through which anyone on the machine could call the
// bridge.
func closeInspector() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "WEBKIT_INSPECTOR_") {
			os.Unsetenv(name)
		}
	}
}
