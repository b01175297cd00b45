package shell

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"drover/backend/policy"
	"drover/backend/sandbox"
	"drover/backend/tool"
	"drover/backend/workspace"
)

// How programs say, in lower case, that they were refused. A wrong guess costs a question, and never a right.
var (
	networkSymptoms = []string{
		"could not resolve host", "couldn't resolve host", "temporary failure in name resolution", "name or service not known",
		"network is unreachable", "eai_again", "enotfound", "enetunreach", "dial tcp: lookup", "unknownhostexception",
		"unable to resolve host", "failed to lookup address", "nodename nor servname", "failed to establish a new connection",
	}
	// refusedSymptoms show a server on this machine, such as a registry, a proxy or a database, that the sandbox hides.
	refusedSymptoms = []string{"connection refused", "econnrefused", "couldn't connect to server", "could not connect to server"}
	// downloadSymptoms show a package manager that set out to fetch, and could not write to the user's cache.
	downloadSymptoms = regexp.MustCompile(`go: downloading |/pkg/mod/cache/|/_cacache|\.cargo/(registry|git)|from versions: none`)
	writeSymptoms    = []string{"read-only file system", "erofs", "readonly database", "unable to open database file", "not writable", "resource busy"}
	pathInMessage    = regexp.MustCompile(`[^\s'"‘’:]+`)
)

// explainSandbox says where the sandbox stood in the command's way, and offers the rerun that would get past it.
func (a attempt) explainSandbox(result *tool.Result, outcome sandbox.Outcome, output string) (notes []string) {
	if a.script.reachesOutside(a.env.Workspace) {
		notes = append(notes, "The sandbox hides the user's files outside the workspace, and discards what is written there.")
	}
	if len(outcome.SetAside) > 0 {
		result.Failed, result.Rerun = true, a.restoring(outcome, output)
		for _, aside := range outcome.SetAside {
			notes = append(notes, fmt.Sprintf("%s needs approval, so it was renamed to %s.", filepath.Base(aside.Path), filepath.Base(aside.Now)))
		}
		return notes
	}
	next, lack := a.withWhatItLacked(output, outcome.ExitCode)
	if lack == "" {
		return notes
	}
	result.Failed = true
	if a.env.Mode != policy.ReadOnly {
		rerun := next.plan()
		rerun.Reason = lack + " It would run again from the start. " + rerun.Reason
		result.Rerun = &rerun
	}
	return append(notes, lack)
}

// restoring is offered in place of a rerun, since the command has done its work already.
func (a attempt) restoring(outcome sandbox.Outcome, output string) *tool.Plan {
	plan := &tool.Plan{Run: func(context.Context, func(string)) (tool.Result, error) {
		for _, aside := range outcome.SetAside {
			if err := aside.Restore(); err != nil {
				return tool.Result{}, err
			}
		}
		footer := fmt.Sprintf("\n[Exit code %d.]", outcome.ExitCode)
		return tool.Result{
			Text:    strings.TrimSpace(shorten(output, len(output), a.env.OutputLimit-len(footer)) + footer),
			Summary: fmt.Sprint("exit ", outcome.ExitCode), Failed: outcome.ExitCode != 0,
		}, nil
	}}
	var names []string
	for _, aside := range outcome.SetAside {
		name, _ := filepath.Rel(a.env.Workspace.Root(), aside.Path)
		plan.Effects, names = append(plan.Effects, policy.Effect{Kind: policy.ProtectedChange, Target: name}), append(names, name)
	}
	plan.Reason = "The command created " + strings.Join(names, " and ") + ", which can grant rights or run later. Allow it to stay?"
	return plan
}

// withWhatItLacked returns the attempt with more rights and a sentence on why, or "" if none were missing.
// It goes by the output as well as the exit code, which a pipeline or a later command can hide.
func (a attempt) withWhatItLacked(output string, exitCode int) (next attempt, lack string) {
	if a.script.onlyReads && exitCode == 0 {
		return a, "" // Whatever it printed, it was quoting a file.
	}
	output = strings.ToLower(output)
	refusals := linesWith(output, writeSymptoms)
	if runtime.GOOS == "darwin" {
		refusals += linesWith(output, []string{"operation not permitted"})
	}
	wantedToDownload := (exitCode != 0 || refusals != "") && downloadSymptoms.MatchString(output)
	wasRefused := (exitCode != 0 || a.script.hidesErrors) && linesWith(output, refusedSymptoms) != ""
	switch access := a.command.Access; {
	case !a.command.Network && (linesWith(output, networkSymptoms) != "" || wantedToDownload || wasRefused):
		a.command.Network, a.command.Access = true, max(access, sandbox.Writable)
		return a, "The command needed the network, which it did not have."
	case access < sandbox.Unprotected && namesProtected(strings.ReplaceAll(refusals, strings.ToLower(a.env.Workspace.Root()), "")):
		a.command.Access = sandbox.Unprotected
		return a, "The command tried to change .git or an agent file, which were read-only."
	case access == sandbox.ReadOnly && (refusals != "" || a.script.writes && a.script.hidesErrors):
		a.command.Access = sandbox.Writable
		return a, "The command tried to write, but the workspace was read-only."
	}
	return a, ""
}

func linesWith(output string, symptoms []string) string {
	var found strings.Builder
	for line := range strings.Lines(output) {
		if slices.ContainsFunc(symptoms, func(symptom string) bool { return containsWord(line, symptom) }) {
			found.WriteString(line)
		}
	}
	return found.String()
}

// containsWord tells ENOTFOUND from ModuleNotFoundError.
func containsWord(line, word string) bool {
	before, _, found := strings.Cut(line, word)
	return found && strings.TrimRightFunc(before, unicode.IsLetter) == before
}

func namesProtected(message string) bool {
	const mostWords = 200
	return slices.ContainsFunc(pathInMessage.FindAllString(message, mostWords), workspace.IsProtected)
}
