//go:build !production && !dev && !bindings

package desktop

import (
	"context"
	"errors"
	"io/fs"

	"drover/app/client"
)

const builtIn = false

// Open fails, because this build has no window.
func Open(context.Context, fs.FS, client.Relay, *Instance) error { return errors.New(Unavailable()) }
