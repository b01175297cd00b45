package intent

import (
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func FuzzWhatIsTakenFromARequestStandsInIt(f *testing.F) {
	for _, seed := range []string{
		"Rename `a_b` to \"c\" in src/x.py, then run `go test ./...`; don't touch README.md", "Remember that İ is ẞ.", "Summarise https://a.test/b?c (see [x](www.b.test))",
		"Where is Foo.bar defined?", "Index docs/", "Set MAX to 30 and write it into @\"a b.txt\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		assert.Len(t, MaskQuotes(text), len(text))
		assert.LessOrEqual(t, len(Terms(text)), MaxTerms)
		for _, taken := range []string{SpelledCommand(text), SourceToIndex(text), SubstitutionIn(text).Old, SubstitutionIn(text).New} {
			assert.Contains(t, text, taken)
		}
		for _, made := range append(Addresses(text), Gist(text), Query(text), FactToRemember(text)) {
			assert.True(t, utf8.ValidString(made), made)
		}
		if substitution := SubstitutionIn(text); substitution.Old != "" {
			_, err := regexp.Compile(substitution.Pattern())
			assert.NoError(t, err)
		}
		request := Parse(text)
		assert.False(t, request.Unclear() && request.Changes())
		assert.Subset(t, pathNames(Paths(text)), pathNames(Destinations(text)))
		CodeQuestionIn(text)
		request.Spared()
	})
}

func pathNames(paths []Path) []string {
	names := []string{}
	for _, path := range paths {
		names = append(names, path.Name)
	}
	return names
}
