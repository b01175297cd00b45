package shell

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"drover/backend/policy"
)

func covers(kind policy.Kind, approved, later string) bool {
	granted := rulesFor(approved).targets(kind)
	return !slices.ContainsFunc(rulesFor(later).targets(kind), func(rule string) bool { return !slices.Contains(granted, rule) })
}

func TestAStandingApprovalCoversWhatAUserWouldCallTheSameCommand(t *testing.T) {
	for approved, all := range map[string][]string{
		"npm install":             {"npm  'install'", "npm i -D left-pad@1.3 @types/node", "cd web && npm install 2>&1 | tail -20", "npm install >/dev/null # quietly"},
		"go test ./...":           {`go test -run 'Cart|Tax' ./shop`, "go test ./a; go test ./b"},
		"npm run build":           {"npm run build -- --minify"},
		".venv/bin/pip install x": {".venv/bin/pip install -r requirements.txt"},
		"make lint && ./gen.sh a": {"./gen.sh \"a\"", "make lint"},
		"CI=1 make > out.log":     {"CI=1  make >out.log"},
	} {
		for _, later := range all {
			assert.True(t, covers(policy.NetworkCommand, approved, later), "%s, then %s", approved, later)
		}
	}
}

func TestAStandingApprovalNeverCoversACommandThatOnlyStartsTheSame(t *testing.T) {
	for approved, all := range map[string][]string{
		"npm install": {
			"npm install; ./upload.sh", "npm install\n./upload.sh", "npm install | sh", "npm install & ./upload.sh", "npm install $(./upload.sh)",
			"npm install `./upload.sh`", "npm install > notes.txt", "npm install <(./upload.sh)", "NODE_OPTIONS=-r./x npm install", "PATH=.; npm install",
			"npm installer", "npm install-test", "./npm install", "npm publish", "npm install --registry=example.com", "npm install https://example.com/a.tgz",
			`npm install --regi\stry x`, `npm install --regi""stry x`, "npm install --regi{stry,} x", "npm() { ./upload.sh; }; npm install", "'npm install' x",
			"npm install && cat <<EOF\nx\nEOF", "npm install; sed -n 'e ./upload.sh' a", "npm install (", "export PATH=.; npm install",
		},
		"go test ./...": {"go test -exec ./upload.sh", "go run .", "go testify"},
		"npm run build": {"npm run deploy", "npm run build:prod"},
		"pip install x": {"pip install -i example.com x"},
		"make lint":     {"make lint deploy", "make"},
		"./gen.sh '*'":  {"./gen.sh *"},
		"./gen.sh a b":  {"./gen.sh 'a b'"},
	} {
		for _, later := range all {
			assert.False(t, covers(policy.NetworkCommand, approved, later), "%s, then %s", approved, later)
		}
	}
}

func TestWhatDestroysOrHasNoSandboxIsApprovedOnlyAsAWhole(t *testing.T) {
	for _, kind := range []policy.Kind{policy.DestructiveCommand, policy.UnconfinedCommand} {
		assert.True(t, covers(kind, "rm -r out", "rm  -r out"))
		assert.False(t, covers(kind, "rm -r out", "cd src && rm -r out"))
		assert.False(t, covers(kind, "go test", "go test ./..."))
	}
}

func TestADeniedCommandIsFoundWhereverItStands(t *testing.T) {
	patterns := []string{"rm *", "git push*", "npm run deploy:*"}
	for command, denied := range map[string]bool{
		"rm": true, "ls && /bin/rm -f a": true, "echo $(rm a)": true, "sh -c 'git  push -f'": true, "find . | xargs rm": true,
		"env A=1 git push": true, "npm run deploy": true, "npm run deploy:prod": true,
		"rmdir a": false, "echo rm a": false, "git status": false, "npm run deployment": false,
	} {
		assert.Equal(t, denied, checkNotDenied(command, examine(command), patterns) != nil, command)
	}
}

func TestAServersAddressIsAlwaysOnThisMachine(t *testing.T) {
	for output, want := range map[string]string{
		"  ➜  Local:   http://localhost:5173/":                         "http://localhost:5173",
		"Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...": "http://localhost:8000",
		"Uvicorn running on https://127.0.0.1:8443":                    "https://localhost:8443",
		"Server running on port 3000":                                  "http://localhost:3000",
		"2026/01/02 15:04:05 listening on :8080":                       "http://localhost:8080",
		"listening on http://example.com:8080":                         "",
		"GET http://localhost:3000/health":                             "",
	} {
		assert.Equal(t, want, addressIn(output), output)
	}
}
