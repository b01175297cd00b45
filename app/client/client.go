// Package client reaches the engine of a home, and starts it when it is not running.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"drover/app/daemon"
)

// errNoEngine means that no engine acted on a request, so it can be sent again.
var errNoEngine = errors.New("Drover's engine is not running.")

// Client calls the API. It is safe for concurrent use.
type Client struct {
	endpoint daemon.Endpoint
	http     *http.Client

	mu             sync.Mutex
	versionChecked bool
	watched        *string // the chat of the latest feed call, which may be none
}

// New returns a client for a home, given as an absolute path. Nothing starts before the first call.
func New(home string) *Client {
	endpoint := daemon.Endpoint{Home: home}
	return &Client{endpoint: endpoint, http: &http.Client{Transport: &http.Transport{
		// With a connection for each request, an engine that has left shows as a failed dial, which is safe to retry.
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			connection, err := endpoint.Dial(ctx)
			if err != nil {
				return nil, errNoEngine
			}
			return connection, nil
		},
	}}}
}

// Response is the engine's answer as it came.
type Response struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

// Error is a refusal by the engine. Its message is written for the user.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Call sends in as JSON and decodes the answer into out. Either may be nil. The path begins with /api.
func (c *Client) Call(ctx context.Context, method, path string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	response, err := c.do(ctx, method, path, body)
	if err != nil {
		return err
	}
	return response.decode(out)
}

// Get fetches a path that begins with /api.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	var out T
	err := c.Call(ctx, http.MethodGet, path, nil, &out)
	return out, err
}

// do sends a request, starting the engine if need be.
func (c *Client) do(ctx context.Context, method, path string, body []byte) (Response, error) {
	if err := c.checkVersion(ctx); err != nil {
		return Response{}, err
	}
	watching := c.keepsWatching(path)
	response, err := c.send(ctx, method, path, body)
	if !errors.Is(err, errNoEngine) {
		return response, err
	}
	if watching && c.endpoint.WasQuit() {
		return Response{}, ErrQuit
	}
	if err := c.restart(ctx); err != nil {
		return Response{}, err
	}
	return c.send(ctx, method, path, body)
}

// send makes one request to whatever engine is there.
func (c *Client) send(ctx context.Context, method, path string, body []byte) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://drover"+path, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return Response{}, c.explain(ctx, method, err)
	}
	defer response.Body.Close()
	if response.Header.Get(daemon.StoppingHeader) != "" {
		return Response{}, errNoEngine
	}
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return Response{}, c.explain(ctx, method, err)
	}
	return Response{Status: response.StatusCode, Body: string(answer)}, nil
}

func (c *Client) explain(ctx context.Context, method string, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errNoEngine), method == http.MethodGet:
		return errNoEngine
	default:
		return fmt.Errorf("Drover's engine stopped before it answered. Try again, and see %s if it keeps happening.", c.endpoint.Log())
	}
}

func (r Response) decode(out any) error {
	if r.Status >= http.StatusBadRequest {
		return &Error{Status: r.Status, Message: r.refusal()}
	}
	if out == nil || r.Status == http.StatusNoContent {
		return nil
	}
	return json.Unmarshal([]byte(r.Body), out)
}

func (r Response) refusal() string {
	var problem huma.ErrorModel
	if json.Unmarshal([]byte(r.Body), &problem) != nil {
		return strings.TrimSpace(r.Body)
	}
	lines := []string{problem.Detail}
	for _, detail := range problem.Errors {
		lines = append(lines, fmt.Sprintf("  %s: %s", strings.TrimPrefix(detail.Location, "body."), detail.Message))
	}
	return strings.Join(lines, "\n")
}
