package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/ollama/ollama/format"
	"github.com/shirou/gopsutil/v4/disk"

	"drover/app/api"
	"drover/app/client"
	"drover/app/desktop"
	"drover/backend/git"
	"drover/backend/sandbox"
	"drover/backend/store"
)

const (
	storeName = "chats.db"
	lowDisk   = 500 * format.MegaByte
)

func checkEngine(ctx context.Context, engine *client.Client) Check {
	identity, err := client.Get[api.EngineIdentity](ctx, engine, "/api/engine/identity")
	if err != nil {
		check := newCheck("engine", "cannot be used")
		check.add(Problem, "%v", err)
		return check
	}
	// This waits for an Ollama that the engine is starting. The check of Ollama says why one does not run.
	_ = engine.Call(ctx, http.MethodPost, "/api/ollama/start?ollama_host="+url.QueryEscape(os.Getenv("OLLAMA_HOST")), nil, nil)
	return newCheck("engine", fmt.Sprint("running as process ", identity.PID))
}

// checkStore has the engine read the whole store, and rescue one that is damaged. The engine is nil if it cannot start.
func checkStore(ctx context.Context, engine *client.Client, home string) Check {
	path := filepath.Join(home, storeName)
	check := newCheck("store", path)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		check.Summary += " does not exist yet"
	case err != nil:
		check.add(Problem, "The chats cannot be written (%v). Make the file yours and writable, or set DROVER_HOME to another folder.", err)
	default:
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			check.Summary += ", " + format.HumanBytes(info.Size())
		}
	}
	if usage, err := disk.Usage(home); err == nil && usage.Free < lowDisk {
		check.add(Warning, "Its disk has only %s free, and work stops when it is full. Make some room.", format.HumanBytes(int64(usage.Free)))
	}
	if engine != nil {
		if err := engine.Call(ctx, http.MethodPost, "/api/store/check", nil, nil); err != nil {
			check.add(Problem, "%v", err)
		}
	}
	for _, damage := range store.Damages(home) {
		check.add(Warning, "%s", damage.Message)
	}
	// What this has shown, other commands and the window need not repeat. If that fails, they only do.
	if engine != nil {
		_ = engine.Call(ctx, http.MethodDelete, "/api/store/damage", nil, nil)
	} else {
		_ = store.Dismiss(home)
	}
	return check
}

func checkSandbox() Check {
	status := sandbox.Status()
	if status.Works {
		return newCheck("sandbox", "commands are confined")
	}
	check := newCheck("sandbox", "none, so every command asks first")
	check.add(Warning, "%s", status.Reason)
	return check
}

func checkGit(ctx context.Context) Check {
	version, err := git.Checkout{Dir: os.TempDir()}.Run(ctx, "", "--version")
	if err == nil {
		return newCheck("git", strings.TrimPrefix(strings.TrimSpace(string(version)), "git "))
	}
	check := newCheck("git", "cannot be used")
	check.add(Warning, "There are no worktrees, and a command's changes cannot be undone: %v. Install git and put it on the PATH.", err)
	return check
}

func checkDisplay() Check {
	reason := desktop.Unavailable()
	if reason == "" {
		return newCheck("display", "the window can open")
	}
	check := newCheck("display", "no window")
	check.add(Warning, "%s Use `drover serve` with a browser, or the command line.", reason)
	return check
}
