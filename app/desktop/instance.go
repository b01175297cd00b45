package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"time"

	"drover/app/daemon"
)

// handOverPatience covers a window that is still opening or closing.
const handOverPatience = 15 * time.Second

// Instance is the right to show a home's one window. Wails' own lock is not used, because on Linux it needs a session
// bus, takes effect only once a web view has been made, and ends the later launch as a failure.
type Instance struct {
	home     string
	launches net.Listener
	// Close gives the right up.
	Close func()
}

// AlreadyOpen means that another process has the window, and has brought it forward. It holds that one's version.
type AlreadyOpen string

func (version AlreadyOpen) Error() string {
	if string(version) != daemon.Version {
		return "Another version of Drover is already open. To use this one, close that window first."
	}
	return "Drover is already open."
}

// Claim takes the home's window. If another process has it, that one is asked to come forward and to open the folder,
// which may be empty, and the error is AlreadyOpen.
func Claim(ctx context.Context, home, folder string) (*Instance, error) {
	endpoint := daemon.Endpoint{Home: home}.Window()
	ctx, cancel := context.WithTimeoutCause(ctx, handOverPatience,
		errors.New("Drover's window is open and does not answer. Close it, or end its process, and try again."))
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		launches, release, err := endpoint.Take()
		if err == nil {
			return &Instance{home, launches, release}, nil
		}
		if !errors.Is(err, daemon.ErrTaken) {
			return nil, err
		}
		if version, err := handOver(ctx, endpoint, folder); err == nil {
			return nil, AlreadyOpen(version)
		}
	}
	return nil, context.Cause(ctx)
}

// handOver sends the folder and gets the version, each as a JSON string. Every version must keep to that.
func handOver(ctx context.Context, endpoint daemon.Endpoint, folder string) (version string, err error) {
	connection, err := endpoint.Dial(ctx)
	if err != nil {
		return "", err
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	if err := json.NewEncoder(connection).Encode(folder); err != nil {
		return "", err
	}
	err = json.NewDecoder(connection).Decode(&version)
	return version, err
}

// answer calls welcome with the folder of each later launch, until the instance is closed. Launches wait for it.
func (i *Instance) answer(welcome func(folder string)) {
	for {
		connection, err := i.launches.Accept()
		if err != nil {
			return
		}
		go func() {
			defer connection.Close()
			var folder string
			if json.NewDecoder(connection).Decode(&folder) == nil {
				welcome(folder)
				_ = json.NewEncoder(connection).Encode(daemon.Version) // the launch may have given up
			}
		}()
	}
}
