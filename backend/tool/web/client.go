// Package web holds the tools that reach the web: web_search and fetch_url.
package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"

	"drover/backend/shellenv"
)

const (
	maxDownload  = 20 << 20
	maxRedirects = 10
	userAgent    = "Mozilla/5.0 (compatible; Drover)"
)

// Tests replace these.
var (
	requestTimeout = 30 * time.Second
	resolver       = net.DefaultResolver
)

// privateHost stops a request that was about to connect to a private endpoint without approval.
type privateHost struct{ endpoint string }

func (p *privateHost) Error() string {
	return p.endpoint + " is on this machine or its local network."
}

// directTransport uses the proxy that the user's environment names, and checks nothing.
func directTransport(environ []string) *http.Transport {
	environ = shellenv.Merged(environ)
	get := func(name string) string {
		return cmp.Or(shellenv.Get(environ, name), shellenv.Get(environ, strings.ToLower(name)))
	}
	proxyFor := (&httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}).ProxyFunc()
	return &http.Transport{
		Proxy:             func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		DisableKeepAlives: true,
		ForceAttemptHTTP2: true,
	}
}

// guardedTransport connects to no private endpoint but the approved ones. It judges the IP address of each connection,
// so neither a redirect nor a changing DNS answer gets past it. It serves one request at a time.
func guardedTransport(environ, approved []string) *http.Transport {
	transport := directTransport(environ)
	// unapproved is the endpoint of the current request, unless its connection needs no check.
	var unapproved atomic.Pointer[privateHost]
	proxyFor := transport.Proxy
	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		proxy, err := proxyFor(request)
		target := &privateHost{endpointOf(request.URL)}
		unapproved.Store(nil)
		switch {
		case err != nil || slices.Contains(approved, target.endpoint):
		case proxy == nil:
			unapproved.Store(target)
		case looksPrivate(request.Context(), request.URL.Hostname()):
			return nil, target
		}
		return proxy, err
	}
	transport.DialContext = func(ctx context.Context, network, endpoint string) (net.Conn, error) {
		target := unapproved.Load()
		dialer := net.Dialer{Resolver: resolver, Control: func(_, resolved string, _ syscall.RawConn) error {
			if at, err := netip.ParseAddrPort(resolved); target != nil && (err != nil || reachesHere(at.Addr())) {
				return target
			}
			return nil
		}}
		return dialer.DialContext(ctx, network, endpoint)
	}
	return transport
}

// looksPrivate is all that can be checked of a host that a proxy connects to.
func looksPrivate(ctx context.Context, host string) bool {
	if namesPrivateHost(host) {
		return true
	}
	ips, _ := resolver.LookupNetIP(ctx, "ip", host) // behind a proxy, outside names often do not resolve
	return slices.ContainsFunc(ips, reachesHere)
}

// reply is a whole response.
type reply struct {
	status int
	header http.Header
	body   []byte
	// address is where the redirects ended.
	address *url.URL
}

var errTooLarge = errors.New("too large")

// send makes a request within the limits on time and size. Its error is a sentence, or a *privateHost.
func send(client *http.Client, request *http.Request) (reply, error) {
	client.Timeout = requestTimeout
	request.Header.Set("User-Agent", userAgent)
	response, err := client.Do(request)
	if err != nil {
		return reply{}, explain(request.URL.Host, err)
	}
	defer response.Body.Close()
	if response.ContentLength > maxDownload {
		return reply{}, explain(request.URL.Host, errTooLarge)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if len(body) > maxDownload {
		err = errTooLarge
	}
	if err != nil {
		return reply{}, explain(request.URL.Host, err)
	}
	return reply{response.StatusCode, response.Header, body, response.Request.URL}, nil
}

func explain(host string, err error) error {
	if private, ok := errors.AsType[*privateHost](err); ok {
		return private
	}
	failure, isTimeout := errors.AsType[net.Error](err)
	isTimeout = isTimeout && failure.Timeout()
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	unknown, isUnknown := errors.AsType[*net.DNSError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errTooLarge):
		return fmt.Errorf("The reply from %s is larger than the limit of %d MB. Look for a smaller page.", host, maxDownload>>20)
	case isUnknown:
		return fmt.Errorf("The host %s could not be found. Check its spelling, and that this machine is online.", unknown.Name)
	case isTimeout:
		return fmt.Errorf("%s did not finish its reply within %s. Try again, or use another source.", host, requestTimeout)
	case isUntrusted:
		return fmt.Errorf("The certificate of %s cannot be trusted, so nothing was read. Use another source.", host)
	default:
		return fmt.Errorf("The request to %s failed (%w). Check the address, or use another source.", host, err)
	}
}

func statusOf(r reply) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
}
