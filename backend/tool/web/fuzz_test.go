package web

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A document that sends a library into a loop or a panic ends only the converter's process, so that is not looked for.
func FuzzAPageIsReadWithoutItsScripts(f *testing.F) {
	for _, seed := range []string{`<base href="//b.test"><a href="x#y">a</a>`, "<table><tr><td><pre>a", `<a href="http://[">b</a><img src=x>`} {
		f.Add(seed)
	}
	address := (&url.URL{Scheme: "https", Host: "a.test"}).String()
	f.Fuzz(func(t *testing.T, page string) {
		content, err := convertHTML([]byte("<script>secretly()</script><p>Plainly. <a href='javascript:secretly()'>Here.</a></p>"+page), address)
		if err == nil {
			assert.NotContains(t, content.Text, "secretly()")
		}
	})
}
