package intent

import (
	"regexp"
	"slices"
	"strings"
)

const (
	questionWords = "what which where when who whom whose why how is are was were does do did can could should would will has have"
	lookingVerbs  = "explain describe tell show list find locate search look read review audit check inspect analyze analyse examine " +
		"summarize summarise compare count give say report suggest identify outline verify translate"
)

// plainFile captures a file name that is safe in a shell command as it stands.
const plainFile = "(?:the )?(?:file )?[`\"'@]*([\\w./-]+\\.\\w+)[`\"']*"

// Courtesy matches one of the words that may come before an order without changing it.
const Courtesy = `(?:please|now|first|next|then|also|just|finally|but|ok(?:ay)?|go ahead and|let'?s|(?:can|could|would|will) you|` +
	`i(?:'d| would)? (?:want|need|like)(?: you)? to)`

var verbKinds = kindsOf(map[Kind]string{
	Question: questionWords + " " + lookingVerbs,
	Command:  "run execute rerun build compile",
	Replace: "change set fix update edit modify replace rename make turn enable disable bump increase decrease raise lower reduce " +
		"double halve correct implement refactor rewrite switch convert swap toggle uncomment comment patch adjust repair",
	Insert: "add insert append prepend",
	Delete: "remove delete drop",
	Create: "create write save generate put store",
})

var (
	leadIn      = regexp.MustCompile(`(?i)^\s*((?:[-*]|\d+[.)]|` + Courtesy + `|in \S+\.\w+),?\s+)*`)
	leadingWord = regexp.MustCompile(`^([A-Za-z]+)(?:'s)?(?:\s|$)`)
	negated     = regexp.MustCompile(`(?i)^(do not|don['’]?t|never|leave|keep)\s`)
	// statement matches a verb that is used as a noun, and an opening that only announces what follows.
	statement = regexp.MustCompile(`(?i)^(\w+ (fails?|failed|failing|is|isn't|was|are|does|doesn't|did|didn't|has|seems|broke|breaks|works|` +
		`crashe[sd]|returns|throws|hangs)\b|do (the following|this|these))`)
	figureOfSpeech = regexp.MustCompile(`(?i)^(make (sure|sense)|update (me|us)|comment on|add up|correct me|double.check|set up|run me through)\b`)
	makesSomething = regexp.MustCompile(`(?i)^(make (me )?an? |add an? (new )?(\w+ )?file\b)`)
	wantsFile      = regexp.MustCompile(`(?i)^\w+ (an? |some |the )?(\w+ ){0,2}(file|tests?)\b|\b(to|in|into) an? (\w+ )?file\b`)
	sourceOf       = regexp.MustCompile("(?i)\\b(of|for|about|from|on|like|than|with)( the)?( file)? [`\"'@]*(\\./)?$")
	into           = regexp.MustCompile("(?i)\\b(to|in|into)( the)?( file)? [`\"'@]*(\\./)?$")
	erasing        = regexp.MustCompile(`(?i)^(?:remove|delete) ` + plainFile + `$`)
	moving         = regexp.MustCompile(`(?i)^(?:rename|move) ` + plainFile + ` (?:to|into) ` + "[`\"'@]*([\\w./-]+)[`\"']*$")
)

func kindsOf(words map[Kind]string) map[string]Kind {
	kinds := map[string]Kind{}
	for kind, list := range words {
		for word := range strings.FieldsSeq(list) {
			kinds[word] = kind
		}
	}
	return kinds
}

func kindOf(clause string) Kind {
	clause = withoutLeadIn(clause)
	kind := verbKinds[verbOf(clause)]
	if makesSomething.MatchString(clause) {
		kind = Create
	}
	switch {
	case negated.MatchString(clause):
		return Prohibition
	case kind != Question && statement.MatchString(clause), verbOf(clause) == "do" && statement.MatchString(clause):
		return Unclear
	case figureOfSpeech.MatchString(clause), kind == Create && len(Destinations(clause)) == 0 && !wantsFile.MatchString(clause):
		return Question // "write a summary of a.go" wants a reply
	case fileCommand(clause) != "":
		return Command
	default:
		return kind
	}
}

// Destinations lists the paths that a clause writes to, as opposed to those that it writes about.
func Destinations(clause string) []Path {
	clause, _, _ = strings.Cut(clause, ": ")
	return slices.DeleteFunc(Paths(clause), func(path Path) bool {
		before, _, _ := strings.Cut(clause, path.Name)
		return sourceOf.MatchString(before)
	})
}

// WritesInto reports whether a clause puts something into a path, as opposed to creating that path.
func WritesInto(clause string, path Path) bool {
	before, _, _ := strings.Cut(clause, path.Name)
	return into.MatchString(before)
}

// fileCommand is the command for a clause that asks to delete or move a whole file, or empty.
func fileCommand(clause string) string {
	clause = withoutLeadIn(clause)
	if match := erasing.FindStringSubmatch(clause); match != nil {
		return "rm -- " + match[1]
	}
	if match := moving.FindStringSubmatch(clause); match != nil {
		return "mv -v -- " + match[1] + " " + match[2]
	}
	return ""
}

func withoutLeadIn(clause string) string {
	return strings.TrimSpace(clause[len(leadIn.FindString(clause)):])
}

func verbOf(clause string) string {
	if match := leadingWord.FindStringSubmatch(withoutLeadIn(clause)); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

func isWordOf(words, word string) bool { return slices.Contains(strings.Fields(words), word) }
