// Package shell is the bash tool. It gives a command the fewest rights that it may need, and offers more when the
// command shows that it needed them.
package shell

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool"
)

const (
	defaultTimeout = 2 * time.Minute
	maxTimeout     = 30 * time.Minute
	// maxCommandBytes is a little under what Linux passes as one argument.
	maxCommandBytes = 120 << 10
)

type arguments struct {
	Command string `json:"command" alias:"cmd,script,code,shell_command"`
	Network bool   `json:"network,omitempty" alias:"net,internet,allow_network"`
	Timeout int    `json:"timeout,omitempty" alias:"timeout_seconds" jsonschema:"seconds"`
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
			return firstAttempt(ctx, home, confinement, env, args).plan(), nil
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
	timeout     time.Duration
}

func firstAttempt(ctx context.Context, home string, confinement sandbox.Availability, env tool.Env, args arguments) attempt {
	a := attempt{
		command: sandbox.Command{Script: args.Command, Workspace: env.Workspace, Environ: env.Environ, Home: home, Network: args.Network},
		script:  examine(args.Command), env: env, confinement: confinement, timeout: timeLimit(args.Timeout),
	}
	switch {
	case a.script.writesGit:
		a.command.Access = sandbox.Unprotected
	case env.Mode == policy.Auto || args.Network:
		a.command.Access = sandbox.Writable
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
		return defaultTimeout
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
		plan.Effects, reasons = append(plan.Effects, policy.Effect{Kind: kind, Target: a.command.Script}), append(reasons, reason)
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
	run := sandbox.Run
	if !a.confinement.Works {
		run = sandbox.RunUnconfined
	}
	limited, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	output := &capture{live: live}
	outcome, err := run(limited, a.command, output)

	result := tool.Result{Summary: fmt.Sprint("exit ", outcome.ExitCode), Failed: outcome.ExitCode != 0}
	var notes []string
	switch {
	case ctx.Err() != nil:
		return tool.Result{Text: output.excerpt(a.env.OutputLimit), Summary: "stopped", Failed: true}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		result.Summary, result.Failed = "timed out", true
		notes = append(notes, fmt.Sprintf("Stopped after %.0f seconds. If it needs longer, set timeout.", a.timeout.Seconds()))
	case err != nil:
		return tool.Result{}, err
	case result.Failed:
		notes = append(notes, fmt.Sprintf("Exit code %d.", outcome.ExitCode))
	case output.total == 0:
		notes = append(notes, "Exit code 0, no output.")
	}
	if a.confinement.Works {
		notes = append(notes, a.explainSandbox(&result, outcome, output.kept())...)
	}
	footer := ""
	if len(notes) > 0 {
		footer = "\n[" + strings.Join(notes, " ") + "]"
	}
	result.Text = strings.TrimPrefix(output.excerpt(a.env.OutputLimit-len(footer))+footer, "\n")
	return result, nil
}
