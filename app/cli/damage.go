package cli

import (
	"fmt"
	"os"

	"drover/backend/store"
)

// warnOfDamage reads the reports itself, so that it costs no call and starts no engine.
func warnOfDamage(home string) {
	for _, damage := range store.Damages(home) {
		if damage.Unread {
			fmt.Fprintln(os.Stderr, plain(damage.Message), "To dismiss this, run: drover doctor")
		}
	}
}
