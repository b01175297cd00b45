package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"drover/backend/sandbox"
)

// Process is the engine's process.
type Process interface {
	Identity() EngineIdentity
	// Quit begins a clean stop, and reports whether it did. With ifIdle it leaves work in progress alone.
	Quit(ifIdle bool) bool
}

// EngineIdentity tells one engine from another. Every version must keep serving it, so that any other can replace it.
type EngineIdentity struct {
	Version string `json:"version" doc:"The release, a plus sign and the build."`
	PID     int    `json:"pid"`
}

// EngineInfo describes the engine's process.
type EngineInfo struct {
	EngineIdentity
	Home    string        `json:"home"`
	Sandbox EngineSandbox `json:"sandbox"`
}

// EngineSandbox says whether commands can be confined on this machine.
type EngineSandbox struct {
	Available bool   `json:"available"`
	Reason    string `json:"reason,omitempty" doc:"Why not, and what to do about it."`
}

func (s Services) registerEngine(api huma.API) {
	route(api, http.MethodGet, "/engine", "Describe the engine",
		func(context.Context, *struct{}) (EngineInfo, error) {
			status := sandbox.Status()
			return EngineInfo{s.Process.Identity(), s.Home, EngineSandbox{Available: status.Works, Reason: status.Reason}}, nil
		})

	route(api, http.MethodGet, "/engine/identity", "Identify the engine, without waiting for the sandbox to be tried",
		func(context.Context, *struct{}) (EngineIdentity, error) { return s.Process.Identity(), nil })

	action(api, http.MethodPost, "/engine/quit", "Stop the engine",
		func(_ context.Context, in *struct {
			IfIdle bool `query:"if_idle" doc:"Answer 409 instead if it has work in progress."`
		}) error {
			if !s.Process.Quit(in.IfIdle) {
				return huma.Error409Conflict("The engine has work in progress.")
			}
			return nil
		})
}
