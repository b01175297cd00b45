package run

// Problem is why a turn did not complete. Its message says what to do next.
type Problem struct {
	Code    ProblemCode `json:"code"`
	Message string      `json:"message"`
	// Model is the model that is missing, and Agent the subagent that names it, if one does.
	Model string `json:"model,omitempty"`
	Agent string `json:"agent,omitempty"`
}

func (p *Problem) Error() string { return p.Message }

// ProblemCode lets a client offer the right remedy.
type ProblemCode string

// The codes.
const (
	HostDown     ProblemCode = "host_down"
	NoModel      ProblemCode = "no_model"
	ModelMissing ProblemCode = "model_missing"
	BadSettings  ProblemCode = "settings"
	NoRoom       ProblemCode = "context"
	HitLimit     ProblemCode = "limit"
	Interrupted  ProblemCode = "interrupted"
	NotSaved     ProblemCode = "not_saved"
	ExternalDown ProblemCode = "external"
	Other        ProblemCode = "other"
)

// NeedsUser reports whether no model could work around the problem.
func (p *Problem) NeedsUser() bool {
	return p != nil && (p.Code == HostDown || p.Code == NoModel || p.Code == ModelMissing || p.Code == BadSettings || p.Code == ExternalDown)
}
