package ollama

import (
	"context"
	"time"

	"golang.org/x/mod/semver"
)

const (
	// firstWithoutStuckSlot is the first release that always frees a model's slot after a call that it cannot parse.
	firstWithoutStuckSlot = "v0.32.15"
	unloadPatience        = 5 * time.Second
)

// unstick unloads a model whose slot an older server may never free again. From outside, that state looks like a slow
// prompt, so it cannot be waited out, and a load is the lesser cost.
func (h *Host) unstick(ctx context.Context, model string) {
	version, err := h.Version(ctx)
	if err != nil || semver.Compare("v"+version, firstWithoutStuckSlot) >= 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, unloadPatience)
	defer cancel()
	for h.Unload(ctx, model) == nil {
		if window, _ := h.LoadedWindow(ctx, model); window == 0 {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
