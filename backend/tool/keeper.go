package tool

// Keeper holds a chat's commands that go on after their calls have ended, such as dev servers.
type Keeper interface {
	// Offer lets the user leave this call's command running, until withdraw is called. asked is closed if they do.
	Offer() (asked <-chan struct{}, withdraw func())
	// MakeRoom stops an earlier run of the same command, and fails if the chat can hold no other.
	MakeRoom() error
	// Keep takes the process over. It then ends with the chat or the engine, or when the user stops it.
	Keep(process Process)
}

// Process is a command that is still running. Its methods never wait for the engine.
type Process interface {
	// Output is the latest of what it printed, and Address the web address at which it says that it serves, if any.
	Output() string
	Address() string
	// Changed gets a value after there was more output, and is closed when the process and all that it started have ended.
	Changed() <-chan struct{}
	// Stop ends it if it has not ended, waits for that, and says how it ended, such as "exit 1" or "stopped".
	Stop() (outcome string)
}
