package ollama

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
)

const defaultPort = "11434"

// Address is the URL of the Ollama to use: the one in the settings, else OLLAMA_HOST from the client's environment,
// else from this process's, else Ollama's default.
func Address(settingsBaseURL string, environ []string) string {
	var fromClient string
	for _, entry := range environ {
		if value, ok := strings.CutPrefix(entry, "OLLAMA_HOST="); ok {
			fromClient = value
		}
	}
	return parseAddress(cmp.Or(unquote(settingsBaseURL), unquote(fromClient), unquote(os.Getenv("OLLAMA_HOST")))).String()
}

func unquote(text string) string { return strings.Trim(text, "\"' \t\r\n") }

// parseAddress follows the rules of Ollama's own parser, which can only read this process's environment. Beyond
// them it keeps a proxy's credentials and drops the /v1 that other clients need.
func parseAddress(text string) *url.URL {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	switch {
	case text == "ollama.com":
		scheme, rest, hasScheme = "https", text, true
	case !hasScheme:
		scheme, rest = "http", text
	}
	address := &url.URL{Scheme: strings.ToLower(scheme)}
	fallbackPort := defaultPort
	if hasScheme {
		fallbackPort = cmp.Or(map[string]string{"http": "80", "https": "443"}[address.Scheme], defaultPort)
	}

	authority, path, _ := strings.Cut(rest, "/")
	address.Path = strings.TrimSuffix(strings.TrimRight("/"+path, "/"), "/v1")
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		if credentials, err := url.Parse("//" + authority[:at] + "@host"); err == nil {
			address.User = credentials.User
		}
		authority = authority[at+1:]
	}

	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host = strings.Trim(authority, "[]")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		port = fallbackPort
	}
	address.Host = net.JoinHostPort(connectable(host), port)
	return address
}

// connectable turns an address that a server listens on into one that a client can dial.
func connectable(host string) string {
	switch ip := net.ParseIP(host); {
	case host == "" || ip.Equal(net.IPv4zero):
		return "127.0.0.1"
	case ip.Equal(net.IPv6unspecified):
		return "::1"
	default:
		return host
	}
}
