package program

import "runtime"

// Locate says why Start would not find the program, and starts nothing.
func Locate(how Launch) error {
	_, err := commandLine(how.Command, how.Args, how.Dir, how.Environ, runtime.GOOS == "windows")
	return err
}
