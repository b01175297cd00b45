package api

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/danielgtaylor/huma/v2/humatest"
	"github.com/stretchr/testify/assert"

	"drover/backend/tool/tooltest"
)

func TestWorkspaceRoutes(t *testing.T) {
	b := tooltest.New(t, tooltest.Files{
		"src/auth/jwt.py": "a\r\n", "src/util.py": "", "Tests/util.py": "", ".hidden/x": "", ".env": "hush", "../beside": "hush",
	})
	t.Setenv("HOME", b.Path("."))
	_, api := humatest.New(t)
	Services{}.registerWorkspaces(api)
	in := "?workspace=" + url.QueryEscape(b.Path("."))
	for path, want := range map[string]struct {
		status int
		body   string
	}{
		"/workspace?path=~/src":           {http.StatusOK, `{"name":"src","path":"` + b.Path("src") + `"}`},
		"/workspace?path=~/none":          {http.StatusBadRequest, "does not exist"},
		"/folders":                        {http.StatusOK, `"folders":[{"name":"src","path":"` + b.Path("src") + `"},{"name":"Tests"`},
		"/files" + in + "&query=JWT":      {http.StatusOK, `["src/auth/jwt.py"]`},
		"/files" + in + "&query=zzz":      {http.StatusOK, `[]`},
		"/file" + in + "&path=jwt.py":     {http.StatusOK, `{"path":"src/auth/jwt.py","text":"a\n"}`},
		"/file" + in + "&path=util.py":    {http.StatusBadRequest, "2 files"},
		"/file" + in + "&path=missing.py": {http.StatusNotFound, "no file missing.py"},
		"/file" + in + "&path=.env":       {http.StatusForbidden, "may hold secrets"},
		"/file" + in + "&path=../beside":  {http.StatusForbidden, "outside the workspace"},
	} {
		response := api.Get("/api" + path)
		assert.Equal(t, want.status, response.Code, path)
		assert.Contains(t, response.Body.String(), want.body, path)
	}
}
