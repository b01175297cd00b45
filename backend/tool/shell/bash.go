// Package shell is the bash tool. It gives a command the fewest rights that it may need, and offers more when the
// command shows that it needed them.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/skill"
	"drover/backend/tool"
)

const (
	defaultTimeout = 2 * time.Minute
	maxTimeout     = 30 * time.Minute
	// maxCommandBytes is a little under what Linux passes as one argument.
	maxCommandBytes = 120 << 10
)

type arguments struct {
	Command    string `json:"command" alias:"cmd,script,code,shell_command"`
	Network    bool   `json:"network,omitempty" alias:"net,internet,allow_network"`
	Timeout    int    `json:"timeout,omitempty" alias:"timeout_seconds" jsonschema:"seconds"`
	Background bool   `json:"background,omitempty" alias:"run_in_background,detach" jsonschema:"for servers"`
}

// Bash returns the tool. The home is Drover's. Where the sandbox does not work, every command needs approval.
func Bash(home string, confinement sandbox.Availability) tool.Tool {
	return tool.New(tool.Definition[arguments]{
		Name:        "bash",
		Description: "Run a shell command in the workspace.",
		Example:     arguments{Command: "git diff"},
		Strict:      true,
		Subject:     func(args arguments) string { return args.Command },
		Plan: func(ctx context.Context, env tool.Env, args arguments) (tool.Plan, error) {
			switch {
			case strings.TrimSpace(args.Command) == "":
				return tool.Plan{}, errors.New("The command is empty. Give one, such as: git status")
			case len(args.Command) > maxCommandBytes:
				return tool.Plan{}, fmt.Errorf("The command is longer than %d KB. Write it to a file and run that.", maxCommandBytes>>10)
			}
			first := firstAttempt(ctx, home, confinement, env, args)
			return first.plan(), checkNotDenied(args.Command, first.script, env.Settings.Permissions.DeniedCommands)
		},
	})
}

// attempt is one run of a command, with certain rights.
type attempt struct {
	command     sandbox.Command
	script      script
	secrets     []string
	env         tool.Env
	confinement sandbox.Availability
	rules       rules
	// timeout is zero unless the call set one.
	timeout time.Duration
	// lasting is set if the command is to be left running.
	lasting bool
}

func firstAttempt(ctx context.Context, home string, confinement sandbox.Availability, env tool.Env, args arguments) attempt {
	a := attempt{
		command: sandbox.Command{Script: args.Command, Workspace: env.Workspace, Environ: env.Environ, Home: home, Network: args.Network},
		script:  examine(args.Command), rules: rulesFor(args.Command), env: env, confinement: confinement, timeout: timeLimit(args.Timeout),
	}
	a.command.Shown = skill.Folders(home, cmp.Or(env.Project, env.Workspace.Root()))
	switch {
	case a.script.writesGit:
		a.command.Access = sandbox.Unprotected
	case env.Mode == policy.Auto && !a.script.onlyReads || args.Network:
		a.command.Access = sandbox.Writable
	}
	if env.Keeper != nil && (args.Background || a.script.endsInFork) {
		a = a.toLast(true)
	}
	if a.lasting && a.script.forks {
		a.command.Script += "\nwait" // All that a shell started ends with it.
	}
	if a.script.destroys == "" {
		a.script.destroys = a.script.losses(ctx, a.command)
	}
	for _, secret := range a.script.secretsNamed(env.Workspace) {
		a.secrets, a.command.Reveal = append(a.secrets, secret.Name), append(a.command.Reveal, secret.Abs)
	}
	return a
}

func timeLimit(asked int) time.Duration {
	switch {
	case asked <= 0:
		return 0
	case asked >= 5000: // Models that were trained on other products give milliseconds.
		return min(time.Duration(asked)*time.Millisecond, maxTimeout)
	default:
		return min(time.Duration(asked)*time.Second, maxTimeout)
	}
}

