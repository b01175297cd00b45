// Package doctor finds what keeps Drover from working on a machine. It looks for itself and not through the engine,
// so that it works when that cannot start.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"drover/app/client"
	"drover/app/daemon"
	"drover/backend/config"
)

// Status is how bad something is. A warning leaves Drover usable, and a problem makes some of it fail.
type Status string

// The statuses, from best to worst.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Problem Status = "problem"
)

func worse(a, b Status) Status {
	if a == Problem || b == OK {
		return a
	}
	return b
}

// Report is all that was checked. Its status is the worst among the checks.
type Report struct {
	Version string  `json:"version"`
	Home    string  `json:"home"`
	Status  Status  `json:"status"`
	Checks  []Check `json:"checks"`
}

// Check is the state of one thing. Its status is the worst among the findings.
type Check struct {
	Name     string    `json:"name"`
	Status   Status    `json:"status"`
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"`
}

// Finding is something wrong, in sentences that end with what to do.
type Finding struct {
	Status  Status `json:"status"`
	Message string `json:"message"`
}

func newCheck(name, summary string) Check {
	return Check{Name: name, Status: OK, Summary: summary, Findings: []Finding{}}
}

func (c *Check) add(status Status, format string, args ...any) {
	if finding := (Finding{status, fmt.Sprintf(format, args...)}); !slices.Contains(c.Findings, finding) {
		c.Findings, c.Status = append(c.Findings, finding), worse(c.Status, status)
	}
}

// Examine checks a home, and a workspace's files unless that is empty. Like any command, it starts the engine and a
// stopped Ollama. It must be called on the main goroutine.
func Examine(ctx context.Context, engine *client.Client, home, workspace string) Report {
	settings, settingsErr := config.Load(home)
	var files, tools []Check
	var checking sync.WaitGroup
	checking.Go(func() { files = checkFiles(home, workspace, settings, settingsErr) })
	checking.Go(func() { tools = []Check{checkSandbox(), checkGit(ctx)} })
	running := checkEngine(ctx, engine)
	if running.Status != OK {
		engine = nil
	}
	servers := checkModelServers(ctx, home, settings, settingsErr)
	checking.Wait()

	report := Report{Version: daemon.Version, Home: home, Status: OK}
	report.Checks = slices.Concat([]Check{running, checkStore(ctx, engine, home)}, servers, files, tools, []Check{checkDisplay()})
	for _, check := range report.Checks {
		report.Status = worse(report.Status, check.Status)
	}
	return report
}
