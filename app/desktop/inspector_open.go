//go:build dev || inspector

package desktop

// closeInspector leaves the port to developers, and to the tests that drive the real window through it.
func closeInspector() {}
