// Package serve offers the window's page and the API to a browser on this machine. It listens on loopback only, and
// the API answers only those who hold the token in the address that it prints.
package serve

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"drover/app/api"
	"drover/app/client"
)

// DefaultPort is tried first, because a browser keeps the page's drafts by port.
const DefaultPort = 7433

// pagePolicy lets the page, which can approve calls, run only its own scripts and load nothing from elsewhere.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"font-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Listen opens a port on loopback. Zero picks a free one.
func Listen(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// Server serves one page and its API.
type Server struct {
	listener net.Listener
	page     fs.FS
	relay    client.Relay
	token    string
}

// New returns a server with a fresh token.
func New(listener net.Listener, page fs.FS, relay client.Relay) *Server {
	return &Server{listener: listener, page: page, relay: relay, token: rand.Text()}
}

// URL is the address to open. The token is in the fragment, which browsers never send.
func (s *Server) URL() string {
	return fmt.Sprintf("http://%s/#token=%s", s.listener.Addr(), s.token)
}

// Run serves until the context ends.
func (s *Server) Run(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.HandleFunc("/api/", s.serveAPI)
	mux.HandleFunc("/", s.servePage)
	server := &http.Server{Handler: sameOriginOnly(mux), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// sameOriginOnly keeps other sites out, also one whose name resolves to loopback. The port is left unchecked so that
// an SSH tunnel may use any.
func sameOriginOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", pagePolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case host != "127.0.0.1" && host != "localhost":
			write(w, client.Refusal(http.StatusForbidden, "Drover answers only as 127.0.0.1 or localhost."))
		case origin != "" && origin != "http://"+r.Host:
			write(w, client.Refusal(http.StatusForbidden, "Drover does not answer pages from other sites."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 {
		w.Header().Set("WWW-Authenticate", "Bearer")
		write(w, client.Refusal(http.StatusUnauthorized, "The token is missing or out of date. Open the address that drover serve printed."))
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, api.MaxBodyBytes))
	if err != nil {
		write(w, client.Refusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("A request can hold at most %d MiB.", api.MaxBodyBytes>>20)))
		return
	}
	write(w, s.relay.Forward(r.Context(), r.Method, r.URL.RequestURI(), body))
}

func (s *Server) servePage(w http.ResponseWriter, r *http.Request) {
	if _, err := fs.Stat(s.page, "index.html"); err != nil {
		http.Error(w, "This build of Drover has no front end. Build it with: make build", http.StatusNotFound)
		return
	}
	http.FileServerFS(s.page).ServeHTTP(w, r)
}

func write(w http.ResponseWriter, response client.Response) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(response.Status)
	_, _ = io.WriteString(w, response.Body) // a client that has gone needs no answer
}
