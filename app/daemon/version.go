package daemon

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// Release is Drover's version number.
const Release = "0.1.0"

// buildIDSpan is how much of an executable's start is sure to hold Go's build ID, which is a hash of its content.
const buildIDSpan = 64 << 10

// Version tells this build from any other, also of the same release. It is read at start-up, because the file may be
// replaced while the process runs.
var Version = Release + "+" + build()

func build() string {
	const unknown = "unknown"
	path, err := os.Executable()
	if err != nil {
		return unknown
	}
	file, err := os.Open(path)
	if err != nil {
		return unknown
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(file, buildIDSpan)); err != nil {
		return unknown
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}
