package intent

import "regexp"

var (
	uncommitted = regexp.MustCompile(`(?i)\b(uncommitted|unstaged|staged|(my|the|current|recent|latest|local|pending) (changes|diff))\b`)
	lastCommit  = regexp.MustCompile(`(?i)\b(last|latest|most recent) commit\b`)
	// spelledDiff admits only what names revisions, and so is safe in a command as it stands.
	spelledDiff = regexp.MustCompile(`\bgit (?:diff|show) (?:--cached|--staged|HEAD[~^]?\d*|\w[\w/-]*\.{2,3}\w[\w/-]*|main|master|[0-9a-f]{7,40})`)
)

// ChangesCommand is the command that shows the changes which a request is about, or empty.
func ChangesCommand(text string) string {
	switch text = Gist(text); {
	case spelledDiff.MatchString(text):
		return spelledDiff.FindString(text)
	case lastCommit.MatchString(text):
		return "git show HEAD"
	case uncommitted.MatchString(text):
		return "git status --short && git diff HEAD"
	default:
		return ""
	}
}
