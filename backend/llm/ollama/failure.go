package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"

	"drover/backend/llm"
)

// Ollama has no error codes, so its failures are told apart by their wording, old and current.
var (
	overflowText  = regexp.MustCompile(`exceeds the context length|exceed_context_size_error|exceeds the available context|longer than the context length`)
	malformedText = regexp.MustCompile(`(?i)^(unexpected )?EOF$|pars\w* .*tool.?call|tool.?call.* pars|failed to parse (JSON|XML|input)|XML syntax error|invalid character '|unexpected end of JSON|invalid tool call|tool .* not found`)
	memoryText    = regexp.MustCompile(`(?i)requires more .*memory|out of memory|unable to allocate`)
)

// Explain turns an error of the Ollama client into one that says what to do, and that wraps an llm.Err value where
// one applies. If ctx has ended, its error is returned instead.
func (h *Host) Explain(ctx context.Context, model string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	status, _ := errors.AsType[api.StatusError](err)
	said := err.Error()
	if status.ErrorMessage != "" {
		said = status.ErrorMessage
	}
	said = strings.TrimRight(said, ". \n")

	switch {
	case is[*url.Error](err), errors.Is(err, context.DeadlineExceeded):
		return h.unreachable()
	case is[api.AuthorizationError](err):
		return llm.Fail(err, "Ollama at %s wants you to sign in. For a cloud model run `ollama signin`; for a proxy, put the user and password in the address.", h.URL())
	case isCut(err):
		return cutStream()
	case status.StatusCode == http.StatusNotFound && model != "" && strings.Contains(said, "model"):
		return missing(model)
	case status.StatusCode == http.StatusNotFound, is[*json.SyntaxError](err):
		return llm.Fail(llm.ErrUnreachable, "The server at %s does not answer as Ollama does. Check the address in Settings, or OLLAMA_HOST.", h.URL())
	case status.StatusCode == http.StatusBadGateway, status.StatusCode == http.StatusGatewayTimeout:
		return llm.Fail(llm.ErrUnreachable, "Ollama at %s could not be reached through its gateway (%s). Try again in a moment.", h.URL(), http.StatusText(status.StatusCode))
	case status.StatusCode == http.StatusServiceUnavailable, status.StatusCode == http.StatusTooManyRequests:
		return llm.Fail(llm.ErrBusy, "Ollama at %s takes no more requests for now (%s). Try again in a moment.", h.URL(), said)
	case overflowText.MatchString(said):
		return llm.Fail(llm.ErrOverflow, "The request does not fit the context window of %s. Start a new chat, or raise the context window in Settings.", model)
	case memoryText.MatchString(said):
		return llm.Fail(err, "There is not enough memory for %s (%s). Choose a smaller model, or lower the context window in Settings.", model, said)
	default:
		return llm.Fail(err, "Ollama reported an error: %s.", said)
	}
}

// explainChat adds the failure that only a generation has. It is looked for first, because its message can quote
// whatever the model wrote.
func (h *Host) explainChat(ctx context.Context, model string, err error) error {
	said, fromParser := err.Error(), !is[*url.Error](err) && !isCut(err)
	if status, ok := errors.AsType[api.StatusError](err); ok {
		said, fromParser = status.ErrorMessage, status.StatusCode == http.StatusInternalServerError
	}
	if fromParser && malformedText.MatchString(said) {
		return llm.Fail(llm.ErrMalformedCall, "%s wrote a tool call that Ollama could not read (%.200s). Try again, or choose another model.", model, said)
	}
	return h.Explain(ctx, model, err)
}

// isCut recognizes a broken connection. The client reports one that broke within a line as that part of the line.
func isCut(err error) bool {
	partOfLine := strings.HasPrefix(err.Error(), "{") && !json.Valid([]byte(err.Error()))
	return partOfLine || is[*net.OpError](err) || errors.Is(err, io.ErrUnexpectedEOF)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func (h *Host) unreachable() error {
	if h.Local() {
		return llm.Fail(llm.ErrUnreachable, "Ollama is not answering at %s. Start it from the Models page or with `ollama serve`, then try again.", h.URL())
	}
	return llm.Fail(llm.ErrUnreachable, "Ollama is not answering at %s. Check that it runs there and accepts other machines, or correct the address in Settings or OLLAMA_HOST.", h.URL())
}

func missing(model string) error {
	return llm.Fail(llm.ErrModelMissing, "The model %s is not installed. Add it on the Models page or with `drover models add %s`, or choose another.", model, model)
}

func cutStream() error {
	return llm.Fail(llm.ErrCutStream, "Ollama stopped before its reply was complete. Try again; if it keeps happening, look in Ollama's log.")
}
