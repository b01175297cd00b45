package sandbox

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASeatbeltProfileDeniesAfterItAllowsAndHoldsNoPath(t *testing.T) {
	const project = `/work/a") (allow default`
	args := layout{
		project: []string{project}, projectWritable: true, protected: []string{project + "/.git"}, hidden: []string{project + "/.env"},
	}.seatbelt([]string{"ls"}).args

	assert.Equal(t, `(allow file-read* (subpath (param "P0")))
(allow file-write* (subpath (param "P1")))
(deny file-write* (subpath (param "P2")))
(deny file-read-data file-write* (subpath (param "P3")))
`, strings.TrimPrefix(args[2], seatbeltBase))
	assert.Equal(t, []string{"-DP0=" + project, "-DP1=" + project, "-DP2=" + project + "/.git", "-DP3=" + project + "/.env", "--", "ls"}, args[3:])
}

func TestAMissingBubblewrapSaysHowToInstallIt(t *testing.T) {
	defer func(folders []string) { programFolders = folders }(programFolders)
	programFolders = nil
	_, err := layout{}.bubblewrap([]string{"ls"})
	assert.ErrorContains(t, err, "apt install bubblewrap")
}
