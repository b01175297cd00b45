package policy

// reach is how far a standing approval of one effect extends.
type reach int

const (
	thisCall reach = iota
	sameTarget
	anyTarget
)

type row struct {
	readOnly, ask, auto Verdict
	reach               reach
	// action completes "This would …", and label completes "Allow …".
	action, label string
}

const thisCommand = "this command"

var table = map[Kind]row{
	Read:               {Allow, Allow, Allow, anyTarget, "read the workspace", "reading"},
	PrivateRead:        {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "read a secret file or something outside the workspace", "reading"},
	Edit:               {Deny, NeedsApproval, Allow, anyTarget, "change a file", "edits"},
	Command:            {Allow, Allow, Allow, sameTarget, "run a command", thisCommand},
	WritingCommand:     {Deny, NeedsApproval, Allow, sameTarget, "let a command change the workspace", thisCommand},
	DestructiveCommand: {Deny, NeedsApproval, NeedsApproval, sameTarget, "let a command destroy what undo cannot restore", thisCommand},
	NetworkCommand:     {Deny, NeedsApproval, NeedsApproval, sameTarget, "let a command use the network", thisCommand + " with network"},
	LastingCommand:     {Deny, NeedsApproval, NeedsApproval, sameTarget, "leave a command running that can change the workspace", thisCommand + " to keep running"},
	UnconfinedCommand:  {Deny, NeedsApproval, NeedsApproval, sameTarget, "run a command without a sandbox", thisCommand + " without a sandbox"},
	RemoteModel:        {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "send what a subagent reads to a remote model", "this remote model"},
	ReadingMCP:         {Allow, Allow, Allow, sameTarget, "call an MCP tool that only reads", "this tool"},
	OtherMCP:           {Deny, NeedsApproval, NeedsApproval, sameTarget, "call an MCP tool that may change something", "this tool"},
	ProjectProgram:     {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "start or contact what this project's own files name", "this entry"},
	ExternalAgent:      {Deny, NeedsApproval, Allow, sameTarget, "start an external agent, which the sandbox does not bind", "this external agent"},
	ExternalCall:       {Deny, NeedsApproval, NeedsApproval, thisCall, "let an external agent make a call that Drover cannot judge", ""},
	Web:                {NeedsApproval, NeedsApproval, NeedsApproval, anyTarget, "search or read the web", "the web"},
	ComposedFetch:      {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "fetch an address that the model composed", "this address"},
	PrivateFetch:       {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "connect to this machine or its local network", "this host"},
	Remember:           {Deny, Allow, Allow, anyTarget, "add to the project's memory", "remembering"},
	OtherFolder:        {NeedsApproval, NeedsApproval, NeedsApproval, sameTarget, "let a subagent work outside the workspace", "this folder"},
	Recover:            {NeedsApproval, NeedsApproval, NeedsApproval, thisCall, "go on with interrupted work", ""},
	Gate:               {NeedsApproval, NeedsApproval, NeedsApproval, thisCall, "start this step of the workflow", ""},
	ProtectedChange:    {Deny, NeedsApproval, NeedsApproval, thisCall, "change what grants rights or runs later, such as .git or an agent file", ""},
}

// verdict treats an unknown mode as the strictest.
func (r row) verdict(mode Mode) Verdict {
	switch mode {
	case Auto:
		return r.auto
	case Ask:
		return r.ask
	default:
		return r.readOnly
	}
}

func grantFor(effect Effect) (grant Grant, grantable bool) {
	switch table[effect.Kind].reach {
	case anyTarget:
		return Grant{Kind: effect.Kind}, true
	case sameTarget:
		return Grant(effect), true
	default:
		return Grant{}, false
	}
}
