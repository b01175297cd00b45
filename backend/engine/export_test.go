package engine

// DropIdleChats does what the engine does by itself after a while, and counts the chats that stay open.
func (e *Engine) DropIdleChats() (open int) {
	e.dropUnused(0)
	return len(e.opened())
}
