package intent

import "regexp"

// revision admits only what is safe in a command as it stands.
const revision = `(?:--cached|--staged|(?:HEAD|(?:origin/)?(?:main|master)|[0-9a-f]{7,40})(?:[~^]\d*)?|[\w/][\w/~^-]*\.{2,3}[\w/][\w/~^-]*)`

var (
	uncommitted = regexp.MustCompile(`(?i)\b(uncommitted|unstaged|staged|(my|current|recent|latest|local|pending) (changes|diff)|the diff|(review|check|summari[sz]e|explain) the changes)\b`)
	lastCommit  = regexp.MustCompile(`(?i)\b(last|latest|most recent) commit\b`)
	// spelledDiff takes a command only if its end is plain, so that no argument is left out.
	spelledDiff = regexp.MustCompile(`\b(git (?:diff|show)(?: ` + revision + `){1,2})(?:[,;?!\x60"']|\.?\s*$|\. | (?:and|for|then)\s)`)
)

// ChangesCommand is the command that shows the changes which a request is about, or empty.
func ChangesCommand(text string) string {
	switch text = Gist(text); {
	case spelledDiff.MatchString(text):
		return spelledDiff.FindStringSubmatch(text)[1]
	case lastCommit.MatchString(text):
		return "git show HEAD"
	case uncommitted.MatchString(text):
		return "git status --short && git diff HEAD"
	default:
		return ""
	}
}
