package intent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func kinds(text string) []Kind {
	var all []Kind
	for _, clause := range Parse(text) {
		all = append(all, clause.Kind)
	}
	return all
}

func TestClausesArePlacedByTheirVerbs(t *testing.T) {
	for text, want := range map[string][]Kind{
		"Could you please bump the version?":                      {Replace},
		"The sum is off by one. Fix it.":                          {Unclear, Replace},
		"In app.toml, set debug to false":                         {Unclear, Replace},
		"Set width to 3 and height to 4":                          {Replace, Replace},
		"Find where the limit is and change it to 9":              {Question, Replace},
		"Add a flag, then run the tests and tell me if they pass": {Insert, Command, Question},
		"Delete the line that says \"stop. Then run away\"":       {Delete},
		"Write the result to out.txt":                             {Create},
		"Set a to 1. Don't change anything else.":                 {Replace, Prohibition},
		"Do the following:\n- add a flag\n- run the tests":        {Unclear, Insert, Command},
		"Create todo.txt with this: fix the roof. run home":       {Create},
		"Add a new file ship.py":                                  {Create},
		"Create a test for a.py":                                  {Create},
		"Delete old/a.py":                                         {Command},
		"Wo wird das Limit geprüft?":                              {Question},
		"Ändere das Limit auf 9":                                  {Unclear},
	} {
		assert.Equal(t, want, kinds(text), text)
	}
}

func TestTalkOfAChangeIsNotARequestForOne(t *testing.T) {
	for _, text := range []string{
		"How do I change the port?",
		"What do get and set do?",
		"Explain how to find and replace the token",
		"Should we remove the cache, or fix it?",
		"Tell me which functions add and remove items",
		"set_limit looks wrong",
		"Write a haiku about Go",
		"Make sure the docs are right",
		"Review auth.py and suggest a fix",
		"Review it. Fix nothing yet, and do not change anything.",
		"Explain this line: run `rm a.py`",
		"Build fails with `rm a.py` in the log. Why?",
		"Review my plan:\n- remove LIMIT\n- run `rm a.py`",
		"Write a summary of a.py",
		"Make a diagram of a.py",
		"Write a haiku about Node.js",
		"Remove LIMIT or keep it?",
		"Update failed with an error in a.py, why?",
		"Is this commit message good?\n\nRemove LIMIT from a.py",
		"Don't edit a.py and remove nothing",
		"Explain this:\n```\nset x to 1\nremove y\n```",
	} {
		assert.False(t, Parse(text).Changes() || Parse(text).Has(Command), text)
	}
}

func TestPathsAreFoundInProse(t *testing.T) {
	assert.Equal(t,
		[]Path{{Name: "src/a.go", Line: 12}, {Name: "NOTES", Marked: true}, {Name: "b.py"}, {Name: ".env"}, {Name: "Makefile"}, {Name: "TODO", Marked: true}},
		Paths("See (./src/a.go:12), @NOTES and `b.py`. Not https://x.dev/c.js or me@x.dev, but .env, the Makefile and a file named TODO."))
}

func TestTermsAreWhatIsAskedAbout(t *testing.T) {
	assert.Equal(t,
		[]Term{{Text: "try again", Stem: "try again", Exact: true}, {Text: "maxRetries", Stem: "maxretries", Exact: true},
			{Text: "policies", Stem: "polic"}, {Text: "try", Stem: "try"}},
		Terms(`Explain which policies in this project use maxRetries or "try again"`))
}

func TestOnlyARequestThatLeansOnTheLastOneRefersBack(t *testing.T) {
	for text, want := range map[string]bool{
		"Fix it":                                   true,
		"and the timeout?":                         true,
		"Where is that used?":                      true,
		"Apply the change you suggested":           true,
		"What does this project do?":               false,
		"Add a test for it":                        true,
		"Explain it in simpler words":              true,
		"find code that computes VAT":              false,
		"why is total slow":                        false,
		"list files above 1 MB":                    false,
		"check whether it is safe to cache prices": false,
		"Is there a cache?":                        false,
		"Find the function that parses dates":      false,
		"Open cart.py and tell me what it does":    false,
	} {
		assert.Equal(t, want, RefersBack(text), text)
	}
}

func TestACommandIsTakenWordForWordOnlyWhereItIsSpelledOut(t *testing.T) {
	for clause, want := range map[string]string{
		"Run `ls -la | wc -l`":         "ls -la | wc -l",
		"run go vet ./... and report":  "go vet ./...",
		"Run the tests for `total`":    "",
		"Rename a.py to old/b.py":      "mv -v -- a.py old/b.py",
		"Delete the file old/a.py":     "rm -- old/a.py",
		"Run the tests":                "",
		"Run the tests to make sure":   "",
		"Run the python script for me": "",
	} {
		assert.Equal(t, want, SpelledCommand(clause), clause)
	}
}

func TestOnlyLiteralValuesMakeASubstitution(t *testing.T) {
	for clause, want := range map[string]Substitution{
		"Rename the function load to fetch in a.py":   {"load", "fetch", true},
		`Replace "a b" with "c" in notes.md`:          {"a b", "c", false},
		"Replace oldName with newName everywhere":     {"oldName", "newName", true},
		"Bump the version from 1.2.0 to 1.3.0":        {"1.2.0", "1.3.0", false},
		"Keep 5 backups instead of 3":                 {"3", "5", false},
		"Set retries to 4 in app.toml":                {"", "4", false},
		"Set the timeout to 2 minutes":                {},
		"Replace the loop with a map":                 {},
		"Rename count to something clearer than that": {},
	} {
		assert.Equal(t, want, SubstitutionIn(clause), clause)
	}
}

func TestAnAttachedPathMayHoldSpacesAndBrackets(t *testing.T) {
	assert.Equal(t, []Path{{Name: "my notes.md", Marked: true}, {Name: "app/[id]/page.tsx", Marked: true}},
		Paths(`Compare @"my notes.md" with @app/[id]/page.tsx.`))
}

func TestAskingWhichFunctionOrFileIsAboutTheProject(t *testing.T) {
	assert.True(t, MentionsProject("Which function turns 3 into 3rd?"))
	assert.True(t, MentionsProject("In which files is it read?"))
	assert.False(t, MentionsProject("Which planet is the largest?"))
}
