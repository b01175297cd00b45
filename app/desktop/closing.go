//go:build production || dev || bindings

package desktop

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"drover/app/client"
	"drover/backend/tool"
	"drover/backend/view"
)

// jobsLeftRunning is what to tell a user who closes the window, or empty if no job is under way.
func jobsLeftRunning(ctx context.Context, relay client.Relay) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second) // an engine that does not answer must not hold the window open
	defer cancel()
	var jobs []view.Job
	if json.Unmarshal([]byte(relay.Forward(ctx, http.MethodGet, "/api/background?open=true", nil).Body), &jobs) != nil || len(jobs) == 0 {
		return ""
	}
	return tool.Count(len(jobs), "job goes", "jobs go") + " on in the background, and you are notified when one ends or needs you. " +
		"To pause all work, run “drover quit”.\n\nClose the window?"
}
