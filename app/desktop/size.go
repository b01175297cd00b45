package desktop

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"drover/backend/atomicfile"
)

const (
	minWidth, minHeight = 900, 600
	maxSide             = 16384
	sizeFile            = "window/size.json"
)

var firstSize = size{Width: 1440, Height: 860}

// size is how the window was left. Its place is not kept, since that screen may be gone.
type size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
}

func loadSize(home string) size {
	var saved size
	text, err := os.ReadFile(filepath.Join(home, sizeFile))
	if err != nil || json.Unmarshal(text, &saved) != nil || min(saved.Width, saved.Height) <= 0 || max(saved.Width, saved.Height) > maxSide {
		return firstSize
	}
	saved.Width, saved.Height = max(saved.Width, minWidth), max(saved.Height, minHeight)
	return saved
}

func (s size) save(home string) {
	text, _ := json.Marshal(s) // numbers always encode
	if err := atomicfile.Write(home, filepath.FromSlash(sizeFile), text, 0o600); err != nil {
		log.Printf("The window's size was not saved: %v.", err)
	}
}
