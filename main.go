// Drover is a desktop app in which a lead agent hands work to specialist subagents, all on your own Ollama.
package main

import (
	"embed"
	"io/fs"
	"os"

	"drover/app/cli"
)

//go:embed all:frontend/dist
var embedded embed.FS

func main() {
	page, _ := fs.Sub(embedded, "frontend/dist") // fails only for a malformed name
	os.Exit(cli.Main(page))
}
