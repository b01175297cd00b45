package workspace

import "time"

// Backdate makes the command seem to have begun earlier.
func (x *Watch) Backdate(by time.Duration) { x.before.taken = x.before.taken.Add(-by) }

// ForgetSnapshots puts things as they are in a new engine.
func ForgetSnapshots() { clear(lastSnapshots) }
