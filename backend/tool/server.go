package tool

import "context"

// Server is a program or a service that offers tools, as one run sees it.
type Server interface {
	Name() string
	// Consent is what the user must have allowed before the server is started or contacted. It may have no effects.
	Consent() Plan
	// Decline keeps the server from being offered in this chat again.
	Decline()
	// Remembered returns the tools that the server had when it last ran, if it ever did. It starts nothing.
	Remembered() (tools []Served, known bool)
	// Discover starts the server and waits for its tools.
	Discover(ctx context.Context) ([]Served, error)
}

// Served is a server's tool.
type Served interface {
	Tool
	// Reads reports whether the tool only reads: as the user marked it or, before that, as it seems.
	Reads() bool
	// Unmarked lists all the tools of its server, if the user has yet to say which of them only read.
	Unmarked() (server string, tools []Mark)
	// Mark records the answer.
	Mark(reading []string) error
}

// Mark is a tool with whether it seems to only read.
type Mark struct {
	Name, Description string
	Reading           bool
}
