package sandbox

import "os/exec"

// StartTethered starts a program outside the sandbox. It ends, with all that it started, when end is called or Drover
// dies. cmd must come from exec.CommandContext.
func StartTethered(cmd *exec.Cmd) (end func(), err error) {
	p := tethered(process{args: append([]string{cmd.Path}, cmd.Args[1:]...)})
	cmd.Path, cmd.Args = p.args[0], p.args
	return startTree(cmd, p.tether)
}
