package run

// Caveat is pending.
func (Receipt) Caveat() string { return "" }
