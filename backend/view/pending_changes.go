package view

// ChangeStatus is pending.
type ChangeStatus struct{}
