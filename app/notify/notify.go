// Package notify shows desktop notifications. The engine sends them, so they arrive with no window open.
package notify

import (
	"html"
	"log"
	"runtime"

	"github.com/gen2brain/beeep"
)

func init() { beeep.AppName = "Drover" }

// Send returns at once. Where there is no desktop, it only logs that.
func Send(title, text string) {
	if runtime.GOOS == "linux" {
		text = html.EscapeString(text) // notification servers read the body as markup
	}
	go func() {
		if err := beeep.Notify(title, text, ""); err != nil {
			log.Print("no desktop notification could be shown")
		}
	}()
}