func (a attempt) plan() tool.Plan {
	var (
		plan    = tool.Plan{Run: a.run}
		reasons []string
	)
	declare := func(kind policy.Kind, reason string) {
		for _, target := range a.rules.targets(kind) {
			plan.Effects = append(plan.Effects, policy.Effect{Kind: kind, Target: target})
		}
		reasons = append(reasons, reason)
	}
	confined, writable := a.confinement.Works, a.command.Access != sandbox.ReadOnly
	if !confined {
		declare(policy.UnconfinedCommand, "It would run with all of your rights. "+a.confinement.Reason)
	}
	if confined && a.command.Network {
		declare(policy.NetworkCommand, "It would have the network, including the servers on this machine.")
	}
	switch {
	case a.script.destroys != "" && (writable || !confined):
		declare(policy.DestructiveCommand, a.script.destroys)
	case !confined:
	case writable:
		declare(policy.WritingCommand, "It could change files in the workspace.")
	default:
		declare(policy.Command, "")
	}
	if a.lastingNeedsApproval() {
		declare(policy.LastingCommand, "It would run until you stop it, with no check for agent files that it creates.")
	}
	if a.command.Access == sandbox.Unprotected {
		declare(policy.ProtectedChange, "It could change .git, agent files and the rest of the repository, and see secret files that git tracks.")
	}
	for _, secret := range a.secrets {
		plan.Effects = append(plan.Effects, policy.Effect{Kind: policy.PrivateRead, Target: secret})
		reasons = append(reasons, "It names "+secret+", which may hold secrets.")
	}
	plan.Reason = strings.TrimSpace(strings.Join(reasons, " "))
	return plan
}

func (a attempt) run(ctx context.Context, live func(string)) (tool.Result, error) {
	if a.lasting {
		if err := a.env.Keeper.MakeRoom(); err != nil {
			return tool.Result{}, err
		}
	}
	p := a.start(ctx, live)
	end, next := a.await(ctx, p), a
	if end == settled {
		next = a.toLast(a.confinement.Works && serves.MatchString(p.Output()))
	}
	if end == leftRunning || end == settled && !next.lastingNeedsApproval() && a.env.Keeper.MakeRoom() == nil {
		return a.leave(p), nil
	}
	summary := p.Stop()
	switch {
	case end == interrupted:
		return tool.Result{Text: a.report(p), Summary: "stopped", Failed: true}, ctx.Err()
	case end == exited && p.err != nil:
		return tool.Result{}, p.err
	case end == settled && len(p.outcome.SetAside) == 0:
		return a.offerToLast(p, next), nil
	}
	result := tool.Result{Summary: summary, Failed: p.outcome.ExitCode != 0}
	var notes []string
	switch {
	case end == timedOut:
		result.Summary, result.Failed = "timed out", true
		notes = append(notes, fmt.Sprintf("Stopped after %.0f seconds. If it needs longer, set timeout. If it never exits, set background.",
			cmp.Or(a.timeout, defaultTimeout).Seconds()))
	case result.Failed:
		notes = append(notes, fmt.Sprintf("Exit code %d.", p.outcome.ExitCode))
	case p.size() == 0:
		notes = append(notes, "Exit code 0, no output.")
	}
	if end == exited && a.script.forks {
		notes = append(notes, "Whatever it started with & has ended too.")
	}
	if a.confinement.Works {
		notes = append(notes, a.explainSandbox(&result, p.outcome, p.kept())...)
	}
	result.Text = a.report(p, notes...)
	return result, nil
}

// report is as much of the output as leaves room for the notes.
func (a attempt) report(p *process, notes ...string) string {
	footer := ""
	if len(notes) > 0 {
		footer = "\n[" + strings.Join(notes, " ") + "]"
	}
	return strings.TrimPrefix(p.excerpt(a.env.OutputLimit-len(footer))+footer, "\n")
}
