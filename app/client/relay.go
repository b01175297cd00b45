package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// Relay passes a page's requests to the engine, and adds what only the client's process knows.
type Relay struct {
	Client *Client
	// Workspace is the folder that the page starts in, or empty.
	Workspace string
}

var startsRun = regexp.MustCompile(`^/api/(warm|chats/[^/]+/(messages|background))$`)

// Prepare starts the engine, so that it is ready by the time the page has loaded.
func (r Relay) Prepare(ctx context.Context) {
	_ = r.Client.checkVersion(ctx) // the page's first call tries again, and reports the failure
}

// Forward answers every request, and words its own failures as the API does.
func (r Relay) Forward(ctx context.Context, method, target string, body []byte) Response {
	address, err := url.ParseRequestURI(target)
	if err != nil || !strings.HasPrefix(target, "/api/") {
		return Refusal(http.StatusNotFound, "The API's paths begin with /api/.")
	}
	if method == http.MethodGet && address.Path == "/api/client" {
		return jsonResponse(http.StatusOK, map[string]string{"workspace": r.Workspace})
	}
	if startsRun.MatchString(address.Path) && method == http.MethodPost {
		body = withEnviron(body)
	}
	response, err := r.Client.do(ctx, method, target, body)
	if err != nil {
		return Refusal(http.StatusServiceUnavailable, err.Error())
	}
	return response
}

// withEnviron leaves a body that is no JSON object for the engine to refuse.
func withEnviron(body []byte) []byte {
	var message map[string]any
	if json.Unmarshal(body, &message) != nil || message == nil {
		return body
	}
	message["environ"] = os.Environ()
	return encode(message)
}

// Refusal is an error in the API's format.
func Refusal(status int, message string) Response {
	return jsonResponse(status, huma.NewError(status, message))
}

func jsonResponse(status int, value any) Response {
	return Response{Status: status, Body: string(encode(value))}
}

func encode(value any) []byte {
	encoded, _ := json.Marshal(value) // callers pass only plain data
	return encoded
}
