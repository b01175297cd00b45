//go:build production || dev || bindings

package desktop

import (
	"context"
	_ "embed" // for the icon
	"io/fs"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"drover/app/client"
)

const builtIn = true

// showAnywayAfter keeps a page that fails to load from leaving the user with no window at all.
const showAnywayAfter = 5 * time.Second

//go:embed icon.png
var icon []byte

// Open shows the window until the user closes it or the context ends. It must be called on the main goroutine.
func Open(ctx context.Context, page fs.FS, relay client.Relay) error {
	closeInspector()
	host := &wailsHost{started: make(chan struct{})}
	// The window stays hidden until the page has its colours, so that dark mode has no white flash.
	show := sync.OnceFunc(func() { runtime.WindowShow(host.context()) })
	return wails.Run(&options.App{
		Title: "Drover", Width: 1440, Height: 860, MinWidth: 900, MinHeight: 600,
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
			return ctx.Err() == nil && !agreesToLeaveJobs(window, relay)
		},
		OnDomReady: func(context.Context) { show() },
		// The GPU is the model's, and WebKit's use of it gives a blank window with some drivers.
		Linux: &linux.Options{Icon: icon, ProgramName: "drover", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: "Drover", Icon: icon}},
	})
}

// agreesToLeaveJobs tells a user who closes the window that jobs go on without it.
func agreesToLeaveJobs(window context.Context, relay client.Relay) bool {
	question := jobsLeftRunning(window, relay)
	if question == "" {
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

func (h *wailsHost) pickFolder() (string, error) {
	return runtime.OpenDirectoryDialog(h.context(), runtime.OpenDialogOptions{Title: "Choose a folder to work in"})
}

func (h *wailsHost) pickNewFile(name string) (string, error) {
	return runtime.SaveFileDialog(h.context(), runtime.SaveDialogOptions{Title: "Save as", DefaultFilename: name, CanCreateDirectories: true})
}

func (h *wailsHost) copyText(text string) error { return runtime.ClipboardSetText(h.context(), text) }
