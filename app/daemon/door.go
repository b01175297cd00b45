package daemon

import (
	"net/http"
	"sync"
	"time"
)

// StoppingHeader marks the answer to a request that a stopping engine did not act on, so it is safe to send again.
const StoppingHeader = "Drover-Stopping"

// door admits requests until it is closed. Checking for work and closing are one step, so that no request is accepted
// by an engine that has already decided to leave.
type door struct {
	busy func() bool

	mu         sync.Mutex
	inside     int
	lastActive time.Time
	closed     bool
}

func (d *door) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !d.enter() {
			w.Header().Set(StoppingHeader, "true")
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		defer d.leave()
		next.ServeHTTP(w, r)
	})
}

func (d *door) enter() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.inside++
	}
	return !d.closed
}

func (d *door) leave() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.inside--
	d.lastActive = time.Now()
}

// close closes the door, or with ifIdle only when there is no work. It reports whether the door is closed.
func (d *door) close(ifIdle bool) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = d.closed || !ifIdle || !d.busy()
	return d.closed
}

// closeIfUnused closes the door once there has been neither a request nor work for the given time.
func (d *door) closeIfUnused(patience time.Duration) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.inside > 0 || d.busy() {
		d.lastActive = time.Now()
	} else if time.Since(d.lastActive) >= patience {
		d.closed = true
	}
	return d.closed
}
