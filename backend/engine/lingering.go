package engine

import (
	"slices"
	"strings"
	"time"

	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/view"
)

const (
	// maxCommands is how many commands a chat can have left running, and how many ended ones it keeps the output of.
	maxCommands = 8
	// outputPace is how often a command that never stops printing is shown anew.
	outputPace = 200 * time.Millisecond
)

// command is a shell command that the user can leave running, or that goes on after its call. Nothing of it is stored,
// since it ends with the engine. The chat's mu guards it.
type command struct {
	view.Command
	run string
	// leave is set while it is offered, and process from when it is left running.
	leave   chan struct{}
	process tool.Process
}

// keeper is the tool.Keeper of one call.
type keeper struct {
	engine *Engine
	chat   *chat
	// of is the call's command as every state of it starts.
	of command
}

func (r *runner) keeper(call *run.CallState) tool.Keeper {
	return keeper{r.engine, r.chat, command{Command: view.Command{Call: call.ID, Subject: call.Subject}, run: r.head.ID}}
}

func (k keeper) Offer() (<-chan struct{}, func()) {
	c, offered, asked := k.chat, k.of, make(chan struct{})
	offered.State, offered.leave = "offered", asked
	c.mu.Lock()
	defer c.mu.Unlock()
	c.commands = append(c.commands, &offered)
	c.touch()
	return asked, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.dropCommand(&offered)
	}
}

func (k keeper) MakeRoom() error {
	k.chat.mu.Lock()
	defer k.chat.mu.Unlock()
	k.chat.stopCommandsIf(func(earlier *command) bool { return earlier.Subject == k.of.Subject })
	return k.chat.checkRoom()
}

func (k keeper) Keep(process tool.Process) {
	c, kept := k.chat, k.of
	kept.State, kept.process = "running", process
	c.mu.Lock()
	defer c.mu.Unlock()
	c.commands = append(c.commands, &kept)
	c.refreshCommand(&kept)
	k.engine.turns.Go(func() {
		for running := true; running; {
			select {
			case _, running = <-process.Changed():
			case <-k.engine.life.Done():
				running = false
			}
			c.mu.Lock()
			if running {
				c.refreshCommand(&kept)
			} else {
				c.stopCommandsIf(func(other *command) bool { return other == &kept })
			}
			c.mu.Unlock()
			if running {
				time.Sleep(outputPace)
			}
		}
	})
}

func (c *chat) commandsThatAre(state string) []*command {
	return slices.DeleteFunc(slices.Clone(c.commands), func(other *command) bool { return other.State != state })
}

func (c *chat) checkRoom() error {
	if len(c.commandsThatAre("running")) >= maxCommands {
		return invalid("This chat has %d commands running already. One must be stopped first.", maxCommands)
	}
	return nil
}

func (c *chat) dropCommand(dropped *command) {
	c.commands = slices.DeleteFunc(c.commands, func(other *command) bool { return other == dropped })
	c.touch()
}

func (c *chat) refreshCommand(kept *command) {
	const tailLines, tailBytes = 3, 600
	lines := strings.Split(strings.TrimRight(kept.process.Output(), "\n"), "\n")
	kept.Tail = tool.Clip(strings.Join(lines[max(0, len(lines)-tailLines):], "\n"), tailBytes)
	kept.Address = kept.process.Address()
	kept.Version++
	c.touch()
}

// stopCommandsIf returns when the chosen commands, and all that they started, have ended.
func (c *chat) stopCommandsIf(chosen func(*command) bool) {
	for _, kept := range c.commandsThatAre("running") {
		if chosen(kept) {
			kept.State, kept.Outcome = "ended", kept.process.Stop()
			c.refreshCommand(kept)
		}
	}
	for ended := c.commandsThatAre("ended"); len(ended) > maxCommands; ended = ended[1:] {
		c.dropCommand(ended[0])
	}
}

func (c *chat) stopCommands() { c.stopCommandsIf(func(*command) bool { return true }) }

func (c *chat) showCommands() (shown []view.Command) {
	for _, kept := range c.commands {
		shown = append(shown, kept.Command)
	}
	return shown
}

// LeaveRunning lets a call return while its command goes on.
func (e *Engine) LeaveRunning(id, call string) error {
	return e.withCommand(id, call, func(c *chat, offered *command) error {
		if offered.leave == nil {
			return nil
		}
		if err := c.checkRoom(); err != nil {
			return err
		}
		close(offered.leave)
		offered.leave = nil
		return nil
	})
}

// StopCommand ends a command that was left running. Stopping one that has ended does nothing.
func (e *Engine) StopCommand(id, call string) error {
	return e.withCommand(id, call, func(c *chat, kept *command) error {
		if kept.process == nil {
			return invalid("That command was not left running. Stop its run instead.")
		}
		c.stopCommandsIf(func(other *command) bool { return other == kept })
		return nil
	})
}

// CommandOutput returns the latest output of a command that was left running.
func (e *Engine) CommandOutput(id, call string) (output string, err error) {
	err = e.withCommand(id, call, func(_ *chat, kept *command) error {
		if kept.process != nil {
			output = kept.process.Output()
		}
		return nil
	})
	return output, err
}

func (e *Engine) withCommand(id, call string, use func(*chat, *command) error) error {
	return e.withChat(id, func(c *chat) error {
		at := slices.IndexFunc(c.commands, func(other *command) bool { return other.Call == call })
		if at < 0 {
			return notFound("That command is not running any more.")
		}
		return use(c, c.commands[at])
	})
}
