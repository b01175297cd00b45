package view

// Command is a shell command that can be left running, is running after its call has ended, or was.
type Command struct {
	Call    string `json:"call" doc:"The id of the call that started it."`
	Subject string `json:"subject"`
	State   string `json:"state" enum:"offered,running,ended" doc:"While it is offered, its call waits for it."`
	Outcome string `json:"outcome,omitempty" doc:"How it ended, such as: exit 1."`
	Address string `json:"address,omitempty" doc:"Where it serves, on this machine."`
	Tail    string `json:"tail,omitempty" doc:"Its last lines."`
	Version int    `json:"version" doc:"Rises whenever there is more output."`
}
