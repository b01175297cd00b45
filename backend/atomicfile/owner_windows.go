package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do, since a new file takes its access rights from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
