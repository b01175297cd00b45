//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"drover/app/daemon"
	"drover/backend/view"
	"drover/tests/webkit"
)

// tags are a release's, and one that leaves WebKit's debugging port to be asked for.
const tags = "desktop,production,webkit2_41,inspector"

const settings = `delegation:
  max_concurrency: 8
hosts:
  ollama:
    slots: 8
`

// rig is what all measurements share.
type rig struct {
	ctx           context.Context
	folder        string
	drover, empty string
	display       *webkit.Display
}

func newRig(ctx context.Context) *rig {
	r := &rig{ctx: ctx, folder: must(filepath.Abs(filepath.Join(*results, "app")))}
	check(os.MkdirAll(r.folder, 0o755))
	if *program == "" {
		r.drover = r.build("drover", ".")
	} else {
		r.drover = must(filepath.Abs(*program))
	}
	r.empty = r.build("empty", "./bench/app/testdata/empty")
	r.display = must(webkit.StartDisplay(r.folder))
	return r
}

func (r *rig) close() { check(r.display.Close()) }

func (r *rig) build(name, source string) string {
	path := filepath.Join(r.folder, name)
	build := exec.CommandContext(r.ctx, "go", "build", "-tags", tags, "-ldflags", "-s -w", "-o", path, source)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	check(build.Run())
	return path
}

func (r *rig) pause(duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-r.ctx.Done():
		check(r.ctx.Err())
	}
}

// await polls closely enough for timing.
func (r *rig) await(what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); r.pause(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			check(fmt.Errorf("After a minute, %s.", what))
		}
	}
}

// user has a home with some history, a project and a scripted Ollama.
type user struct {
	*rig
	history       history
	home, project string
	environ       []string
	model         *model
}

func (r *rig) take(m measurement, scale int) []figure {
	past := m.store(scale)
	folder := filepath.Join(r.folder, fmt.Sprintf("%dx%d", past.chats, past.messages))
	if past.chats == 0 {
		check(os.RemoveAll(folder))
	}
	u := &user{rig: r, history: past, home: filepath.Join(folder, ".drover"), project: filepath.Join(folder, "project")}
	for path, text := range map[string]string{
		filepath.Join(u.home, "settings.yaml"): settings, filepath.Join(u.project, "notes.txt"): "colour: red\n",
	} {
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(text), 0o644))
	}
	past.seed(filepath.Join(u.home, "chats.db"), u.project)
	if *prepare {
		return nil
	}
	u.model = startModel()
	defer u.model.close()
	u.environ = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "OLLAMA_HOST=" + u.model.URL, "LANG=C.UTF-8"}
	defer u.quit()
	return m.take(u, scale)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = u.project, u.environ
	return command
}

func (u *user) quit() { check(u.command(u.drover, "quit").Run()) }

// call uses the API of the engine that runs. The usual client would replace that engine, as one of another build.
func (u *user) call(method, path string, in, out any) {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return daemon.Endpoint{Home: u.home}.Dial(ctx)
	}
	request := must(http.NewRequestWithContext(u.ctx, method, "http://drover"+path, bytes.NewReader(must(json.Marshal(in)))))
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Transport{DialContext: dial, DisableKeepAlives: true}).RoundTrip(request)
	check(err)
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusBadRequest {
		check(fmt.Errorf("%s %s: %s", method, path, answer))
	}
	if out != nil {
		check(json.Unmarshal(answer, out))
	}
}

func (u *user) newChat(title string) (chat view.Chat) {
	u.call(http.MethodPost, "/api/chats", map[string]string{"workspace": u.project}, &chat)
	u.call(http.MethodPatch, "/api/chats/"+chat.ID, map[string]string{"title": title}, nil)
	return chat
}

func (u *user) send(chat view.Chat, text string) {
	u.call(http.MethodPost, "/api/chats/"+chat.ID+"/messages", map[string]string{"text": text}, nil)
}
