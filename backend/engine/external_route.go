package engine

// goesToExternal reports whether a job, or a message that is addressed to an agent, needs no model of Drover's.
func (r *runner) goesToExternal() bool {
	name := r.head.Agent
	if r.isLead() {
		name, _ = r.addressee()
	} else if r.head.Kind != "" {
		return false
	}
	definition, err := r.registry.Find(name)
	return name != "" && err == nil && definition.External != nil
}
