package skill

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/tool"
)

type user struct {
	*testing.T
	path string
}

func newUser(t *testing.T) user {
	u := user{t, t.TempDir()}
	t.Setenv("HOME", u.path)
	t.Setenv("USERPROFILE", u.path)
	u.write("project/README.md", "")
	return u
}

func (u user) write(name, text string) string {
	path := filepath.Join(u.path, name)
	require.NoError(u, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (u user) load() Installed {
	return Load(filepath.Join(u.path, ".drover"), filepath.Join(u.path, "project"))
}

func (u user) call(args string) (string, error) {
	plan, err := Tool(u.load().Skills).Plan(u.Context(), tool.Env{}, []byte(args))
	if err != nil {
		return "", err
	}
	result, err := plan.Run(u.Context(), nil)
	return result.Text, err
}

const notes = "\uFEFF---\r\ndescription: Use for: release notes\r\nallowed-tools: Read\r\n---\r\nGroup by kind.\r\n"

func TestTheFirstSkillOfANameWins(t *testing.T) {
	u := newUser(t)
	for _, folder := range []string{".drover/plugins/kit/skills", ".ollama-agent/skills", ".drover/skills", "project/.skills", "project/.drover/skills"} {
		u.write(folder+"/Notes/SKILL.md", notes)
		installed := u.load()
		require.Len(t, installed.Skills, 1)
		assert.Contains(t, filepath.ToSlash(installed.Skills[0].Path), folder)
		assert.Equal(t, []string{"notes", "Use for: release notes"}, []string{installed.Skills[0].Name, installed.Skills[0].Description})
	}
}

func TestABrokenSkillIsListedAndAffectsNoOther(t *testing.T) {
	u := newUser(t)
	u.write("project/.skills/a/SKILL.md", "No frontmatter.")
	u.write("project/.skills/b/skill.md", notes)
	u.write("project/.skills/c.md", notes)
	require.NoError(t, os.Symlink(filepath.Dir(u.write("private/SKILL.md", notes)), filepath.Join(u.path, "project/.skills/d")))
	installed := u.load()
	assert.Len(t, installed.Skills, 1)
	assert.Len(t, installed.Problems, 3)
}

func TestTheToolReadsOnlyTheSkillsOwnFiles(t *testing.T) {
	u := newUser(t)
	folder := filepath.Dir(u.write(".drover/skills/notes/SKILL.md", notes))
	u.write(".drover/skills/notes/references/style.md", "Be brief.")
	u.write(".drover/skills/notes/.env", "TOKEN=1")
	require.NoError(t, os.Symlink(u.write(".drover/settings.yaml", "# private"), filepath.Join(folder, "link.md")))

	text, err := u.call(`{"name": "Notes"}`)
	require.NoError(t, err)
	assert.Equal(t, "Follow the skill notes:\nGroup by kind.\n\nThe skill's files, in "+folder+": references/style.md", text)
	text, err = u.call(`{"name": "notes", "file": "references/style.md"}`)
	require.NoError(t, err)
	assert.Equal(t, "Be brief.", text)
	for _, file := range []string{".env", "link.md", "../../settings.yaml"} {
		_, err = u.call(`{"name": "notes", "file": "` + file + `"}`)
		require.ErrorContains(t, err, "has no such file")
	}
	_, err = u.call(`{"name": "nots"}`)
	require.ErrorContains(t, err, "Did you mean notes?")
}
