//go:build production || dev || bindings

package desktop

import (
	goruntime "runtime"
	"strconv"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"drover/app/daemon"
)

// pages are in the sidebar's order, which gives each its key.
var pages = []string{"Chats", "Agents", "Workflows", "Jobs", "Tools", "Memory", "Models", "Usage", "Settings"}

var about = "Version " + daemon.Version + "\n\nA lead agent and its specialist subagents, on your own Ollama.\n\n© The Drover authors. MIT licence."

// menus is the menu bar. Its ids are those of frontend/src/shell/commands.ts.
func (h *wailsHost) menus() *menu.Menu {
	file := menu.NewMenuFromItems(
		h.pageItem("New Chat", "new-chat", keys.Combo("o", keys.CmdOrCtrlKey, keys.ShiftKey)),
		h.pageItem("New Incognito Chat", "new-incognito-chat", keys.Combo("n", keys.CmdOrCtrlKey, keys.ShiftKey)),
		h.pageItem("Open Folder…", "open-folder", keys.CmdOrCtrl("o")),
		menu.Separator(),
		h.pageItem("New Agent", "new-agent", nil),
		h.pageItem("Generate an Agent…", "generate-agent", nil),
		menu.Separator(),
		h.pageItem("Settings", "page:settings", keys.CmdOrCtrl(",")),
	)
	view := menu.NewMenuFromItems(
		h.pageItem("Command Palette…", "palette", keys.CmdOrCtrl("k")),
		h.pageItem("Search Chats", "search-chats", keys.Combo("f", keys.CmdOrCtrlKey, keys.ShiftKey)),
		h.pageItem("Show or Hide Activity", "toggle-activity", keys.CmdOrCtrl(`\`)),
		menu.Separator(),
	)
	for i, page := range pages {
		view.Append(h.pageItem(page, "page:"+strings.ToLower(page), keys.CmdOrCtrl(strconv.Itoa(i+1))))
	}
	help := menu.NewMenuFromItems(h.pageItem("Keyboard Shortcuts", "shortcuts", keys.CmdOrCtrl("/")))

	if goruntime.GOOS == "darwin" { // its own menus hold About and Quit, and without Edit there is no pasting
		return menu.NewMenuFromItems(menu.AppMenu(), menu.SubMenu("File", file), menu.EditMenu(), menu.SubMenu("View", view),
			menu.WindowMenu(), menu.SubMenu("Help", help))
	}
	file.AddSeparator()
	file.AddText("Close Window", keys.CmdOrCtrl("q"), func(*menu.CallbackData) { go runtime.Quit(h.context()) })
	help.AddText("About Drover", nil, func(*menu.CallbackData) {
		go runtime.MessageDialog(h.context(), runtime.MessageDialogOptions{ //nolint:errcheck // there is no answer to act on
			Type: runtime.InfoDialog, Title: "About Drover", Message: about,
		})
	})
	return menu.NewMenuFromItems(menu.SubMenu("File", file), menu.SubMenu("View", view), menu.SubMenu("Help", help))
}

// pageItem runs one of the page's commands. The page listens for the key too, and on Linux and macOS only one of the
// two gets it. On Windows both would, so there the menu only names it.
func (h *wailsHost) pageItem(label, id string, key *keys.Accelerator) *menu.MenuItem {
	if key != nil && goruntime.GOOS == "windows" {
		label, key = label+"\t"+keys.Stringify(key, "windows"), nil
	}
	return menu.Text(label, key, func(*menu.CallbackData) { h.command(id, "") })
}
