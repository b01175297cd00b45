package agentfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"drover/backend/agent"
	"drover/backend/agentfile"
	"drover/backend/config"
)

const helper = "---\nname: helper\ndescription: Helps.\n---\nWork.\n"

type place struct {
	*testing.T
	home, workspace string
}

func newPlace(t *testing.T) place {
	t.Setenv("HOME", t.TempDir())
	workspace, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return place{t, t.TempDir(), workspace}
}

func (p place) folders() agentfile.Folders { return agentfile.FoldersOf(p.home, p.workspace) }

func (p place) write(name, text string) string {
	path := filepath.Join(p.workspace, name)
	require.NoError(p, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(p, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (p place) bytesOf(path string) string {
	raw, err := os.ReadFile(path)
	require.NoError(p, err)
	return string(raw)
}

func (p place) replace(path, old, text string) (agentfile.File, error) {
	file, err := p.folders().Read(path)
	require.NoError(p, err)
	file.Text = strings.Replace(file.Text, old, text, 1)
	return p.folders().Save(file)
}

func TestSavingKeepsTheEncodingAndEachLinesEnding(t *testing.T) {
	const before, after = "---\r\nname: helper\ndescription: Hélps.\r\n---\nWork.", "---\r\nname: helper\ndescription: Hélps.\r\ncolor: red\r\n---\nWork."
	for _, spelling := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		p := newPlace(t)
		raw, _ := spelling.NewEncoder().String(before)
		want, _ := spelling.NewEncoder().String(after)
		path := p.write(".drover/agents/helper.md", raw)
		_, err := p.replace(path, "Hélps.\n", "Hélps.\ncolor: red\n")
		require.NoError(t, err)
		assert.Equal(t, want, p.bytesOf(path))
	}
}

func TestAFileInAnotherEncodingIsNotDamaged(t *testing.T) {
	p := newPlace(t)
	path := p.write(".drover/agents/helper.md", helper+"caf\xe9")
	_, err := p.replace(path, "Work", "Rest")
	assert.ErrorContains(t, err, "UTF-8")
	assert.Equal(t, helper+"caf\xe9", p.bytesOf(path))
}

func TestAChangeOnDiskIsNeitherOverwrittenNorDeleted(t *testing.T) {
	p := newPlace(t)
	path := p.write(".drover/agents/helper.md", helper)
	opened, err := p.folders().Read(path)
	require.NoError(t, err)
	p.write(".drover/agents/helper.md", helper+"Theirs.\n")

	_, err = p.folders().Save(opened)
	assert.ErrorIs(t, err, agentfile.ErrConflict)
	assert.ErrorIs(t, p.folders().Delete(path, opened.Version), agentfile.ErrConflict)
	assert.Equal(t, helper+"Theirs.\n", p.bytesOf(path))
}

func TestAFileFollowsItsAgentToANameThatIsFree(t *testing.T) {
	p := newPlace(t)
	path, taken := p.write(".drover/agents/helper.md", helper), p.write(".drover/agents/taken.md", "Mine.")
	_, err := p.replace(path, "name: helper", "name: taken")
	assert.ErrorIs(t, err, agentfile.ErrConflict)
	assert.Equal(t, []string{helper, "Mine."}, []string{p.bytesOf(path), p.bytesOf(taken)})

	saved, err := p.replace(path, "name: helper", "name: API Helper")
	require.NoError(t, err)
	assert.Equal(t, "api-helper.md", filepath.Base(saved.Path))
	assert.NoFileExists(t, path)
	info, err := os.Stat(saved.Path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestOtherProgramsFilesAreNeverWritten(t *testing.T) {
	p := newPlace(t)
	theirs := p.write(".omp/agents/helper.md", helper)
	link := filepath.Join(filepath.Dir(p.write(".drover/agents/own.md", helper)), "helper.md")
	require.NoError(t, os.Symlink(theirs, link))
	opened, err := p.folders().Read(link)
	require.NoError(t, err)

	for _, path := range []string{link, theirs, filepath.Dir(link) + "/../../.omp/agents/helper.md"} {
		_, err := p.folders().Save(agentfile.File{Path: path, Text: "Changed.", Version: opened.Version})
		assert.Error(t, err, path)
	}
	assert.Error(t, p.folders().Delete(theirs, opened.Version))
	require.NoError(t, p.folders().Delete(link, opened.Version))
	assert.Equal(t, helper, p.bytesOf(theirs))
}

func TestNothingIsMadeOrDeletedThroughALinkToAnotherProgramsFolder(t *testing.T) {
	p := newPlace(t)
	theirs := p.write(".claude/agents/helper.md", helper)
	folder := filepath.Join(filepath.Dir(p.write(".drover/mcp.json", "{}")), "agents")
	require.NoError(t, os.Symlink(filepath.Dir(theirs), folder))
	opened, err := p.folders().Read(filepath.Join(folder, "helper.md"))
	require.NoError(t, err)

	_, err = agentfile.Create(folder, "new", helper)
	assert.ErrorContains(t, err, "another program")
	assert.ErrorContains(t, p.folders().Delete(opened.Path, opened.Version), "another program")
}

func TestTheWatcherSeesAFolderThatIsMadeLaterAndThenItsFiles(t *testing.T) {
	p := newPlace(t)
	changes := make(chan struct{}, 100)
	watcher := agentfile.NewWatcher(p.home, func() { changes <- struct{}{} })
	defer watcher.Close()
	watcher.Watch(p.workspace)

	for _, text := range []string{helper, helper + "More.\n"} {
		p.write(".drover/agents/team/helper.md", text)
		select {
		case <-changes:
		case <-time.After(time.Minute):
			t.Fatal("the change went unnoticed")
		}
	}
}

func TestAFileIsReadHoweverItStartsAndEnds(t *testing.T) {
	const keys = "---\nname: helper\ndescription: Helps.\ntools: read\nsystem_prompt: Work.\n---"
	for _, text := range []string{keys, "\uFEFF" + keys + "\n", strings.ReplaceAll(keys+"\n", "\n", "\r\n")} {
		p := newPlace(t)
		p.write(".drover/agents/helper.md", text)
		found, err := agent.Load(p.home, p.workspace, config.Defaults()).Find("helper")
		require.NoError(t, err, text)
		assert.Equal(t, []string{"read"}, found.Tools)
	}
}
