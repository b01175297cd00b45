package schedule

import (
	"slices"
	"sync"
)

// Windows tracks the context that active runs need of each model, so that all of them load it at one size.
// Its zero value is ready for use.
type Windows struct {
	mu    sync.Mutex
	needs map[string][]int
}

// Need registers a run's window until the returned function is called.
func (w *Windows) Need(model string, window int) (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.needs == nil {
		w.needs = map[string][]int{}
	}
	w.needs[model] = append(w.needs[model], window)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		at := slices.Index(w.needs[model], window)
		w.needs[model] = slices.Delete(w.needs[model], at, at+1)
	}
}

// Needed reports whether any run is active, even one that is in a tool or waits for the user.
func (w *Windows) Needed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, windows := range w.needs {
		if len(windows) > 0 {
			return true
		}
	}
	return false
}

// Size is the window to request of a model that is now loaded at the given one, or not at all if that is 0.
// It never shrinks a loaded model, because any change of size reloads it.
func (w *Windows) Size(model string, loaded int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Max(append([]int{loaded}, w.needs[model]...))
}
