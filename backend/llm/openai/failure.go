package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"drover/backend/llm"
)

// errRefused is a failure that asking again would not mend.
var errRefused = errors.New("the model server refused the request")

// Servers share no error codes, so their failures are told apart by their wording.
var (
	overflowText = regexp.MustCompile(`(?i)context[_ ](length|size|window)|prompt is too long|too large for model|maximum (model length|number of tokens)`)
	missingText  = regexp.MustCompile(`(?i)model.{0,200}(not[_ ]found|does not exist)|(invalid|unknown)[_ ]model|not_found.{0,40}model`)
	parserText   = regexp.MustCompile(`(?i)failed to parse|pars\w* .*tool.?call|tool_use_failed`)
	keyText      = regexp.MustCompile(`(?i)api[_ -]?key`)
	spentText    = regexp.MustCompile(`insufficient_quota`)
)

// explain turns a failure into one that says what to do, and that wraps an llm.Err value where one applies. If ctx
// has ended, its error is returned instead. No message holds the key.
func (h *Host) explain(ctx context.Context, model string, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, llm.ErrKey) {
		return cmp.Or(ctx.Err(), err)
	}
	status, said, codes, answered := h.refusal(err)
	_, unsent := errors.AsType[*url.Error](err)
	switch all := said + " " + codes; {
	case errors.Is(err, errRedirect):
		return h.stranger()
	case unsent, errors.Is(err, context.DeadlineExceeded):
		return llm.Fail(llm.ErrUnreachable, "The host %s is not answering at %s (%v). Check that it runs, and its address under Hosts in Settings.",
			h.Name(), h.URL(), cmp.Or(errors.Unwrap(err), err))
	case !answered:
		return h.cutStream()
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusBadRequest && keyText.MatchString(all):
		return llm.Fail(llm.ErrKey, "The host %s wants %s. Set it under Hosts in Settings. It said: %s.", h.Name(), h.wantedKey(), said)
	case status == http.StatusTooManyRequests && !spentText.MatchString(all), status == statusOverloaded:
		return llm.Fail(llm.ErrBusy, "The host %s takes no more requests for now (%s). Try again in a moment, or give it fewer slots.", h.Name(), said)
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return llm.Fail(llm.ErrUnreachable, "The host %s is not ready (%s). Try again in a moment.", h.Name(), said)
	case model != "" && parserText.MatchString(all) && status != http.StatusBadRequest:
		return h.malformed(model, said)
	case model != "" && overflowText.MatchString(all):
		return llm.Fail(llm.ErrOverflow, "The request does not fit the context window of %s on %s. Start a new chat, or give the server a larger window.", model, h.Name())
	case model != "" && missingText.MatchString(all):
		return h.missing(model)
	case status == http.StatusNotFound:
		return h.stranger()
	default:
		return llm.Fail(errRefused, "The host %s reported an error: %s.", h.Name(), said)
	}
}

// statusOverloaded is Anthropic's.
const statusOverloaded = 529

// refusal is what the server answered, if the failure is an answer. The status is 0 in the middle of a stream.
func (h *Host) refusal(err error) (status int, said, codes string, answered bool) {
	if raw, ok := errors.AsType[*sdk.RequestError](err); ok {
		status, said, answered = raw.HTTPStatusCode, string(raw.Body), true
	} else if typed, ok := errors.AsType[*sdk.APIError](err); ok {
		status, said, codes, answered = typed.HTTPStatusCode, typed.Message, fmt.Sprint(typed.Type, " ", typed.Code), true
	}
	if key, _ := h.key(); key != "" { // without a key there is nothing to hide
		said = strings.ReplaceAll(said, key, "${"+h.place.KeyVariable+"}")
	}
	said = fmt.Sprintf("%.400s", strings.TrimRight(strings.Join(strings.Fields(said), " "), "."))
	return status, cmp.Or(said, http.StatusText(status)), codes, answered
}

func (h *Host) wantedKey() string {
	if h.place.KeyVariable == "" {
		return "a key"
	}
	return "another key than the one in " + h.place.KeyVariable
}

func (h *Host) stranger() error {
	return llm.Fail(errRefused, "The server at %s does not answer as an OpenAI-compatible one does. Correct the address of %s under Hosts in Settings. It usually ends in /v1.", h.URL(), h.Name())
}

func (h *Host) missing(model string) error {
	return llm.Fail(llm.ErrModelMissing, "The host %s has no model %s.", h.Name(), model)
}

func (h *Host) malformed(model, detail string) error {
	return llm.Fail(llm.ErrMalformedCall, "%s wrote a tool call that could not be read (%.200s). Try again, or choose another model.", model, detail)
}

func (h *Host) cutStream() error {
	return llm.Fail(llm.ErrCutStream, "The host %s stopped before its reply was complete. Try again; if it keeps happening, look in its log.", h.Name())
}
