//go:build production || dev || bindings

package desktop

import (
	"context"
	_ "embed" // for the icon
	"encoding/json"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"drover/app/client"
)

const builtIn = true

// showAnywayAfter keeps a page that fails to load from leaving the user with no window at all.
const showAnywayAfter = 5 * time.Second

//go:embed icon.png
var icon []byte

// Open shows the window until the user closes it or the context ends. It must be called on the main goroutine.
func Open(ctx context.Context, page fs.FS, relay client.Relay, instance *Instance) error {
	closeInspector()
	size := loadSize(instance.home)
	host := &wailsHost{started: make(chan struct{})}
	// The window stays hidden until the page has its colours, so that dark mode has no white flash.
	show := sync.OnceFunc(func() {
		runtime.WindowShow(host.context())
		go instance.answer(host.welcome)
	})
	var closing atomic.Bool
	state := options.Normal
	if size.Maximised {
		state = options.Maximised
	}
	return wails.Run(&options.App{
		Title: "Drover", Width: size.Width, Height: size.Height, MinWidth: minWidth, MinHeight: minHeight,
		WindowStartState:         state,
		Menu:                     host.menus(),
		StartHidden:              true,
		EnableDefaultContextMenu: true,
		AssetServer:              &assetserver.Options{Assets: page},
		Bind:                     []any{newBridge(relay, host)},
		OnStartup: func(window context.Context) {
			host.window = window
			close(host.started)
			time.AfterFunc(showAnywayAfter, show)
			context.AfterFunc(ctx, func() { runtime.Quit(window) })
		},
		OnBeforeClose: func(window context.Context) (prevent bool) {
			// A signal asks twice, through Wails and through the context, and by then the window may be gone.
			if closing.Load() || !agreesToLeaveJobs(ctx, window, relay) || closing.Swap(true) {
				return true
			}
			size.of(window).save(instance.home)
			return false
		},
		OnDomReady: func(context.Context) { show() },
		// The GPU is the model's, and WebKit's use of it gives a blank window with some drivers.
		Linux: &linux.Options{Icon: icon, ProgramName: "drover", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: "Drover", Message: about, Icon: icon}},
		// Otherwise the page's storage goes in a folder that is named after the program's file.
		Windows: &windows.Options{WebviewUserDataPath: filepath.Join(instance.home, "window", "webview")},
	})
}

// of is the size that a window has now. One that fills the screen keeps the size to go back to.
func (s size) of(window context.Context) size {
	s.Maximised = runtime.WindowIsMaximised(window)
	if runtime.WindowIsNormal(window) {
		s.Width, s.Height = runtime.WindowGetSize(window)
	}
	return s
}

// agreesToLeaveJobs tells a user who closes the window that jobs go on without it. A signal, which ends ctx, is not
// asked.
func agreesToLeaveJobs(ctx, window context.Context, relay client.Relay) bool {
	question := jobsLeftRunning(ctx, relay)
	if question == "" || ctx.Err() != nil {
		return true
	}
	answer, err := runtime.MessageDialog(window, runtime.MessageDialogOptions{
		Type: runtime.QuestionDialog, Title: "Close the window?", Message: question, Buttons: []string{"Yes", "No"}, DefaultButton: "Yes",
	})
	return err != nil || answer == "Yes"
}

type wailsHost struct {
	started chan struct{}
	window  context.Context
}

// context waits for start-up, which Wails runs alongside the page's first calls.
func (h *wailsHost) context() context.Context {
	<-h.started
	return h.window
}

// command runs one of the page's commands. The argument may be empty.
func (h *wailsHost) command(id, argument string) {
	detail, _ := json.Marshal(struct { // strings always encode
		ID       string `json:"id"`
		Argument string `json:"argument,omitempty"`
	}{id, argument})
	runtime.WindowExecJS(h.context(), `window.dispatchEvent(new CustomEvent("drover:command", {detail: `+string(detail)+`}))`)
}

// welcome does what a later launch would have done.
func (h *wailsHost) welcome(folder string) {
	if runtime.WindowIsMinimised(h.context()) {
		runtime.WindowUnminimise(h.context())
	}
	runtime.WindowShow(h.context())
	raise()
	if folder != "" {
		h.command("open-folder", folder)
	}
}

func (h *wailsHost) pickFolder() (string, error) {
	return runtime.OpenDirectoryDialog(h.context(), runtime.OpenDialogOptions{Title: "Choose a folder to work in"})
}

func (h *wailsHost) pickNewFile(name string) (string, error) {
	return runtime.SaveFileDialog(h.context(), runtime.SaveDialogOptions{Title: "Save as", DefaultFilename: name, CanCreateDirectories: true})
}

func (h *wailsHost) copyText(text string) error { return runtime.ClipboardSetText(h.context(), text) }
