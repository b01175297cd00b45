package shell

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"time"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool"
)

const (
	// offerAfter keeps a quick command from flashing a button.
	offerAfter = time.Second
	// A command has settled when it says that it waits and then prints nothing for settledAfter. One that is meant to
	// last needs only readyAfter, and is left running after startsWithin whatever it says.
	settledAfter = 2 * time.Second
	readyAfter   = 300 * time.Millisecond
	startsWithin = 5 * time.Second
	// announcementBytes is how much of the output's end must hold those words.
	announcementBytes = 2 << 10
)

const thisMachine = `(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])`

var (
	serves = regexp.MustCompile(`(?i)\b(?:(?:serving|running|start(?:ed|ing)|ready|available|listening|local:).{0,80}` + thisMachine + `:\d+|` +
		`(?:listening|serving|server \w*\s?(?:running|started)).{0,40}(?:port |:)\d{2,5}\b)`)
	watches      = regexp.MustCompile(`(?i)(?:watching|waiting) for (?:file )?changes|watch mode|ctrl.c to (?:quit|stop|exit)`)
	localAddress = regexp.MustCompile(`(?i)(https?://)?` + thisMachine + `:(\d{2,5})\b|\b(?:port |(?:on|at) :)(\d{2,5})\b`)
	// checksSomething matches the words of a command that may start a server on its way to a verdict.
	checksSomething = regexp.MustCompile(`(?i)test|spec|bench|check|smoke|e2e|playwright|cypress|^(timeout|ci)$`)
)

// addressIn finds where a server says that it listens. The host is never taken from the output.
func addressIn(output string) string {
	match := localAddress.FindStringSubmatch(serves.FindString(output))
	if match == nil {
		return ""
	}
	return cmp.Or(match[1], "http://") + "localhost:" + match[2] + match[3]
}

// ending is why the wait for a command is over.
type ending int

const (
	exited ending = iota
	interrupted
	timedOut
	// leftRunning is the wish of the user or the model, and settled is Drover's guess that it will never exit.
	leftRunning
	settled
)

func (a attempt) await(ctx context.Context, p *process) ending {
	const glance = 100 * time.Millisecond
	var (
		started          = time.Now()
		limit            = time.After(cmp.Or(a.timeout, defaultTimeout))
		offers, glances  <-chan time.Time
		asked            <-chan struct{}
		withdraw         = func() {}
		mayBeTakenToLast = a.timeout == 0 && !a.script.forks && !slices.ContainsFunc(a.script.words, checksSomething.MatchString)
	)
	defer func() { withdraw() }()
	if a.env.Keeper != nil {
		offers, glances = time.After(offerAfter), time.Tick(glance)
	}
	if a.lasting {
		limit = nil
	}
	for {
		select {
		case <-p.done:
			return exited
		case <-ctx.Done():
			return interrupted
		case <-limit:
			return timedOut
		case <-offers:
			asked, withdraw = a.env.Keeper.Offer()
		case <-asked:
			return leftRunning
		case <-glances:
			if a.lasting && (p.waits(readyAfter) || time.Since(started) > startsWithin) {
				return leftRunning
			} else if !a.lasting && mayBeTakenToLast && p.waits(settledAfter) {
				return settled
			}
		}
	}
}

// waits reports whether the process said that it serves or watches, and has been quiet since.
func (p *process) waits(quiet time.Duration) bool {
	if p.quietFor() < quiet {
		return false
	}
	lastWords := p.latest(announcementBytes)
	return serves.MatchString(lastWords) || watches.MatchString(lastWords)
}

// toLast returns the attempt with what it needs to be left running. A server is of no use without the network.
func (a attempt) toLast(isServer bool) attempt {
	a.lasting = true
	if isServer && a.env.Mode != policy.ReadOnly {
		a.command.Network, a.command.Access = true, max(a.command.Access, sandbox.Writable)
	}
	return a
}

// lastingNeedsApproval is true where nothing could keep the command from creating a protected path.
func (a attempt) lastingNeedsApproval() bool {
	return a.lasting && a.confinement.Works && a.command.Access != sandbox.ReadOnly
}

func (a attempt) leave(p *process) tool.Result {
	p.left.Store(true)
	p.endLive()
	a.env.Keeper.Keep(p)
	note := "It is still running, until the user stops it. Running it again restarts it."
	if address := p.Address(); address != "" {
		note += " It serves at " + address + ", which a command needs network to reach."
	} else if serves.MatchString(p.Output()) && !p.reachable {
		note += " It has no network, so nothing can connect to it."
	}
	result := tool.Result{Summary: "left running", Text: a.report(p, note)}
	if a.command.Access != sandbox.ReadOnly || !a.confinement.Works {
		result.Uncovered = "It was left running, and undo does not cover what it changes from then on."
	}
	return result
}

// offerToLast ends a command that will not exit by itself, and offers it again with the rights to stay.
func (a attempt) offerToLast(p *process, next attempt) tool.Result {
	const lack = "The command does not exit by itself."
	rerun := next.plan()
	rerun.Reason = lack + " It would start again. " + rerun.Reason
	return tool.Result{Summary: "stopped", Failed: true, Rerun: &rerun, Text: a.report(p, lack, "It was stopped. If it would have exited, set timeout.")}
}
