package run

import (
	"cmp"
	"time"

	"drover/backend/policy"
)

// Head is what a listing needs of a run. It is stored as an index, and can be rebuilt from the log.
type Head struct {
	ID string `json:"id"`
	Opened
	Model     string      `json:"model,omitempty"`
	Mode      policy.Mode `json:"mode,omitempty"`
	UpdatedAt time.Time   `json:"updated_at"`
	HasJobs   bool        `json:"has_jobs,omitempty"`
	OpenJobs  int         `json:"open_jobs,omitempty"`
}

// After is the head as an event leaves it.
func (h Head) After(event Event) Head {
	switch body := event.Body.(type) {
	case Opened:
		h.Opened, h.UpdatedAt = body, event.At
	case Configured:
		h.Title, h.Model, h.Mode = cmp.Or(body.Title, h.Title), cmp.Or(body.Model, h.Model), cmp.Or(body.Mode, h.Mode)
	case Detached:
		h.HasJobs, h.OpenJobs, h.UpdatedAt = true, h.OpenJobs+1, event.At
	case Settled:
		h.OpenJobs, h.UpdatedAt = h.OpenJobs-1, event.At
	case Asked, Ended:
		h.UpdatedAt = event.At
	}
	return h
}
