package run

// An external agent's whole stint is logged as one call to ExternalTool, with the calls that it reports after it.
// TrustExternal names the question whether a project's own entry for one may be used. --allow takes both.
const (
	ExternalTool  = "external_agent"
	TrustExternal = "trust_external_agent"
)

// ExternalCall stands for a tool of an external agent's that is like none of Drover's.
const ExternalCall = "external_call"
