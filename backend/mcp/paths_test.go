//go:build unix

package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"drover/backend/mcp/mcptest"
	"drover/backend/policy"
	"drover/backend/workspace"
)

func (r *rig) folderOf(server string) string {
	folder, _, _ := strings.Cut(r.call(server+"__place", ""), "\n")
	return folder
}

func TestAProjectsServerStartsWhereItWasApprovedWhereverTheRunWorks(t *testing.T) {
	plain, relative, inside := misbehaving("plain"), misbehaving("plain"), misbehaving("plain")
	relative.Command, inside.Cwd = "./bin/server", "bin"
	r := newRig(t, Options{}, nil)
	root := r.env.Project
	r.write("project/.drover/mcp.json", mcptest.File(entries{"plain": plain, "relative": relative, "inside": inside}))
	r.write("project/bin/notes.txt", "")
	require.NoError(t, os.Symlink(plain.Command, filepath.Join(root, "bin", "server")))

	for _, folder := range []string{root, filepath.Join(root, "bin"), t.TempDir()} {
		var err error
		r.env.Workspace, err = workspace.Open(folder)
		require.NoError(t, err)
		assert.Equal(t, []string{root, root, root + "/bin"}, []string{r.folderOf("plain"), r.folderOf("relative"), r.folderOf("inside")})
	}
}

func TestARelativePathInACallIsJudgedFromWhereTheServerWouldTakeIt(t *testing.T) {
	r := newRig(t, Options{}, entries{"s": misbehaving("plain")})
	r.write(".ssh/id_rsa", "key")
	r.write("project/.env", "A=1")
	kinds := func(path string) (kinds []policy.Kind) {
		plan, err := r.tool("s__open").Plan(t.Context(), r.env, []byte(`{"path":"`+path+`"}`))
		require.NoError(t, err)
		for _, effect := range plan.Effects {
			kinds = append(kinds, effect.Kind)
		}
		return kinds
	}
	assert.NotContains(t, kinds("notes.txt"), policy.PrivateRead)
	for _, secret := range []string{".env", "./sub/../.env", "../.ssh/id_rsa", "~/.ssh/id_rsa", ".ssh/id_rsa"} {
		assert.Contains(t, kinds(secret), policy.PrivateRead, secret)
	}
}
