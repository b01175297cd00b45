package web

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"drover/backend/policy"
	"drover/backend/tool/tooltest"
)

type args = tooltest.Args

// newBench has no proxy, and a DNS that knows one name: inside.test, which is this machine.
func newBench(t *testing.T) *tooltest.Bench {
	replace(t, &resolver, &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go answerDNS(ours)
		return theirs, nil
	}})
	b := tooltest.New(t, nil)
	b.Env.Environ, b.Env.Vouched = []string{}, func(string) bool { return true }
	return b
}

func answerDNS(conn net.Conn) {
	defer conn.Close()
	packet := make([]byte, 1024)
	n, _ := conn.Read(packet)
	var message dnsmessage.Message
	if n < 2 || message.Unpack(packet[2:n]) != nil {
		return
	}
	question := message.Questions[0]
	message.Response, message.Authoritative, message.Additionals = true, true, nil
	if question.Name.String() != "inside.test." {
		message.RCode = dnsmessage.RCodeNameError
	} else if question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	packed, _ := message.Pack()
	_, _ = conn.Write(append([]byte{0, byte(len(packed))}, packed...))
}

func replace[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

type site struct {
	*httptest.Server
	visits atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.visits.Add(1)
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) endpoint() string { return s.Listener.Addr().String() }

func sending(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func redirecting(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func failing(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

func TestOnlyPublicAddressesAreTakenForPublic(t *testing.T) {
	for host := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
		255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: localhost LOCALHOST. app.localhost
		printer.local router 127.1 0x7f.0x1 2130706433`) {
		assert.True(t, namesPrivateHost(host), host)
	}
	for host := range strings.FieldsSeq("203.0.113.7 172.32.0.1 2001:db8::1 64:ff9b::cb00:7107 example.com local.example.com 1password.example") {
		assert.False(t, namesPrivateHost(host), host)
	}
	assert.False(t, reachesHere(netip.MustParseAddr("203.0.113.7")))
}

func TestTheRightsThatAFetchNeedsFollowFromItsAddress(t *testing.T) {
	b := newBench(t)
	b.Env.Vouched = func(address string) bool {
		return slices.Contains([]string{"https://docs.test/guide/", "http://localhost:3000"}, address)
	}
	for address, want := range map[string][]policy.Kind{
		"https://docs.test/guide/":          {policy.Web},
		"<docs.test/guide#install>":         {policy.Web},
		"https://docs.test/guide/?key=hush": {policy.ComposedFetch},
		"localhost:3000":                    {policy.PrivateFetch},
		"http://localhost:3000/?key=hush":   {policy.PrivateFetch, policy.ComposedFetch},
	} {
		assert.Equal(t, want, tooltest.Kinds(b.Plan(Fetch(), args{"url": address})), address)
	}
}

func TestWhatIsNoWebAddressIsRefusedBeforeAnyApproval(t *testing.T) {
	b := newBench(t)
	for address, want := range map[string]string{
		"":                          "is empty",
		"file:///notes.txt":         "Only http and https",
		"/docs/guide":               "not a web address",
		"two words":                 "not a web address",
		"https://a.test@b.test/":    "user name",
		strings.Repeat("a.", 3_000): "longer than",
	} {
		_, err := b.TryPlan(Fetch(), args{"url": address})
		assert.ErrorContains(t, err, want)
	}
}

func TestARedirectToAnotherPrivateEndpointWaitsForItsOwnApproval(t *testing.T) {
	b := newBench(t)
	inner := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "referer=%q", r.Referer()) })
	outer := serve(t, redirecting(inner.URL+"/admin#top"))

	stopped := b.Call(Fetch(), args{"url": outer.URL})

	assert.True(t, stopped.Failed)
	assert.Zero(t, inner.visits.Load())
	assert.Equal(t, []policy.Effect{{Kind: policy.PrivateFetch, Target: inner.endpoint()}}, stopped.Rerun.Effects)
	approved := b.Run(*stopped.Rerun)
	assert.Contains(t, approved.Text, `referer=""`)
	assert.Equal(t, []string{inner.URL + "/admin"}, approved.Fetched)
}

func TestAPublicNameThatResolvesToThisMachineIsStoppedAtTheConnection(t *testing.T) {
	b := newBench(t)
	inner := serve(t, sending("text/plain", "inside"))
	plan := b.Plan(Fetch(), args{"url": strings.Replace(inner.URL, "127.0.0.1", "inside.test", 1)})
	require.Equal(t, []policy.Kind{policy.Web}, tooltest.Kinds(plan))

	stopped := b.Run(plan)

	assert.Zero(t, inner.visits.Load())
	assert.Contains(t, b.Run(*stopped.Rerun).Text, "inside")
}

func TestAProxyIsUsedButOpensNoPrivateHost(t *testing.T) {
	b := newBench(t)
	var proxy *site
	proxy = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/to-proxy" {
			http.Redirect(w, r, proxy.URL, http.StatusFound)
		}
		fmt.Fprint(w, "proxied ", r.Host)
	})
	b.Env.Environ = []string{"http_proxy=" + proxy.URL}

	assert.Contains(t, b.Call(Fetch(), args{"url": "http://docs.test/"}).Text, "proxied docs.test")
	assert.NotNil(t, b.Call(Fetch(), args{"url": "http://inside.test/"}).Rerun)
	assert.NotNil(t, b.Call(Fetch(), args{"url": "http://docs.test/to-proxy"}).Rerun)
	assert.EqualValues(t, 2, proxy.visits.Load())
}

func TestAFailedFetchSaysWhy(t *testing.T) {
	b := newBench(t)
	for want, handler := range map[string]http.HandlerFunc{
		"There is no page at":     failing(http.StatusNotFound),
		"503 Service Unavailable": failing(http.StatusServiceUnavailable),
		"redirects more than 10":  redirecting("/again"),
		"unsupported protocol":    redirecting("file:///notes.txt"),
		"is not text (image/png)": sending("image/png", "\x89PNG\r\n\x1a\n\x00"),
		"need JavaScript":         sending("text/html", `<div id="root"></div><script>render()</script>`),
		"limit of 20 MB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = packed.Write(make([]byte, maxDownload+1))
			_ = packed.Close()
		},
	} {
		assert.Contains(t, b.Refusal(Fetch(), args{"url": serve(t, handler).URL}), want)
	}
	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	assert.Contains(t, b.Refusal(Fetch(), args{"url": untrusted.URL}), "cannot be trusted")
	assert.Contains(t, b.Refusal(Fetch(), args{"url": "unknown.test"}), "unknown.test could not be found")

	replace(t, &requestTimeout, 50*time.Millisecond)
	endless := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	assert.Contains(t, b.Refusal(Fetch(), args{"url": endless.URL}), "did not finish its reply")
}

func TestFollowingTheNotesReadsAPageOnceAndWhole(t *testing.T) {
	b, fetch := newBench(t), Fetch()
	text := strings.Repeat("Ein Absatz über Fähren.\n\n", 200) + strings.Repeat("船", 2000)
	server := serve(t, sending("text/plain", text))
	note := regexp.MustCompile(`\n\[.* offset (\d+),.*\]$`)

	var whole strings.Builder
	for offset := 0; ; {
		b.Env.OutputLimit = 600 + offset%700
		_, body, _ := strings.Cut(b.Call(fetch, args{"url": server.URL, "offset": offset}).Text, "\n\n")
		whole.WriteString(note.ReplaceAllString(body, ""))
		next := note.FindStringSubmatch(body)
		if next == nil {
			break
		}
		offset, _ = strconv.Atoi(next[1])
	}

	assert.Equal(t, text, whole.String())
	assert.EqualValues(t, 1, server.visits.Load())
	assert.Contains(t, b.Refusal(fetch, args{"url": server.URL, "offset": len(text)}), "The page ends at")
}

func TestFindShowsOnlyThePassagesThatMatch(t *testing.T) {
	b := newBench(t)
	padding := strings.Repeat("The ferry has a long history on this river.\n\n", 300)
	server := serve(t, sending("text/markdown", "# Ferry\n\n"+padding+"## Bicycles\n\nEach costs [4 euros](https://fares.test/a_(b)).\n\n## More\n\n"+padding))

	found := b.Call(Fetch(), args{"url": server.URL, "find": "What does a bicycle cost on the ferry?"})

	assert.Equal(t, "Page: "+server.URL+"\n\n## Bicycles\n\nEach costs 4 euros.", found.Text)
	assert.Regexp(t, `(?s)# Ferry.*Nothing matches`, b.Call(Fetch(), args{"url": server.URL, "find": "zeppelins"}).Text)
}

func TestAPassageWithTheQuestionsPhraseBeatsOneWithItsWords(t *testing.T) {
	scores := score([]string{"Night fares are not charged on the ferry.", "The night\nferry has no fares."}, "night ferry fares")
	assert.Greater(t, scores[1], scores[0])
}
