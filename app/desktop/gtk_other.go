//go:build !linux || !(production || dev || bindings)

package desktop

func connectDisplay() bool { return true }

func raise() {}
